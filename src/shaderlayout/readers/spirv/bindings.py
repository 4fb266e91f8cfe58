"""A module's blocks and other resources."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from shaderlayout.diagnostics import Diagnostic, Span, limits
from shaderlayout.readers.spirv.constants import Constants
from shaderlayout.readers.spirv.decorated import DecoratedType, Layouts, is_block
from shaderlayout.readers.spirv.pointers import PointerStrides, address_types
from shaderlayout.readers.spirv.types import (
    OPAQUE_TYPES,
    Description,
    Types,
    Variable,
    describe_opaque,
)
from shaderlayout.readers.spirv.usage import Usage, members_on
from shaderlayout.rules.engine import Derivation
from shaderlayout.rules.infer import compatible_rule_sets, exact_rule_sets
from shaderlayout.rules.rule_sets import RULE_SETS, SCALAR, Rules
from shaderlayout.shader.binding import Access
from shaderlayout.shader.block import Block, BlockKind
from shaderlayout.shader.declaration import Declaration
from shaderlayout.shader.languages import Api, spell
from shaderlayout.shader.resource import Resource
from shaderlayout.shader.shader import block_keys
from shaderlayout.spirv.grammar import Capability, Decoration, Op, StorageClass
from shaderlayout.spirv.module import Decorations, Module, corrupt
from shaderlayout.types.layouts import runtime_array

_BLOCK_KINDS: dict[int, BlockKind] = {
    StorageClass.Uniform: "uniform",
    StorageClass.StorageBuffer: "storage",
    StorageClass.PushConstant: "push_constant",
    StorageClass.ShaderRecordBufferKHR: "shader_record",
}
_RESOURCE_CLASSES = (
    StorageClass.UniformConstant,
    StorageClass.AtomicCounter,
    StorageClass.TileAttachmentQCOM,
)

# Where several rule sets fit, the likeliest is the compiler's default for that kind of block.
# The keys are: whether the source was HLSL, and whether the block is a uniform buffer.
_LIKELIEST_FIRST = {
    key: [RULE_SETS[name] for name in names.split()]
    for key, names in {
        (False, True): "std140 std430 scalar std140-relaxed std430-relaxed scalar-dxc d3d-cbuffer",
        (False, False): "std430 std140 scalar std430-relaxed std140-relaxed scalar-dxc d3d-cbuffer",
        (True, True): "std140 std140-relaxed d3d-cbuffer std430 scalar-dxc scalar std430-relaxed",
        (True, False): "std430 std430-relaxed scalar-dxc scalar d3d-cbuffer std140 std140-relaxed",
    }.items()
}


class Buffer(NamedTuple):
    """A block before it is laid out. A pointer's target has no variable."""

    kind: BlockKind
    struct: int
    variable: int | None = None
    dimensions: tuple[int | None, ...] = ()


def find_buffers(types: Types, variables: Iterable[Variable], made: set[int]) -> list[Buffer]:
    """Every buffer and pointer target. `made` has the pointer types that are cast from integers."""
    module, found = types.module, []
    for variable in variables:
        if kind := _BLOCK_KINDS.get(variable.storage):
            struct, levels = types.peel(variable.type, variable.position)
            if not _is_struct(module, struct):
                raise corrupt(variable.position, "a buffer's type is not a struct")
            if Decoration.BufferBlock in module.decorations(struct):
                kind = "storage"
            found.append(Buffer(kind, struct, variable.id, tuple(map(types.length, levels))))
    has_addresses = Capability.PhysicalStorageBufferAddresses in module.capabilities
    if has_addresses and (targets := _pointer_targets(module, made)):
        found += [Buffer("buffer_reference", struct) for struct in targets]
        keys = block_keys([(module.name(each.struct), _instance(module, each)) for each in found])
        types.targets = dict(zip(targets, keys[-len(targets) :], strict=True))
    return found


def _is_struct(module: Module, id: int) -> bool:
    position = module.definitions.get(id)
    return position is not None and module.words[position] & 0xFFFF == Op.TypeStruct


def _instance(module: Module, buffer: Buffer) -> str | None:
    return None if buffer.variable is None else module.name(buffer.variable) or None


def _pointer_targets(module: Module, made: set[int]) -> list[int]:
    """The structs that addresses lead to, less those that are only reached inside another."""
    words, definitions = module.words, module.definitions
    pointers = address_types(module)
    roots = made | set(pointers.values())
    for id in module.defined_by[Op.TypeStruct]:
        roots.update(type for type, _, _ in module.members(id))
    for id in module.defined_by[Op.TypeArray] + module.defined_by[Op.TypeRuntimeArray]:
        roots.add(words[definitions[id] + 2])
    targets = {
        target
        for pointer, target in pointers.items()
        if _is_struct(module, target) and (pointer in roots or is_block(module.decorations(target)))
    }
    return sorted(targets, key=definitions.__getitem__)


class BlockReader:
    """Makes a block from each buffer, with the rule set that best explains its offsets."""

    def __init__(self, types: Types, usage: Usage, api: Api, span: Span) -> None:
        module = self._module = types.module
        self._usage = usage
        self._api = api
        self._is_specialized = bool(types.constants.specialized)
        self._span = span
        self._members = 0
        self.layouts = self._default_layouts = Layouts(types)
        if types.constants.differ_from_defaults:
            defaults = Types(module, Constants(module, {}))
            defaults.targets = types.targets
            self._default_layouts = Layouts(defaults)
        self.diagnostics: list[Diagnostic] = []

    def block(self, buffer: Buffer) -> Block:
        module, decorated = self._module, self.layouts.struct(buffer.struct)
        self._members += decorated.type.member_count
        limits.MEMBERS.check(self._members)
        # The compiler knew only the constants' defaults, so it is those that show its rules.
        as_compiled = self._default_layouts.struct(buffer.struct)
        is_target = buffer.variable is None
        size = self._strides.declared.get(buffer.struct) if is_target else None
        rules, is_exact = _rules(as_compiled, module.compiled_from == "hlsl", buffer.kind, size)
        layout = decorated.layout(rules)
        stride = self._strides.taken.get(buffer.struct) if is_target else None
        if stride and (stride < layout.extent or runtime_array(layout)):
            stride = None  # The code moves a window over the data, and steps through no array.
        type_name, _, members, *_ = decorated.declaration
        declaration = Declaration(type_name, self._span, members)
        if self._is_specialized and declaration.holds_specialized:
            from shaderlayout.shader.specialized_arrays import check_specialized_arrays

            hazards = check_specialized_arrays(
                layout, declaration, "spirv", as_compiled.layout(rules)
            )
            self.diagnostics += [replace(each, span=self._span) for each in hazards]
        decorations = {} if buffer.variable is None else module.decorations(buffer.variable)
        is_derived = is_exact and rules.name in exact_rule_sets(layout)
        return Block(
            name=module.name(buffer.struct),
            instance=_instance(module, buffer),
            kind=buffer.kind,
            language="spirv",
            api=self._api,
            set=decorations.get(Decoration.DescriptorSet),
            binding=decorations.get(Decoration.Binding),
            dimensions=buffer.dimensions,
            access=self._access(buffer, decorations),
            rules=rules.name if is_exact else None,
            declared=decorated.type if is_exact else decorated.with_explicit_offsets(rules),
            declaration=declaration,
            derivation=Derivation(decorated.type, rules) if is_derived else None,
            known_layout=layout,
            used_members=self._used_members(buffer, decorated),
            pointer_stride=stride,
        )

    @cached_property
    def _strides(self) -> PointerStrides:
        return PointerStrides(self._module)

    def _used_members(self, buffer: Buffer, decorated: DecoratedType) -> frozenset[str] | None:
        is_known = self._usage.follows_bindings and self._module.entry_points
        if buffer.variable is None or not is_known:
            return None
        paths = self._usage.paths_into(buffer.variable)
        if buffer.dimensions:
            paths = {path[len(buffer.dimensions) :] for path in paths}
        return members_on(paths, decorated.type)

    def _access(self, buffer: Buffer, decorations: Decorations) -> Access:
        if buffer.kind not in ("storage", "buffer_reference"):
            return "read"
        return _access(decorations, [own for _, _, own in self._module.members(buffer.struct)])


def _rules(
    decorated: DecoratedType, from_hlsl: bool, kind: BlockKind, size: int | None
) -> tuple[Rules, bool]:
    """The rules that give a block's sizes, and whether they would give its offsets too.

    `size` is the `ArrayStride` of the pointers to it. Rules that give that size come first.
    """
    candidates = _LIKELIEST_FIRST[from_hlsl, kind == "uniform"]
    layout = decorated.layout(candidates[0])
    fits = exact_rule_sets(layout)
    possible = fits or compatible_rule_sets(layout)
    if size:
        candidates = sorted(candidates, key=lambda rules: decorated.layout(rules).size != size)
    for rules in candidates:
        if rules.name in possible:
            return rules, bool(fits)
    return SCALAR, False


def _access(decorations: Decorations, members: Sequence[Decorations] = ()) -> Access:
    def holds(decoration: int) -> bool:
        on_all = bool(members) and all(decoration in member for member in members)
        return on_all or decoration in decorations

    if holds(Decoration.NonWritable):
        return "read"
    return "write" if holds(Decoration.NonReadable) else "read_write"


def read_resources(
    types: Types, variables: Iterable[Variable], span: Span
) -> Iterator[tuple[int, Resource]]:
    """Each resource that is not a block, with its variable's id."""
    module = types.module
    described: dict[int, Description] = {}
    for variable in variables:
        if variable.storage not in _RESOURCE_CLASSES:
            continue
        decorations = module.decorations(variable.id)
        if Decoration.BuiltIn in decorations:  # A descriptor heap.
            continue
        element, levels = types.peel(variable.type, variable.position)
        position = module.definitions[element]
        if element in described:
            found = described[element]
        elif module.words[position] & 0xFFFF in OPAQUE_TYPES:
            found = described[element] = describe_opaque(module, position)
        elif variable.storage == StorageClass.AtomicCounter:
            found = Description("counter", "atomic_uint")
        else:
            found = Description("other", spell(types.declared(element, variable.position), "spirv"))
        is_writable = found.kind in ("storage_image", "storage_texel_buffer", "counter")
        resource = Resource(
            name=module.name(variable.id),
            kind=found.kind,
            type_name=found.type_name,
            image=found.image,
            comparison=found.kind == "combined_sampler" and bool(found.image and found.image.depth),
            set=decorations.get(Decoration.DescriptorSet),
            binding=decorations.get(Decoration.Binding),
            dimensions=tuple(map(types.length, levels)),
            access=_access(decorations) if is_writable else "read",
            span=span,
        )
        yield variable.id, resource
