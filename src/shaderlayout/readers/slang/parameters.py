"""Taking a shader's parameters apart into what the application binds."""

from __future__ import annotations

from dataclasses import dataclass, field

from shaderlayout.diagnostics import limits
from shaderlayout.readers.hlsl.bindables import GLOBALS, Bindable
from shaderlayout.readers.hlsl.builtin_types import RESOURCES
from shaderlayout.readers.hlsl.model import (
    HlslType,
    Object,
    Record,
    Reference,
    Unknown,
    Variable,
    peel,
)
from shaderlayout.readers.slang.lowering import has_data
from shaderlayout.readers.slang.target import SlangTarget
from shaderlayout.shader.block import BlockKind
from shaderlayout.shader.stages import Stage
from shaderlayout.types.spelling import join

_ROLES: dict[str, BlockKind] = {
    "vk::push_constant": "push_constant",
    "vk::shader_record": "shader_record",
}
_RAY_STAGES = ("ray_generation", "intersection", "any_hit", "closest_hit", "miss", "callable")
_CONTAINERS = {"ConstantBuffer": "b", "ParameterBlock": "b", "TextureBuffer": "t"}
_WITH_COUNTER = ("AppendStructuredBuffer", "ConsumeStructuredBuffer")
_Dimensions = tuple[int | None, ...]


@dataclass(eq=False)
class Group:
    """What is numbered together: one parameter's resources, or the contents of a parameter block.

    `blocks` are the parameter blocks inside it, each with a space of its own.
    `known` is the number of `members` before the first type that could not be read, if any.
    """

    variable: Variable
    members: list[Bindable] = field(default_factory=list)
    blocks: list[Group] = field(default_factory=list)
    known: int | None = None


class Parameters:
    """Collects a shader's parameters.

    groups      what takes bindings, in Slang's order.
    found       all buffers and resources, with or without a binding.
    constants   the specialization constants.
    """

    def __init__(self, target: SlangTarget) -> None:
        self.groups: list[Group] = []
        self.found: list[Bindable] = []
        self.constants: list[Variable] = []
        self._target = target
        self._globals: Record | None = None
        self._part_count = 0

    def add_global(self, variable: Variable) -> None:
        attributes = variable.attributes if self._target.spirv else {}
        if "vk::constant_id" in attributes or "vk::specialization_constant" in attributes:
            self.constants.append(variable)
            return
        type, role = (
            variable.type,
            next((_ROLES[a] for a in variable.attributes if a in _ROLES), None),
        )
        if role and has_data(variable):
            type = Object(type.name, "ConstantBuffer", (type,))
        elif has_data(variable):
            self._add_loose(variable)
        self.groups.append(group := Group(variable))
        self._add(group, variable.name, type, (), role if self._target.spirv else None)

    def _add_loose(self, variable: Variable) -> None:
        if self._globals is None:
            self._globals = Record(GLOBALS, variable.at, is_complete=True, is_buffer=True)
            whole = Variable(GLOBALS, self._globals, variable.at)
            self.found.insert(0, Bindable(GLOBALS, GLOBALS, "b", self._globals, whole))
            self.groups.insert(0, Group(whole, [self.found[0]], known=0))
        self._globals.add(variable)
        if _surely_has_data(variable.type):  # Unknown types alone may all be resources.
            self.groups[0].known = None

    def add_entry_point(self, function: Variable, stage: Stage, uniforms: list[Variable]) -> None:
        """An entry point's uniform parameters, which are one buffer with the resources after it."""
        record = Record(function.name, function.at, is_complete=True, is_buffer=True)
        for variable in uniforms:
            record.add(variable)
        role: BlockKind | None = None
        if self._target.spirv:
            role = "shader_record" if stage in _RAY_STAGES else "push_constant"
        group = Group(whole := Variable(function.name, record, function.at))
        if record.has_data:
            self._bind(group, Bindable(whole.name, "uniforms", "b", record, whole, role=role))
        for variable in uniforms:
            if self._target.spirv and "vk::binding" in variable.attributes and group.known is None:
                group.known = len(group.members)  # Only some releases of Slang obey it here.
            self._add(group, join(function.name, variable.name), variable.type, (), None)
        self.groups.append(group)

    def _add(
        self, group: Group, path: str, type: HlslType, outer: _Dimensions, role: BlockKind | None
    ) -> None:
        """Add the resources in a type. Those in an array of structs become arrays themselves."""
        self._count_part()
        element, lengths = peel(type)
        dimensions = outer + lengths
        if isinstance(element, Unknown):
            if group.known is None:
                group.known = len(group.members)
        elif isinstance(element, Record):
            for member in element.members:
                if not _is_plain(member.type):
                    self._add(group, join(path, member.name), member.type, dimensions, None)
        elif isinstance(element, Object) and element.keyword in _CONTAINERS:
            self._add_container(group, path, element, dimensions, role)
        elif isinstance(element, Object) and element.keyword in RESOURCES:
            keyword, variable = element.keyword, group.variable
            kind = RESOURCES[keyword]
            self._bind(group, Bindable(path, keyword, kind.letter, element, variable, dimensions))
            if kind.kind == "combined_sampler" and not self._target.spirv:
                self.found[-1].keyword = keyword.removeprefix("vk::Sampled")
                self._bind(
                    group, Bindable(path, "SamplerState", "s", element, variable, dimensions)
                )
            elif keyword in _WITH_COUNTER and self._target.spirv:
                counter = Object("uint", "counter")
                name = f"{path}.counter"
                self._bind(group, Bindable(name, "counter", "u", counter, variable, dimensions))

    def _add_container(
        self, group: Group, path: str, type: Object, dimensions: _Dimensions, role: BlockKind | None
    ) -> None:
        content = type.arguments[0] if type.arguments else 0
        if type.keyword == "ParameterBlock" and self._target.has_spaces:
            group.blocks.append(group := Group(group.variable))
            if dimensions:  # Each element takes a space.
                group.known = 0
        if isinstance(content, int) or self._needs_buffer(content):
            letter, variable = _CONTAINERS[type.keyword], group.variable
            self._bind(
                group, Bindable(path, type.keyword, letter, type, variable, dimensions, role)
            )
        if not isinstance(content, int):
            self._add(group, path, content, dimensions, None)

    def _needs_buffer(self, type: HlslType) -> bool:
        """Whether a type has data to bind. Direct3D has no pointers, and binds nothing for them."""
        element, _ = peel(type)
        if not isinstance(element, Record):
            return not isinstance(element, Object if self._target.spirv else Object | Reference)
        if self._target.spirv or not element.has_data:
            return element.has_data
        self._count_part()
        return any(self._needs_buffer(member.type) for member in element.members)

    def _count_part(self) -> None:
        self._part_count += 1
        limits.RESOURCE_PARTS.check(self._part_count)

    def _bind(self, group: Group, bindable: Bindable) -> None:
        self.found.append(bindable)
        if bindable.role is None:
            group.members.append(bindable)


def _surely_has_data(type: HlslType) -> bool:
    element, _ = peel(type)
    if isinstance(element, Record):
        known = (each for each in element.members if _is_plain(each.type))
        return any(map(has_data, known)) if element.has_unknowns else element.has_data
    return not isinstance(element, Object | Unknown)


def _is_plain(type: HlslType) -> bool:
    """Whether a type surely holds no resource."""
    element, _ = peel(type)
    if isinstance(element, Record):
        return not (element.has_objects or element.has_unknowns)
    return not isinstance(element, Object | Unknown)
