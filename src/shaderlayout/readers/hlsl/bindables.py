"""Sorting the globals into what is bound: buffers, resources, and the members of `$Globals`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from math import prod

from shaderlayout.diagnostics import codes, limits
from shaderlayout.readers.hlsl.builtin_types import RESOURCES
from shaderlayout.readers.hlsl.lowering import Lowering
from shaderlayout.readers.hlsl.model import (
    Buffer,
    HlslType,
    Object,
    PackOffset,
    Record,
    Register,
    Unknown,
    Variable,
    peel,
)
from shaderlayout.readers.hlsl.target import Target
from shaderlayout.shader.binding import descriptor_count
from shaderlayout.shader.block import BlockKind
from shaderlayout.types.spelling import join, subscripts

GLOBALS = "$Globals"
BUFFERS = ("cbuffer", "tbuffer", GLOBALS)

_ROLES: dict[str, BlockKind] = {
    "vk::push_constant": "push_constant",
    "vk::shader_record_ext": "shader_record",
    "vk::shader_record_nv": "shader_record",
}


@dataclass(eq=False)
class Bindable:
    """One buffer or resource. `variable` is the global that it is, or is a part of.

    `keyword` is `cbuffer`, `tbuffer`, `$Globals`, `counter` or a resource type's name.
    `role` marks push constants and shader records, which have no binding.
    """

    name: str
    keyword: str
    letter: str
    type: HlslType
    variable: Variable
    dimensions: tuple[int | None, ...] = ()
    role: BlockKind | None = None
    is_part: bool = False
    is_in_buffer: bool = False
    set: int | None = None
    binding: int | None = None
    is_binding_assumed: bool = False

    @property
    def count(self) -> int | None:
        return descriptor_count(self.dimensions)

    @property
    def names(self) -> list[str]:
        """The names by which the code refers to it. A cbuffer's are those of its members."""
        if self.keyword not in BUFFERS or not isinstance(self.type, Record):
            return [self.variable.name]
        members = self.type.members
        return [each.name for each in members if not isinstance(peel(each.type)[0], Object)]


def registers_of(variable: Variable, target: Target) -> list[Register]:
    """A variable's registers, the effective one first: Vulkan's is the first written."""
    return list(variable.registers if target.spirv else reversed(variable.registers))


class Bindables:
    """Collects what is bound, in DXC's order, and the specialization `constants`."""

    def __init__(self, lowering: Lowering, flatten_arrays: bool) -> None:
        self.found: list[Bindable] = []
        self.constants: list[Variable] = []
        self._lowering = lowering
        self._target = lowering.target
        self._report = lowering.report
        self._flatten_arrays = flatten_arrays and self._target.spirv
        self._globals: Record | None = None
        self._part_count = 0

    def add(self, item: Variable | Buffer) -> None:
        if isinstance(item, Buffer):
            keyword, variable, record = item
            for member in record.members:
                self._add_resources(member, is_in_buffer=True)
            letter, role = "b" if keyword == "cbuffer" else "t", self._role(variable)
            self.found.append(Bindable(record.name, keyword, letter, record, variable, (), role))
        elif self._target.spirv and "vk::constant_id" in item.attributes:
            self.constants.append(item)
        elif role := self._role(item):
            self._add_unbound(item, role)
        else:
            self._add_resources(item, is_in_buffer=False)
            self._add_data(item)

    def warn_of_extra_globals(self) -> None:
        """Warn of push and specialization constants, which DXC 1.8.2405 adds to `$Globals`."""
        if self._globals is None:
            return
        pushed = [each.variable for each in self.found if each.role == "push_constant"]
        for variable in (*self.constants, *pushed):
            if not isinstance(variable.type, Object):
                found = self._report.warn(
                    codes.COMPILER_BUG,
                    f"DXC 1.8.2405 makes `{variable.name}` a member of `{GLOBALS}` as well",
                    variable.at,
                    note="the members after it then move; later releases do not, and are shown",
                    help="put the other globals in a `cbuffer`",
                )
                if moved := [each for each in self._globals.members if each.at > variable.at]:
                    self._report.mark_unproved_in_older_dxc(found, moved[0].at)

    def _role(self, variable: Variable) -> BlockKind | None:
        for name, attribute in variable.attributes.items():
            if name in _ROLES and self._target.spirv:
                return _ROLES[name]
            if name in _ROLES and not isinstance(variable.type, Object):
                message = f"without `-spirv`, DXC ignores `{name}` on `{variable.name}`"
                hint = "give `-spirv` for its layout in Vulkan"
                self._report.warn(codes.IGNORED_ANNOTATION, message, attribute.at, help=hint)
        return None

    def _add_unbound(self, variable: Variable, role: BlockKind) -> None:
        type = variable.type
        if isinstance(type, Unknown):
            raise type.error
        is_buffer = isinstance(type, Object) and type.keyword == "ConstantBuffer"
        if not (is_buffer or isinstance(type, Record)):
            message = f"`{variable.name}` must be one struct to be a {role.replace('_', ' ')}"
            raise self._report.error(codes.INVALID_TYPE, message, variable.at)
        if role == "push_constant" and any(each.role == role for each in self.found):
            message = f"`{variable.name}` is a second push constant block, and DXC allows one"
            raise self._report.error(codes.DUPLICATE_PUSH_CONSTANT, message, variable.at)
        self.found.append(Bindable(variable.name, "ConstantBuffer", "b", type, variable, (), role))

    def _add_data(self, variable: Variable) -> None:
        element, _ = peel(variable.type)
        if isinstance(element, Object):
            return
        if isinstance(element, Record) and not self._lowering.has_place(variable, in_buffer=True):
            return
        if self._globals is None:
            self._globals = Record(GLOBALS, variable.at, is_complete=True, is_buffer=True)
            whole = Variable(GLOBALS, self._globals, variable.at)
            self.found.append(Bindable(GLOBALS, GLOBALS, "b", self._globals, whole))
        for register in registers_of(variable, self._target):
            # DXC takes the integer registers of Direct3D 9 for rows as well.
            if register.letter in ("c", "i") and register.number is not None:
                offset = PackOffset(register.at, 16 * register.number)
                variable = replace(variable, packoffset=offset)
                break
        self._globals.add(variable)

    def _add_resources(self, variable: Variable, *, is_in_buffer: bool) -> None:
        element, _ = peel(variable.type)
        if isinstance(element, Object) or (isinstance(element, Record) and element.has_objects):
            is_part = isinstance(element, Record)
            for name, type, dimensions in self._resources(variable.name, variable.type, is_part):
                letter = RESOURCES[type.keyword].letter
                found = Bindable(name, type.keyword, letter, type, variable, dimensions)
                found.is_part, found.is_in_buffer = is_part, is_in_buffer
                self.found.append(found)

    def _resources(
        self, path: str, type: HlslType, is_part: bool
    ) -> Iterator[tuple[str, Object, tuple[int | None, ...]]]:
        """The path, type and dimensions of each resource in a type. DXC binds each by itself."""
        element, lengths = peel(type)
        if isinstance(element, Object) and element.keyword in RESOURCES:
            if None in lengths or not (self._flatten_arrays or (is_part and self._target.spirv)):
                yield path, element, lengths
            else:
                yield from ((name, element, ()) for name in self._elements(path, lengths))
        elif isinstance(element, Record) and element.has_objects:
            for name in self._elements(path, lengths):
                for member in element.members:
                    yield from self._resources(join(name, member.name), member.type, is_part)

    def _elements(self, path: str, lengths: tuple[int | None, ...]) -> Iterator[str]:
        counts = [length or 1 for length in lengths]
        self._part_count += prod(counts)
        limits.RESOURCE_PARTS.check(self._part_count)
        return (path + subscripts(indices) for indices in product(*map(range, counts)))
