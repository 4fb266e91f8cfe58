"""A block: one buffer as a shader sees it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from shaderlayout.diagnostics import Error, LayoutError, Span, codes
from shaderlayout.rules.engine import Derivation
from shaderlayout.rules.rule_sets import Rules, find_rules
from shaderlayout.shader.assumptions import Assumption
from shaderlayout.shader.binding import Bound
from shaderlayout.shader.declaration import Declaration
from shaderlayout.shader.languages import LANGUAGES, Api
from shaderlayout.types.declared import Major, Type
from shaderlayout.types.layouts import Layout, Member, StructLayout, array_levels, runtime_array
from shaderlayout.types.notebook_display import NotebookDisplay
from shaderlayout.types.numbers import round_up
from shaderlayout.types.packable import Packable

if TYPE_CHECKING:
    from shaderlayout.shader.members import MemberInfo
    from shaderlayout.types.paths import ByteRange, Place

BlockKind = Literal[
    "uniform", "storage", "push_constant", "shader_record", "buffer_reference", "struct"
]
ReachedBy = Literal["raw_buffer", "descriptor_heap", "address"]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Block(Bound, Packable, NotebookDisplay):
    """A uniform or storage buffer, push constants, a shader record or a pointer's target.

    A struct that is taken on its own, as `Shader.struct` gives it, is a block of the kind `struct`.

    `api` is what it was read for, if that is known.

    `declared` and `major` are the type as the user wrote it, fit to be laid out under other rules.
    `derivation` has it as one compiler took it, oddities included; it is `None` where the input
    states a layout that no rule set gives. `known_layout` is `None` where the driver chooses.

    `used_members` holds the name of every member, at any depth, that the shader's code may access.
    It is `None` where that is unknown, as for a header with no code.

    `pointer_stride` is the distance from `p[0]` to `p[1]`, for a pointer's target that the code
    steps through as an array, or `sizeof` for a struct that the code both measures and loads.

    `reached_by` is set for a block that no declaration names, and only the code reads or writes.

    `assumptions` and `alternatives` are empty unless the block differs under another reading of its
    shader (see `shader/readings.py`). If its bytes differ, it refuses to pack them, and
    so do its `layout` and the parts of that which differ or move.
    """

    kind: BlockKind
    language: str
    api: Api | None = None
    instance: str | None = None
    rules: str | None
    declared: Type
    major: Major = "column"
    declaration: Declaration
    derivation: Derivation | None
    known_layout: Layout | None
    used_members: frozenset[str] | None = None
    pointer_stride: int | None = None
    reached_by: ReachedBy | None = None
    assumptions: tuple[Assumption, ...] = ()
    alternatives: Mapping[str, Block] = field(default_factory=dict)

    @property
    def span(self) -> Span | None:
        return self.declaration.span

    @property
    def depends_on(self) -> tuple[str, ...]:
        """The macros or conditions that decide its declaration, or a type or constant in that."""
        return self.declaration.depends_on

    @property
    def layout(self) -> Layout:
        if self.known_layout is None and self.rules is None:
            message = f"`{self.name}` is a declared type, and has no layout yet"
            raise LayoutError(codes.MISSING_RULES, message, self.span, help="choose `--rules`")
        if self.known_layout is None:
            raise LayoutError(
                codes.DRIVER_LAYOUT,
                f"the layout of `{self.name}` is `{self.rules}`, which each driver chooses",
                self.span,
                help="declare it `layout(std140)`, or assume a rule set with `--rules`",
            )
        return self._guarded_layout if self.alternatives else self.known_layout

    @cached_property
    def _guarded_layout(self) -> Layout:
        from shaderlayout.shader.guarded_layouts import guarded_layout

        return guarded_layout(self)

    @cached_property
    def size(self) -> int:
        """The bytes to allocate. With a runtime array, those before its first element."""
        layout = self.layout
        if found := runtime_array(layout):
            return max(found[0], layout.extent)
        if self.pointer_stride:
            return max(self.pointer_stride, layout.extent)
        multiple = 1
        if self.derivation and self.kind != "struct":
            multiple = self.derivation.rules.block_multiple
        return round_up(max(layout.size, layout.extent), multiple)

    @cached_property
    def root(self) -> MemberInfo:
        """The block as a tree of members, each with its layout, declaration and reason."""
        from shaderlayout.shader.members import MemberInfo

        member = Member(self.name, self.layout, 0, size=self.size)
        return MemberInfo(member, self.declaration, self.language, self.derivation)

    @property
    def min_binding_size(self) -> int:
        """The least that WebGPU lets a buffer have: a runtime array counts as one element."""
        if found := runtime_array(self.layout):
            return round_up(found[0] + found[1].stride, self.layout.align)
        return self.size

    @property
    def members(self) -> tuple[Member, ...]:
        """The members of its struct, or of its elements' struct if it is an array."""
        _, element = array_levels(self.layout)
        return element.members if isinstance(element, StructLayout) else ()

    @property
    def range(self) -> ByteRange:
        """From the first byte of data to the last, as a push constant range needs it."""
        from shaderlayout.types.paths import ByteRange

        start = _first_data_byte(self.layout)
        return ByteRange(start, self.layout.extent - start)

    def _packed_as(self) -> tuple[Layout, int]:
        return self._unambiguous_layout, self.size

    @cached_property
    def _unambiguous_layout(self) -> Layout:
        if self.assumptions:
            from shaderlayout.shader.block_readings import require_settled

            require_settled(self)
        return self.layout

    @cached_property
    def fits(self) -> tuple[str, ...]:
        """The rule sets of SPIR-V's compilers that give just these offsets and strides."""
        from shaderlayout.rules.infer import exact_rule_sets

        return exact_rule_sets(self.layout)

    @property
    def features(self) -> tuple[str, ...]:
        """The features that a Vulkan 1.1 device needs for it, such as `scalarBlockLayout`."""
        from shaderlayout.shader.vulkan import device_requirements

        return device_requirements(self).features

    def locate(self, path: str) -> Place:
        """Where a path such as `lights[2].color.y` leads. `m[i]` is as in the shader."""
        return self.layout.locate(path, matrix_index=LANGUAGES[self.language].matrix_index)

    def at_byte(self, offset: int) -> Place:
        """The scalar, or the run of padding, that holds a byte."""
        from shaderlayout.types.paths import at_byte

        return at_byte(self.layout, offset, self.size)

    def with_rules(self, rules: str | Rules) -> Block:
        """The same declaration under another rule set."""
        from shaderlayout.rules.offsets import lay_out

        rules = find_rules(rules)
        try:
            layout = lay_out(self.declared, rules, self.major)
        except Error as error:
            raise error.at(self.span) from None
        derivation = Derivation(self.declared, rules, self.major)
        stride = self.pointer_stride
        if stride and layout is not self.known_layout:
            stride = layout.size
        return replace(
            self,
            rules=rules.name,
            derivation=derivation,
            known_layout=layout,
            pointer_stride=stride,
            alternatives={key: each.with_rules(rules) for key, each in self.alternatives.items()},
        )


def _first_data_byte(layout: Layout) -> int:
    _, element = array_levels(layout)
    if not isinstance(element, StructLayout):
        return 0
    with_data = [member for member in element.members if member.layout.extent]
    if not with_data:
        return 0
    first = min(with_data, key=lambda member: member.offset)
    return first.offset + _first_data_byte(first.layout)
