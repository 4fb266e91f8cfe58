"""The command's entry point: choose a command, parse its arguments, report what it raises."""

import argparse
import gc
import os
import sys
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import partial
from importlib import import_module
from itertools import pairwise
from typing import Any, NoReturn

from shaderlayout import __version__
from shaderlayout.cli.terminal import (
    BAD_INPUT,
    OK,
    is_closed_pipe,
    print_utf8,
    replace_closed_streams,
    report,
    tolerate_any_text,
)
from shaderlayout.diagnostics import Error, UsageError, codes
from shaderlayout.diagnostics.wording import choices_hint, command_to_run, listed
from shaderlayout.readers.flags.splitting import split_flags, unknown_flag
from shaderlayout.system.paths import is_pattern

# Each is a module of this folder with `EXAMPLES`, `configure(parser)` and `run(arguments)`.
# Only the chosen one is imported.
COMMANDS = {
    "show": "show layouts, bindings and stage interfaces",
    "check": "check that a host struct, or another shader, matches a block",
    "init": "write a shaderlayout.toml with the pairs that a project has now",
    "compare": "show one declaration under several rule sets",
    "lint": "find hazards and wasted bytes",
    "link": "check that the stages of a pipeline fit together",
    "generate": "write declarations with the same bytes in another language",
    "translate": "translate a GLSL compute shader to HLSL",
    "decode": "print a buffer's bytes as named values",
    "save": "save a shader's layouts, to be used without its source",
    "lsp": "run the language server, for an editor",
}

_EXAMPLES = """\
examples:
  shaderlayout show lit.frag --explain
  shaderlayout show blur.hlsl -spirv -fvk-use-dx-layout --json
  shaderlayout check lit.frag:Light engine/light.h:Light
  shaderlayout generate lit.frag --to rust -o lit.rs

`shaderlayout COMMAND --help` has each command's flags.
Exit status: 0 all is well, 1 a finding, 2 the input or the call is wrong.
"""
_INTERRUPTED, _PIPE_CLOSED = 130, 141  # As a shell reports SIGINT and SIGPIPE.


def run() -> NoReturn:
    replace_closed_streams()
    tolerate_any_text()
    try:
        status = main(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except OSError as error:  # Each file has its own message, so this is standard output.
        status = _PIPE_CLOSED if is_closed_pipe(error) else BAD_INPUT
        # Python flushes again as it exits, which would complain once more.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if status == BAD_INPUT:
            message = f"cannot write the output: {error.strerror or error}"
            report([Error(codes.FILE_UNWRITABLE, message).diagnostic])
    except Exception as error:  # Python's own status, 1, would mean a finding.
        from shaderlayout.diagnostics.failures import unexpected_failure

        report([unexpected_failure(error)])
        status = BAD_INPUT
    gc.freeze()  # Spares the exit a search for cycles among objects that all go at once.
    sys.exit(status)


def main(words: Sequence[str]) -> int:
    try:
        if words and words[0] in COMMANDS:
            return _run_command(words[0], list(words[1:]))
        if words and not words[0].startswith("-"):
            hint = choices_hint(words[0], COMMANDS)
            if os.path.exists(words[0]):
                hint = f"to see its layouts, run {command_to_run('show', words[0])}"
            raise UsageError(codes.UNKNOWN_COMMAND, f"there is no command `{words[0]}`", help=hint)
        parser = overview_parser()
        if shell := parser.parse_args(words).completion:
            from shaderlayout.cli.completion import completion_script

            parsers = {name: command_parser(name) for name in COMMANDS}
            print_utf8(completion_script(shell, parser, parsers) + "\n")
            return OK
        parser.print_help(sys.stderr)
    except Error as error:
        report(error.diagnostics)
    except SystemExit as exit:  # argparse has printed the help or the version.
        return int(exit.code or 0)
    return BAD_INPUT


class _Parser(argparse.ArgumentParser):
    """A parser that formats nothing, and so measures no terminal, unless help is asked for."""

    def __init__(self, **settings: Any) -> None:
        formatter = partial(argparse.RawDescriptionHelpFormatter, width=80)
        super().__init__(formatter_class=formatter, **settings)

    def format_help(self) -> str:
        self.formatter_class = argparse.RawDescriptionHelpFormatter
        return super().format_help()

    def error(self, message: str) -> NoReturn:
        raise UsageError(codes.INVALID_ARGUMENT, message, help=f"see `{self.prog} --help`")


def overview_parser() -> argparse.ArgumentParser:
    commands = "\n".join(f"  {name:<12}{summary}" for name, summary in COMMANDS.items())
    parser = _Parser(
        prog="shaderlayout",
        usage="shaderlayout COMMAND [ARGUMENT ...]",
        description=f"Where every byte of a shader's buffers lies.\n\ncommands:\n{commands}",
        epilog=_EXAMPLES,
    )
    parser.add_argument("--version", action="version", version=f"shaderlayout {__version__}")
    parser.add_argument(
        "--completion", choices=("bash", "zsh", "fish"), help="print a shell's completion script"
    )
    return parser


def command_parser(name: str) -> argparse.ArgumentParser:
    command = import_module(f"shaderlayout.cli.{name}")
    parser = _Parser(
        prog=f"shaderlayout {name}",
        description=COMMANDS[name][0].upper() + COMMANDS[name][1:] + ".",
        epilog=f"examples:\n{command.EXAMPLES}",
        allow_abbrev=False,
    )
    command.configure(parser)
    parser.set_defaults(run=command.run)
    return parser


def _unknown_flag(word: str, own: Iterable[str]) -> UsageError:
    flag = word.partition("=")[0]
    if owners := [name for name in COMMANDS if flag in command_parser(name)._option_string_actions]:
        return UsageError(codes.UNKNOWN_FLAG, f"`{flag}` is a flag only of {listed(owners)}")
    return unknown_flag(word, own)


def _run_command(name: str, words: list[str]) -> int:
    """Parse a command's arguments, and run it.

    It also gets the shader compiler's flags as `flags`, and the words after `--` as `rest`.
    """
    parser = command_parser(name)
    end = words.index("--") if "--" in words else len(words)
    own = parser._option_string_actions
    if not {"-h", "--help"}.isdisjoint(words[:end]):
        parser.print_help()
        return OK
    parser.usage = argparse.SUPPRESS  # No error shows it, but parsing would still format it.
    if "--html" in own:
        from shaderlayout.cli.outputs import invalidate_pictures

        invalidate_pictures(name, words[:end])
    flags, others = split_flags(words[:end], {flag: own[flag].nargs != 0 for flag in own})
    rest = words[end + 1 :]
    for word in others:
        is_flag = word.startswith("-") and word.strip("-0123456789.:")
        if is_flag and word.partition("=")[0] not in own:
            raise _unknown_flag(word, own)
    if parser.get_default("rest") is None:  # To this command, what follows `--` is more files.
        others, rest = others + [os.path.join(".", w) if w[:1] == "-" else w for w in rest], []
    if not parser.get_default("searches_folders"):  # Such a command expands its patterns itself.
        others = list(_with_patterns_expanded(others, {f for f in own if own[f].nargs != 0}))
    arguments = parser.parse_intermixed_args(others)
    arguments.flags, arguments.rest = flags, rest
    status: int = arguments.run(arguments)
    return status


def _with_patterns_expanded(words: list[str], flags_with_values: Container[str]) -> Iterator[str]:
    """Replace each pattern among the files with its matches, which Windows' shells do not do."""
    for previous, word in pairwise(["", *words]):
        is_file = not word.startswith("-") and previous not in flags_with_values
        if is_file and is_pattern(word):
            from shaderlayout.system.folders import matching_paths

            yield from matching_paths(word) or [word]
        else:
            yield word
