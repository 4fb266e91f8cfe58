"""Completion scripts, which shtab writes from the commands' own parsers."""

import argparse
from collections.abc import Iterable, Mapping

import shtab

from shaderlayout.analysis.compare.comparing import APIS
from shaderlayout.codegen.registry import TARGETS
from shaderlayout.rules.rule_sets import RULE_SETS
from shaderlayout.shader.stages import STAGES

# By `dest`, the values that a command checks itself, since it takes aliases or lists too.
_SUGGESTIONS: dict[str, Iterable[str]] = {
    "apis": APIS,
    "rule_sets": (*APIS, *RULE_SETS),
    "rules": RULE_SETS,
    "stage": STAGES,
    "to": TARGETS,
}
_PATH_METAVARS = ("FILE", "HEADER", "OUT", "PATH")


def completion_script(
    shell: str, overview: argparse.ArgumentParser, commands: Mapping[str, argparse.ArgumentParser]
) -> str:
    root = argparse.ArgumentParser(prog=overview.prog, add_help=False)
    _copy_flags(overview, root)
    subparsers = root.add_subparsers()
    for name, command in commands.items():
        copy = subparsers.add_parser(name, help=command.description, add_help=False)
        _copy_flags(command, copy)
        # Any number of files: shtab would count each of a compiler's flags as one of them.
        _complete_paths(copy.add_argument("file", nargs="*"))
    # In zsh, shtab's spelling of "any number" completes only the first.
    return shtab.complete(root, shell).replace('"(*)::file:_files"', '"*:file:_files"')


def _copy_flags(source: argparse.ArgumentParser, target: argparse.ArgumentParser) -> None:
    for flag in source._get_optional_actions():
        if flag.nargs == 0:
            target.add_argument(*flag.option_strings, action="store_true", help=flag.help)
            continue
        choices = list(flag.choices or _SUGGESTIONS.get(flag.dest, ()))
        copy = target.add_argument(
            *flag.option_strings, action="append", choices=choices or None, help=flag.help
        )
        if flag.metavar in _PATH_METAVARS:
            _complete_paths(copy)


def _complete_paths(action: argparse.Action) -> None:
    action.complete = shtab.FILE  # type: ignore[attr-defined]
