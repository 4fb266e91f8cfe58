"""What rustc leaves out of its debug information: a type's line, and its `repr`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shaderlayout.diagnostics.diagnostic import Diagnostic, warning
from shaderlayout.diagnostics.source import Source, Span, TextSpan
from shaderlayout.hosts.host_type import HostType
from shaderlayout.shader.declaration import Declaration
from shaderlayout.types.layouts import Layout, StructLayout, array_levels, has_opaque_member

_NOT_CODE = re.compile(
    r"//.*|/\*(?s:.*?)\*/|\bb?r(#*)\"(?s:.*?)\"\1|\"(?:[^\"\\]|\\(?s:.))*\"|'(?:[^'\\]|\\.[^']*)'"
)
_LANDMARK = re.compile(r"\bmod\s+(\w+)\s*\{|\b(struct|union|type)\s+(\w+)|[{}]")
_FIXED_REPR = re.compile(r"\brepr\s*\([^\]]*\b(?:C|transparent|simd)\b")


class Item(NamedTuple):
    """A type's declaration. `start` is where its keyword is, and `name_at` its name."""

    source: Source
    code: str
    modules: tuple[str, ...]
    name: str
    start: int
    name_at: int
    is_alias: bool

    @property
    def path(self) -> str:
        return "::".join((*self.modules, self.name))

    @property
    def attributes_start(self) -> int:
        return max(self.code.rfind(end, 0, self.start) for end in ";{}") + 1

    @property
    def has_fixed_order(self) -> bool:
        return _FIXED_REPR.search(self.code, self.attributes_start, self.start) is not None

    def span(self, field: str = "") -> Span:
        found = re.compile(rf"\b({re.escape(field)})\s*:(?!:)").search(self.code, self.name_at)
        start, end = (
            found.span(1) if field and found else (self.name_at, self.name_at + len(self.name))
        )
        return TextSpan(self.source, start, end)


def items(source: Source) -> list[Item]:
    """The types that a file declares outside functions, traits and macros."""
    code = _NOT_CODE.sub(lambda found: " " * len(found[0]), source.text)
    scopes: list[str | None] = []
    found = []
    for mark in _LANDMARK.finditer(code):
        if mark[0] == "}":
            del scopes[-1:]
        elif not mark[2]:
            scopes.append(mark[1])
        elif None not in scopes:
            modules = tuple(filter(None, scopes))
            found.append(
                Item(source, code, modules, mark[3], mark.start(), mark.start(3), mark[2] == "type")
            )
    return found


def annotated(host: HostType, known: Sequence[Item], path: str) -> HostType:
    """With source lines, and a warning for each struct whose order rustc is free to choose."""
    warnings: dict[str, Diagnostic] = {}

    def visit(layout: Layout, declaration: Declaration) -> Declaration:
        _, struct = array_levels(layout)
        if not isinstance(struct, StructLayout) or has_opaque_member(struct):
            return declaration
        item = _item_for(struct, known)
        span = item.span() if item else declaration.span
        offsets = [member.offset for member in struct.members if member.size]
        if len(offsets) > 1 and (not item.has_fixed_order if item else offsets != sorted(offsets)):
            warnings[struct.name] = warning(
                "no-repr-c",
                f"`{struct.name}` is not `#[repr(C)]`, so rustc may put its fields in any order",
                span or Span(path),
                notes=("what is checked is the order that this compiler chose",),
                help=f"put `#[repr(C)]` before `struct {struct.name.partition('<')[0]}`",
            )
        members = tuple(
            visit(member.layout, inner)._replace(
                span=item.span(member.name) if item else inner.span
            )
            for member, inner in zip(struct.members, declaration.members, strict=True)
        )
        return declaration._replace(span=span, members=members)

    declaration = visit(host.layout, host.declaration)
    return host._replace(declaration=declaration, diagnostics=tuple(warnings.values()))


def _item_for(struct: StructLayout, known: Sequence[Item]) -> Item | None:
    """Of several with its name, the first that goes on to declare its fields."""
    name = struct.name.partition("<")[0]

    def with_its_fields() -> Iterator[Item]:
        for item in known:
            if item.name == name and not item.is_alias:
                body = item.code[item.name_at : item.code.find("}", item.name_at) + 1 or None]
                if all(member.name in body for member in struct.members):
                    yield item

    return next(with_its_fields(), None)
