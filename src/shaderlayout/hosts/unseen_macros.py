"""Macros and packing that a build sets for a header, and that compiling it alone would miss.

`#define GLM_FORCE_DEFAULT_ALIGNED_GENTYPES` usually stands in a source file, above its includes.
"""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterable, Iterator, Sequence

from shaderlayout.diagnostics.diagnostic import Diagnostic, warning
from shaderlayout.diagnostics.errors import Error
from shaderlayout.diagnostics.source import Span
from shaderlayout.hosts import compile_commands
from shaderlayout.hosts.compile_commands import SOURCE_SUFFIXES, BuildCommand
from shaderlayout.hosts.directives import Directive, Directives
from shaderlayout.hosts.host_type import shown_path

_GLM_LAYOUT = re.compile(r"GLM_FORCE_(?:(?:DEFAULT_)?ALIGNED|QUAT_DATA|PRECISION)\w*")
_CONDITION = re.compile(r"^[ \t]*#[ \t]*(?:el)?if\w*(.*)", re.MULTILINE)
_MACRO_FLAG = re.compile(r"(?:^| )-[DU] ?(\w+)")
_FOLDER_FLAG = re.compile(r"\0-(?:I|iquote)\0?([^\0]+)")
_FORCED_FLAG = re.compile(r"\0-include\0(?:-Xclang\0)?([^\0]+)")
_PACK = re.compile(r"pack\s*\(([^)]*)\)")
_WINDOWS_PACKS = {"poppack.h": "pop", **{f"pshpack{n}.h": f"push,{n}" for n in (1, 2, 4, 8)}}
_PACKING = "#pragma pack"  # Goes with the macros' names, and can be none of them.
_MOST_NEIGHBOURS = 200


def unseen_macros(
    path: str, text: str, flags: Sequence[str], build: BuildCommand | None
) -> tuple[Diagnostic, ...]:
    """`flags` are the user's, and `build` the command that was used with them, if any."""
    if path.lower().endswith(SOURCE_SUFFIXES):
        return ()
    given = _set_by_flags([*flags, *(build.flags if build else ())])
    tested = {_PACKING, *re.findall(r"\w+", " ".join(_CONDITION.findall(text)))}
    directives = Directives([os.path.dirname(path), *_paths(_FOLDER_FLAG, flags, build)])
    seen = [*_paths(_FORCED_FLAG, flags, build), path]
    own = [each for file in seen for each in directives.walk(file)]
    own_macros = {_macro(each) for each in own if each.name == "define"}
    uses_glm = "glm" in text or any("glm" in each.text for each in own)
    found: dict[str, Diagnostic] = {}
    with contextlib.suppress(Error, OSError):  # The check itself needs none of these files.
        for name, span, hint in _set_by_build(path, build, directives, {d.path for d in own}):
            is_glm = _GLM_LAYOUT.fullmatch(name) and uses_glm and name not in own_macros
            if name not in given and (is_glm or (name in tested and "IMPL" not in name)):
                what = "packs its structs" if name == _PACKING else f"defines `{name}`"
                message = f"the build {what}, but the header was compiled without that"
                found.setdefault(name, warning("unseen-macro", message, span, help=hint))
    return tuple(found.values())


def _set_by_flags(flags: Sequence[str]) -> list[str]:
    packs = any(flag.startswith("-fpack-struct") for flag in flags)
    return _MACRO_FLAG.findall(" ".join(flags)) + [_PACKING] * packs


def _paths(flag: re.Pattern[str], flags: Sequence[str], build: BuildCommand | None) -> list[str]:
    return [
        os.path.join(home, each)
        for home, words in [("", flags), *([(build.folder, build.flags)] if build else [])]
        for each in flag.findall("\0".join(["", *words]))
    ]


def _set_by_build(
    path: str, build: BuildCommand | None, directives: Directives, own_files: set[str]
) -> Iterator[tuple[str, Span, str]]:
    """`own_files` are compiled with the header, so their macros are seen."""
    if build is None and (database := compile_commands.nearest_database(path)):
        build = compile_commands.command_for(path, database, needs_cpp=False)
        hint = "flags after `--` replace the build's, unless `--compile-commands` names it"
        for name in _set_by_flags(build.flags):
            yield name, Span(shown_path(database)), hint
    for source in dict.fromkeys([*([build.source] if build else []), *_neighbours(path)]):
        above = _above(path, directives.walk(source))
        hint = f"check the type in `{shown_path(source)}`"
        for name, define in _macros(above).items():
            if define.path not in own_files:
                yield name, _span(define), f"{hint}, or define the macro after `--`"
        if pack := _packing(above):
            yield _PACKING, _span(pack), f"{hint}, or move the `#pragma pack` into the header"


def _above(header: str, directives: Iterable[Directive]) -> list[Directive]:
    """Those before the header's first inclusion, and none if it is not included."""
    names = (os.path.realpath(header), os.path.basename(header))
    above: list[Directive] = []
    for directive in directives:
        if directive.target in names:
            return above
        above.append(directive)
    return []


def _macro(directive: Directive) -> str:
    return re.split(r"\W", directive.text, maxsplit=1)[0]


def _macros(directives: Iterable[Directive]) -> dict[str, Directive]:
    defined = {}
    for directive in directives:
        if directive.name == "define":
            defined[_macro(directive)] = directive
        elif directive.name == "undef":
            defined.pop(_macro(directive), None)
    return defined


def _packing(directives: Iterable[Directive]) -> Directive | None:
    """The one that set the packing which holds after them all, unless that is the default."""
    current: Directive | None = None
    pushed: list[Directive | None] = []
    for directive in directives:
        pack = _PACK.match(directive.text) if directive.name == "pragma" else None
        arguments = pack[1] if pack else _WINDOWS_PACKS.get(directive.target.lower())
        if arguments is None:
            continue
        first, *rest = (word.strip() for word in arguments.split(","))
        if first == "push":
            pushed.append(current)
            current = directive if rest else current
        elif first == "pop":
            current = pushed.pop() if pushed else None
        elif first != "show":
            current = None if first in ("", "0") else directive
    return current


def _span(directive: Directive) -> Span:
    return Span(shown_path(directive.path), directive.line)


def _neighbours(path: str) -> list[str]:
    """The sources beside the header, or in a `src` beside its folder."""
    home = os.path.dirname(os.path.abspath(path))
    folders = dict.fromkeys((home, os.path.join(os.path.dirname(home), "src")))
    return [
        os.path.join(folder, name)
        for folder in filter(os.path.isdir, folders)
        for name in sorted(os.listdir(folder))
        if name.lower().endswith(SOURCE_SUFFIXES) and os.path.isfile(os.path.join(folder, name))
    ][:_MOST_NEIGHBOURS]
