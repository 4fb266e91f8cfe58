"""What a host file's code says of shaders: the files it names, and the types that it uploads."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shaderlayout.diagnostics import Diagnostic
from shaderlayout.project.discovery.evidence_uploads import Uploads, scan_uploads
from shaderlayout.project.discovery.host_index import (
    HostStruct,
    blank_comments_and_literals,
    function_lines,
    scan_structs,
    without_comments,
)
from shaderlayout.readers.detection import is_shader_name

_MAY_BE_PATH = re.compile(r'"([^"\n]{0,200}\w)"')
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*(?:include|import)[ \t]*["<]([^">\n]+)', re.MULTILINE)
_MACRO = re.compile(
    r"^[ \t]*(?:[A-Z_]*(?:BEGIN|START)[A-Z_]*\(|[A-Z_]+(?:\([^(){};]*\)|[ \t]+\w+)[^\n;{}]*\s*\{)",
    re.MULTILINE,
)
_RUST_MODULE = re.compile(r"\b(?:mod\s+([a-z_]\w*)\s*;|([a-z_]\w*)::)")
_INLINE_MODULE = re.compile(r"\bmod\s+(\w+)\s*\{")


class HostFile(NamedTuple):
    """What a quick scan of one host file finds.

    literals   the strings that may name a shader's file.
    imports    the headers that it includes, or the Rust modules and crates that it mentions.
    uploads    what it puts in buffers.

    `macro_lines` are those on which a macro opens a body, which may be a struct's.
    `literals_beside` has, by the line of each struct in a function, that function's `literals`.
    `assigned_shaders` are those that Unity's scenes give it. They are added after the scan.
    """

    path: str
    structs: tuple[HostStruct, ...] = ()
    literals: tuple[str, ...] = ()
    imports: tuple[str, ...] = ()
    uploads: Uploads = Uploads()
    macro_lines: frozenset[int] = frozenset()
    has_includes: bool = False
    tests_for_cplusplus: bool = False
    uses_direct3d11: bool = False
    error: Diagnostic | None = None
    assigned_shaders: tuple[str, ...] = ()
    literals_beside: tuple[tuple[int, tuple[str, ...]], ...] = ()


def scan_file(path: str, text: str, language: str) -> HostFile:
    """Scan a host's source. `language` is a key of `HOST_LANGUAGES`."""
    code = blank_comments_and_literals(text)
    with_literals = without_comments(text)
    if language == "rust":
        imports = {module or crate for module, crate in _RUST_MODULE.findall(code)}
        imports -= set(_INLINE_MODULE.findall(code))
    else:
        imports = set(_INCLUDE.findall(with_literals))
    structs = tuple(scan_structs(path, code, language))
    literals = _literals(with_literals)
    has_choice = len(structs) > 1 and any(map(is_shader_name, literals))
    return HostFile(
        path,
        structs,
        literals=literals,
        literals_beside=tuple(_literals_beside(structs, code, text)) if has_choice else (),
        imports=tuple(sorted(imports)),
        uploads=scan_uploads(with_literals, language),
        macro_lines=frozenset(_macro_lines(code)),
        has_includes=language != "rust" and bool(imports),
        tests_for_cplusplus="__cplusplus" in code,
        uses_direct3d11="D3D11_BIND_CONSTANT_BUFFER" in code,
    )


def _literals(code: str) -> tuple[str, ...]:
    return tuple(sorted(set(_MAY_BE_PATH.findall(code))))


def _literals_beside(
    structs: Sequence[HostStruct], code: str, text: str
) -> Iterator[tuple[int, tuple[str, ...]]]:
    lines = text.split("\n")
    for body in function_lines(code):
        if inside := [each.place.line for each in structs if each.place.line in body]:
            found = _literals(without_comments("\n".join(lines[body.start - 1 : body.stop - 1])))
            yield from ((line, found) for line in inside)


def _macro_lines(code: str) -> Iterator[int]:
    line, counted_to = 1, 0
    for found in _MACRO.finditer(code):
        line, counted_to = line + code.count("\n", counted_to, found.start()), found.start()
        yield line
