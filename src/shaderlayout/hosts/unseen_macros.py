"""Macros that a build defines for a header, and that compiling the header alone would miss.

`#define GLM_FORCE_DEFAULT_ALIGNED_GENTYPES` usually stands in a source file, above its includes.
"""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterator, Sequence

from shaderlayout.diagnostics.diagnostic import Diagnostic, warning
from shaderlayout.diagnostics.errors import Error
from shaderlayout.diagnostics.source import Span
from shaderlayout.hosts import compile_commands
from shaderlayout.hosts.compile_commands import SOURCE_SUFFIXES, BuildCommand
from shaderlayout.hosts.host_type import shown_path
from shaderlayout.syntax.files import read_bytes

_GLM_LAYOUT = re.compile(r"GLM_FORCE_(?:(?:DEFAULT_)?ALIGNED|QUAT_DATA|PRECISION)\w*")
_DEFINE = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)", re.MULTILINE)
_CONDITION = re.compile(r"^[ \t]*#[ \t]*(?:el)?if\w*(.*)", re.MULTILINE)
_FLAG = re.compile(r"(?:^| )-[DU] ?(\w+)")
_MOST_NEIGHBOURS = 200


def unseen_macros(
    path: str, text: str, flags: Sequence[str], build: BuildCommand | None
) -> tuple[Diagnostic, ...]:
    """`flags` are the user's, and `build` the command that was used with them, if any."""
    given = _FLAG.findall(" ".join([*flags, *(build.flags if build else ())]))
    tested = set(re.findall(r"\w+", " ".join(_CONDITION.findall(text))))
    own = set(_DEFINE.findall(text))
    found: dict[str, Diagnostic] = {}
    with contextlib.suppress(Error, OSError):  # The check itself needs none of these files.
        for name, span, hint in _defined_by_build(path, build):
            is_glm = _GLM_LAYOUT.fullmatch(name) and "glm" in text and name not in own
            if name not in given and (is_glm or (name in tested and "IMPL" not in name)):
                message = f"the build defines `{name}`, but the header was compiled without that"
                found.setdefault(name, warning("unseen-macro", message, span, help=hint))
    return tuple(found.values())


def _defined_by_build(path: str, build: BuildCommand | None) -> Iterator[tuple[str, Span, str]]:
    if path.lower().endswith(SOURCE_SUFFIXES):
        return
    if build is None and (database := compile_commands.nearest_database(path)):
        build = compile_commands.command_for(path, database, needs_cpp=False)
        hint = "flags after `--` replace the build's, unless `--compile-commands` names it"
        for name in _FLAG.findall(" ".join(build.flags)):
            yield name, Span(shown_path(database)), hint
    include = compile_commands.include_of(path)
    for source in [build.source] if build else _neighbours(path):
        data, shown = read_bytes(source), shown_path(source)
        if included := include.search(data):
            above = data[: included.start()].decode(errors="replace")
            hint = f"check the type in `{shown}`, or define the macro after `--`"
            for define in _DEFINE.finditer(above):
                yield define[1], Span(shown, above.count("\n", 0, define.start()) + 1), hint


def _neighbours(path: str) -> list[str]:
    """With no build to ask, the sources beside the header, or in a `src` beside its folder."""
    home = os.path.dirname(os.path.abspath(path))
    folders = dict.fromkeys((home, os.path.join(os.path.dirname(home), "src")))
    return [
        os.path.join(folder, name)
        for folder in filter(os.path.isdir, folders)
        for name in sorted(os.listdir(folder))
        if name.lower().endswith(SOURCE_SUFFIXES) and os.path.isfile(os.path.join(folder, name))
    ][:_MOST_NEIGHBOURS]
