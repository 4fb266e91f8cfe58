"""`shaderlayout lsp`."""

import argparse

from shaderlayout.cli.terminal import OK

EXAMPLES = """\
  shaderlayout lsp      (an editor starts this, and talks to it on standard input and output)
"""
_ENDED_WITHOUT_SHUTDOWN = 1  # As the protocol asks.


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--stdio", action="store_true", help="changes nothing; some editors always pass it"
    )


def run(arguments: argparse.Namespace) -> int:
    from shaderlayout.lsp.server import serve

    return OK if serve() else _ENDED_WITHOUT_SHUTDOWN
