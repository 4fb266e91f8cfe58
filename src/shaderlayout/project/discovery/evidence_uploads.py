"""Which type the host's code puts in the buffer behind a shader's variable.

C# says so in two steps, which may be in two files:

    buffer.SetData(birds);                    `Uploads.contents` has ("buffer", "Bird")
    shader.SetBuffer(0, "boids", buffer);     `Uploads.bound` has ("boids", "buffer")

C and C++ bind by number. There, an array that is copied to a buffer counts if it has the name of
the shader's array.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from operator import itemgetter
from typing import NamedTuple

from shaderlayout.analysis.member_names import name_key
from shaderlayout.project.discovery.evidence_folders import nearest, nearness, stem_of
from shaderlayout.project.discovery.records import Place, Subject

_WORD = re.compile(r"\w+")
# A pattern that starts with plain letters is found far sooner than one that starts with `\b`.
_MEASURED = re.compile(r"ize(?<=\b[Ss]ize)_?[Oo]f(?:_val)?\s*(?:::)?[(<]([^()<>;]*)")
_TYPED_VARIABLE = re.compile(
    r"\b([A-Z]\w*|(?:float|u?int)[\dx]*(?=[\[>]))(?:\[\]|>)?[\s*&]+(\w+)\s*(?=[;=,\[{)])"
)
_NEW_ARRAY = re.compile(r"\b(\w+)\s*=\s*new\s+(?:\w+<)?(?:\w+\.)*(\w+)\s*[\[>]")
_MAKES_BUFFER = re.compile(r"\b(\w+)\s*=(?![=>]).*Buffer|Buffer.*\bref\s+(\w+)|\b(\w+)\.SetData\b")
# `sizeof(float) * 3` is only a stride, so a built-in type does not count there.
_TYPE_ARGUMENT = re.compile(r"(?:<|typeof\(|sizeof\((?=[A-Z])|new (?=[\w.]+\[))(?:\w+\.)*(\w+)")
_NEW_BUFFER = re.compile(r"\b(\w+)\s*=\s*new \w+Buffer\b")
_PROPERTY_ID = re.compile(r'(\w+)\s*=\s*Shader\.PropertyToID\(\s*(?:"|nameof\()(\w+)')
_SETS_BUFFER = re.compile(r"Set\w*Buffer(?:s|Param)?\s*(?:<[\w.]+>\s*)?\((.*)")
_TABLE_ROW = re.compile(r'\w+, "\w+"|"\w+", \w+')
_CONTAINER_WORD = "|".join(rf"{word}(?<=\b{word})" for word in ("vector", "array", "span", "Span"))
_CONTAINER = re.compile(rf"(?:{_CONTAINER_WORD})\s*<\s*([\w:]+)\s*(?:,[^<>;]*)?>[\s&]*(\w+)")
_COPIED = re.compile(r"\b(\w+)\.data\(\)|&\s*(\w+)\[0\]")
_COPIES = re.compile(r"(?i)buffer|memcpy|upload")
_FOR_VERTICES = re.compile(r"ARRAY_BUFFER|(?i:vertex_?buffer)")
_LONGEST_STATEMENT = 500  # A longer one is a table of data, and slow to search.


class Uploads(NamedTuple):
    """What one host file says of buffers.

    measured    the names of the types whose size it takes.
    contents    a buffer or an array, and the type of its elements.
    bound       a shader's variable or a name for its ID, and a buffer that may be set for it.
    properties  such a name for an ID, and the shader's variable.
    created     the buffers that it makes, whether or not it shows their type.
    copied      the arrays that C or C++ copies to a buffer.
    """

    measured: tuple[str, ...] = ()
    contents: tuple[tuple[str, str], ...] = ()
    bound: tuple[tuple[str, str], ...] = ()
    properties: tuple[tuple[str, str], ...] = ()
    created: tuple[str, ...] = ()
    copied: tuple[str, ...] = ()


def scan_uploads(code: str, language: str) -> Uploads:
    """Scan code that has its strings but no comments."""
    operands = set(_MEASURED.findall(code))
    words = {word for each in operands for word in _WORD.findall(each)}
    has_buffers = language == "csharp" and ("Buffer" in code or "PropertyToID" in code)
    types = _types_of_variables(code) if words or has_buffers else {}
    measured = tuple(sorted(words.union(*(types.get(each, ()) for each in words))))
    if has_buffers:
        statements = _statements(code)
        contents = sorted(set(_buffer_contents(statements, types)))
        bound = sorted(set(_bound_buffers(statements)))
        properties, created = _PROPERTY_ID.findall(code), _NEW_BUFFER.findall(code)
        return Uploads(measured, tuple(contents), tuple(bound), tuple(properties), tuple(created))
    if language in ("csharp", "rust"):
        return Uploads(measured)
    arrays = {(variable, element) for element, variable in _CONTAINER.findall(code)}
    may_copy = (each for each in _split(code) if ".data()" in each or "[0]" in each)
    copied = {
        data or first
        for statement in _statements(";".join(may_copy))
        if _COPIES.search(statement) and not _FOR_VERTICES.search(statement)
        for data, first in _COPIED.findall(statement)
    }
    return Uploads(measured, tuple(sorted(arrays)), copied=tuple(sorted(copied)))


def _types_of_variables(code: str) -> dict[str, set[str]]:
    """The types, or element types, that each name is declared with anywhere in a file."""
    types = defaultdict(set)
    for type_name, variable in _TYPED_VARIABLE.findall(code):
        types[variable].add(type_name)
    for variable, type_name in _NEW_ARRAY.findall(code) if "var " in code else ():
        types[variable].add(type_name)
    return types


def _split(code: str) -> list[str]:
    return code.replace("{", ";").replace("}", ";").split(";")


def _statements(code: str) -> list[str]:
    short = (each for each in _split(code) if len(each) < _LONGEST_STATEMENT)
    return [" ".join(each.split()) for each in short]


def _buffer_contents(
    statements: list[str], types: dict[str, set[str]]
) -> Iterator[tuple[str, str]]:
    for statement in statements:
        if ("Buffer" in statement or "SetData" in statement) and (
            made := _MAKES_BUFFER.search(statement)
        ):
            buffer = next(filter(None, made.groups()))
            words = set(_WORD.findall(statement)) - {buffer}
            of_variables = [each for word in words for each in types.get(word, ())]
            yield from ((buffer, e) for e in _TYPE_ARGUMENT.findall(statement) or of_variables)


def _bound_buffers(statements: list[str]) -> Iterator[tuple[str, str]]:
    """Any argument of a call may be the buffer, and any other the variable's name or ID."""
    for statement in statements:
        if call := _SETS_BUFFER.search(statement):
            arguments = re.findall(r"(\w+)\s*[,)]", call[1])
            names = re.findall(r'"(\w+)"', call[1]) or arguments
            yield from ((name, each) for name in names for each in arguments if each != name)
        elif _TABLE_ROW.fullmatch(statement):  # `{ buffer, "boids" }`, for a later loop
            name, buffer = sorted(statement.split(", "))
            yield name.strip('"'), buffer


class UploadIndex:
    """The uploads of all host files, looked up by subject."""

    def __init__(self, files: Mapping[str, Uploads]) -> None:
        self._files = files
        self._binders: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self._contents: dict[str, list[tuple[str, str]]] = defaultdict(list)
        properties: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for path, uploads in files.items():
            for name, variable in uploads.properties:
                properties[name].append((path, variable))
            for buffer, type_name in uploads.contents:
                self._contents[buffer].append((path, type_name))
        for path, uploads in files.items():
            for name, buffer in uploads.bound:
                for _, variable in nearest(
                    properties.get(name, [(path, name)]), path, itemgetter(0)
                ):
                    self._binders[variable].append((path, buffer))

    def bound_types(
        self, subject: Subject, tied: Iterable[str], naming: Container[str]
    ) -> Iterator[Place]:
        """Each type that is bound to a subject's variable, under the file that fills the buffer.

        The call must be in one of the files `naming` the shader or named after it, or else in one
        of the `tied` files or as near to the shader as any of them.
        """
        tied, own, stems = set(tied), subject.place.path, set(map(stem_of, subject.shaders))
        for variable in subject.variables if subject.uses else ():
            if not (binders := self._binders.get(variable)):
                continue
            others = (*tied, *(path for path, _ in binders))
            closest = max(nearness(path, own) for path in others)
            near = [e for e in binders if e[0] in tied or nearness(e[0], own) == closest]
            owners = [e for e in binders if e[0] in naming or stem_of(e[0]) in stems]
            for binder, buffer in owners or near:
                makers = nearest(self._contents.get(buffer, []), binder, itemgetter(0))
                is_own = buffer in self._files[binder].created
                yield from (Place(at, 0, type) for at, type in makers if at == binder or not is_own)

    def copied_types(self, subject: Subject, paths: Iterable[str]) -> Iterator[Place]:
        """The element type of each array that these files upload under a subject's name."""
        keys = set(map(name_key, subject.variables))
        files = {path: self._files[path] for path in paths}
        copied = {name for each in files.values() for name in each.copied if name_key(name) in keys}
        for path, uploads in files.items():
            yield from (Place(path, 0, type) for name, type in uploads.contents if name in copied)
