"""The two sides that `check` is given, and the findings that it returns."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

from shaderlayout.diagnostics import Diagnostic, Span
from shaderlayout.diagnostics.edits import Step
from shaderlayout.rules.engine import Derivation
from shaderlayout.shader.block import Block
from shaderlayout.shader.declaration import Declaration
from shaderlayout.shader.languages import LANGUAGES
from shaderlayout.shader.members import MemberInfo
from shaderlayout.shader.vertex_layout import VertexInput
from shaderlayout.types.layouts import Layout, Member
from shaderlayout.types.notebook_display import PrintedReport
from shaderlayout.types.paths import ByteRange


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Side:
    """One of the two layouts: a shader's block or struct, or a host's type.

    `language` is a key of `LANGUAGES` or of `HOST_LANGUAGES`.
    `stride` is set for a shader's struct that is an array's element.
    `used_members` are the names of the members that a shader's code is known to access.
    `enums` are the type names of integers whose sign the host's compiler chose.
    `row_count` is the first dimension of a NumPy array of plain numbers.
    `abi`, `stand_ins` and `configuration` say what a host's layout rests on.
    `is_serialized` means that a library writes the host's bytes, so they are not its memory.
    `explicit_layouts` are the host's structs whose declarations state each member's offset.
    `vertex_inputs` is set for a shader's vertex inputs, and has one for each member of `layout`.
    `reads_vertex_index` means that their entry point also reads the built-in index of the vertex.
    `as_vertex_inputs` is the other thing that a struct may be, where its file does not use it.
    `stored_inputs` is the struct that declares some of them, as a storage buffer holds it.
    """

    name: str
    path: str | None
    language: str
    size: int
    layout: Layout
    declaration: Declaration
    rules: str | None = None
    api: str | None = None
    block: Block | None = None
    derivation: Derivation | None = None
    stride: int | None = None
    used_members: frozenset[str] = frozenset()
    enums: frozenset[str] = frozenset()
    row_count: int | None = None
    abi: str | None = None
    stand_ins: tuple[str, ...] = ()
    configuration: str | None = None
    is_serialized: bool = False
    explicit_layouts: frozenset[Layout] = frozenset()
    vertex_inputs: tuple[VertexInput, ...] = ()
    reads_vertex_index: bool = False
    as_vertex_inputs: Side | None = None
    stored_inputs: Side | None = None
    diagnostics: tuple[Diagnostic, ...] = ()

    @property
    def is_shader(self) -> bool:
        return self.language in LANGUAGES

    @property
    def is_push_constant(self) -> bool:
        return self.block is not None and self.block.kind == "push_constant"

    @cached_property
    def declared_lines(self) -> frozenset[tuple[str, int]]:
        """The absolute path and the line of each declaration in the type, at any depth."""
        spans, waiting = {}, [self.declaration]
        while waiting:
            if id(declaration := waiting.pop()) not in spans:
                spans[id(declaration)] = declaration.span
                waiting += declaration.members
        return frozenset((os.path.abspath(s.path), s.line) for s in spans.values() if s and s.line)

    def declares(self, span: Span | None) -> bool:
        """Whether this side's type is declared on a span's line, as in a header that both share."""
        return span is not None and (os.path.abspath(span.path), span.line) in self.declared_lines

    @cached_property
    def root(self) -> MemberInfo:
        member = Member(self.name, self.layout, 0, size=self.size)
        return MemberInfo(member, self.declaration, self.language, self.derivation)

    def __str__(self) -> str:
        return f"{self.path}:{self.name}" if self.path else self.name

    def __repr__(self) -> str:
        return f"<Side {self}>"


class Row(NamedTuple):
    """A member, or padding, near a finding.

    `offset` counts from the struct that holds it. A vertex input has none.
    """

    offset: int | None
    text: str
    role: Literal["fault", "member", "padding"]


class Site(NamedTuple):
    """Where a finding lies on one side.

    `member` is a path without indices, and `None` where this side lacks the member. `bytes`
    counts from the start of the whole layout, through the first element of each array.
    """

    member: str | None
    bytes: ByteRange | None
    span: Span | None
    rows: tuple[Row, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Finding(Diagnostic):
    """A fault, with its place on each side.

    `consequences` are the shader's members that are wrong only because this one is. `steps` are
    the fix that `help` puts into words.
    """

    shader: Site
    host: Site
    consequences: tuple[str, ...] = ()
    steps: tuple[Step, ...] = field(default=(), repr=False)
    first_wrong_byte: int = field(default=0, repr=False)


@dataclass(frozen=True, repr=False)
class CheckResult(PrintedReport):
    """The outcome of checking one host type against one shader type.

    `diagnostics` has the warnings from reading the two sides, and then the `Finding`s.
    `paired_members` has a shader's path and a host's path for each two members that were compared,
    at any depth. A path occurs several times where one member stands for several.
    `other_layouts` has the two sides under each other build that was checked, and fits no worse.
    """

    shader: Side
    host: Side
    diagnostics: tuple[Diagnostic, ...]
    paired_members: tuple[tuple[str, str], ...] = ()
    other_layouts: tuple[tuple[Side, Side], ...] = ()

    def standing_for(self, results: Iterable[CheckResult]) -> CheckResult:
        """This result as the worst of several, with the layouts of the others."""
        others = (sides for each in results if each is not self for sides in each.all_layouts)
        return replace(self, other_layouts=(*self.other_layouts, *others))

    @property
    def all_layouts(self) -> tuple[tuple[Side, Side], ...]:
        return ((self.shader, self.host), *self.other_layouts)

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(each for each in self.diagnostics if isinstance(each, Finding))

    @property
    def ok(self) -> bool:
        return all(each.severity != "error" for each in self.diagnostics)

    @property
    def first_wrong_byte(self) -> int | None:
        errors = (each for each in self.findings if each.severity == "error")
        return min((each.first_wrong_byte for each in errors), default=None)

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return f"<CheckResult {self.host} {'matches' if self else 'differs from'} {self.shader}>"
