"""Buffer blocks: each one's struct, the rules that it gets, and its layout under them."""

from dataclasses import replace

from shaderlayout.diagnostics import LayoutError, codes
from shaderlayout.diagnostics.wording import indefinite
from shaderlayout.readers.glsl import placing
from shaderlayout.readers.glsl.bindings import set_and_binding
from shaderlayout.readers.glsl.declarations import BlockDef, Defaults, Variable
from shaderlayout.readers.glsl.packing import Packing, PackingDefaults
from shaderlayout.readers.glsl.qualifiers import (
    PACKINGS,
    access_of,
    check_buffer_qualifiers,
    major_of,
)
from shaderlayout.readers.glsl.resolver import Resolver
from shaderlayout.rules.engine import Derivation, compute_layout, place_members
from shaderlayout.rules.rule_sets import Rules, find_rules
from shaderlayout.shader.binding import Access
from shaderlayout.shader.block import Block, BlockKind
from shaderlayout.shader.declaration import Declaration, NamedStruct
from shaderlayout.shader.member_usage import used_members
from shaderlayout.types.declared import U64, Array, Field, Major, Opaque, Struct, Type
from shaderlayout.types.interning import replace_fields
from shaderlayout.types.layouts import Layout, StructLayout
from shaderlayout.types.walk import structs_in

_BINDLESS = frozenset(("GL_ARB_bindless_texture", "GL_NV_bindless_texture"))
_ONLY_ON_BLOCKS = (*PACKINGS, "set", "binding", "push_constant")


def _block_struct(resolver: Resolver, block: BlockDef, unsized_as_one: bool = False) -> NamedStruct:
    """A block's struct. With `unsized_as_one`, an array that its use sizes has length 1."""
    unit = resolver.unit
    resolved = resolver.members(block.members, block.name, block.at)
    block_align = resolver.alignment(block.qualifiers, "align")
    fields = []
    for member, (type, _) in zip(block.members, resolved, strict=True):
        qualifiers = member.qualifiers
        if (
            isinstance(type, Array)
            and type.length is None
            and not _is_runtime(resolver, block, member)
        ):
            length = _length_from_use(resolver, block, member)
            type = Array(type.element, 1 if unsized_as_one else length)
        type = _with_handles(resolver, type, member)
        if not qualifiers.layout:
            fields.append(Field(member.name, type, boundary=block_align))
            continue
        check_buffer_qualifiers(unit, qualifiers, "a block's member", _ONLY_ON_BLOCKS)
        offset = resolver.number(qualifiers, "offset")
        align = resolver.alignment(qualifiers, "align") or block_align
        fields.append(
            Field(member.name, type, offset=offset, boundary=align, major=major_of(qualifiers))
        )
    declaration = Declaration(block.name, unit.span(block.at), tuple(one for _, one in resolved))
    with unit.located(block.at):
        return NamedStruct(Struct(block.name, fields), declaration)


def _is_runtime(resolver: Resolver, block: BlockDef, member: Variable) -> bool:
    return member is block.members[-1] and (
        block.qualifiers.storage == "buffer"
        or "GL_EXT_uniform_buffer_unsized_array" in resolver.unit.dialect.extensions
    )


def _length_from_use(resolver: Resolver, block: BlockDef, member: Variable) -> int:
    unit = resolver.unit
    is_reference = "buffer_reference" in block.qualifiers.layout
    length = None
    if not unit.dialect.es and not is_reference:
        length = resolver.implicit_length(member.name, block.instance)
    if length is None:
        message = f"`{member.name}` needs a length"
        hint = "only the last member of a `buffer` block may be a runtime array"
        raise unit.error(codes.RUNTIME_ARRAY_POSITION, message, member.at, help=hint)
    message = (
        f"`{member.name}` is no runtime array here: "
        f"it has length {length}, from the highest index that the shader uses"
    )
    unit.warn(codes.IMPLICIT_LENGTH, message, member.at, help="write its length")
    return length


def _with_handles(resolver: Resolver, type: Type, member: Variable) -> Type:
    """A type with its bindless textures as 64-bit handles. Other opaque types are errors."""
    if not resolver.holds_opaque(type):
        return type
    if isinstance(type, Array):
        return Array(_with_handles(resolver, type.element, member), type.length)
    if isinstance(type, Struct):
        inner = [
            replace_fields(one, type=_with_handles(resolver, one.type, member))
            for one in type.fields
        ]
        return Struct(type.name, inner)
    assert isinstance(type, Opaque)
    is_texture = "sampler" in type.name or "image" in type.name
    if is_texture and not _BINDLESS.isdisjoint(resolver.unit.dialect.extensions):
        return U64
    message = f"`{member.name}` holds {indefinite(type.name)}, which has no layout in a buffer"
    raise resolver.unit.error(codes.RESOURCE_IN_BUFFER, message, member.at)


class BlockReader:
    """Reads the `uniform` and `buffer` blocks, each under the default packing before it."""

    def __init__(self, resolver: Resolver, finds_usage: bool) -> None:
        self._resolver = resolver
        self._unit = resolver.unit
        self._finds_usage = finds_usage

    def read(self) -> list[Block]:
        defaults = PackingDefaults(self._unit)
        first: dict[tuple[str | None, str], int] = {}
        blocks = []
        for item in self._unit.with_storage(("uniform", "buffer")):
            if isinstance(item, Variable):
                continue
            if isinstance(item, Defaults):
                defaults.update(item.qualifiers)
                continue
            with self._unit.recovering(item.at):
                at = first.setdefault((item.qualifiers.storage, item.name), item.at)
                if at != item.at:
                    raise self._unit.redefined(item.name, item.at, at)
                check_buffer_qualifiers(self._unit, item.qualifiers, "a block", ("offset",))
                kind = _kind(item)
                blocks.append(self._block(item, kind, defaults.packing_of(item, kind)))
                if kind == "buffer_reference" and item.instance:
                    blocks.append(self._bound_instance(item, blocks[-1]))
        return blocks

    def _bound_instance(self, block: BlockDef, reference: Block) -> Block:
        """The storage buffer that a `buffer_reference` block's instance name also declares."""
        set, binding = set_and_binding(self._resolver, block)
        return replace(
            reference,
            name=str(block.instance),
            instance=block.instance,
            kind="storage",
            set=set,
            binding=binding,
            dimensions=self._resolver.lengths(block.dimensions),
            pointer_stride=None,
        )

    def _block(self, block: BlockDef, kind: BlockKind, packing: Packing) -> Block:
        declared = _block_struct(self._resolver, block)
        derivation, layout = self._lay_out(block, declared, packing)
        dimensions = self._resolver.lengths(block.dimensions)
        set, binding = set_and_binding(self._resolver, block)
        has_descriptor, is_reference = kind in ("uniform", "storage"), kind == "buffer_reference"
        stride = None
        if is_reference and layout:
            from shaderlayout.readers.glsl.references import pointer_stride

            stride = pointer_stride(self._resolver, block, layout)
        return Block(
            name=block.name,
            set=set if has_descriptor else None,
            binding=binding if has_descriptor else None,
            dimensions=() if is_reference else dimensions,
            access=_access(block, kind),
            kind=kind,
            language="glsl",
            api=self._unit.dialect.api,
            instance=None if is_reference else block.instance,
            rules=derivation.rules.name if derivation else packing.name,
            declared=declared.type,
            major=packing.major,
            declaration=declared.declaration,
            derivation=derivation,
            known_layout=layout,
            used_members=self._used_members(declared.type, not (block.instance or is_reference)),
            pointer_stride=stride,
        )

    def _used_members(self, type: Struct, is_anonymous: bool) -> frozenset[str] | None:
        if not (self._finds_usage and self._unit.main):
            return None
        bare = self._unit.mentioned if is_anonymous else frozenset()
        return used_members(type, self._unit.selected, bare)

    def _lay_out(
        self, block: BlockDef, declared: NamedStruct, packing: Packing
    ) -> tuple[Derivation, Layout] | tuple[None, None]:
        """A block's derivation and layout, or neither if the driver chooses.

        glslang fixes the offsets before it knows the lengths of some arrays, so those are placed
        with the lengths that it uses, and then given their own.
        """
        if packing.by_driver:
            return None, None
        placed = declared.type
        varies = self._unit.has_specialization_constants
        if varies or any(member.dimensions[:1] == (range(0),) for member in block.members):
            resolver = self._resolver.as_placed if varies else self._resolver
            as_one = packing.obeys_qualifiers and self._unit.dialect.compiler != "driver"
            placed = _block_struct(resolver, block, unsized_as_one=as_one).type
        derivation = self._as_compiled(block, placed, packing)
        layout = as_placed = compute_layout(*derivation)
        if placed is not declared.type:
            layout = placing.with_lengths(as_placed, declared.type, derivation.rules)
        hazards = []
        if varies and declared.declaration.holds_specialized:
            from shaderlayout.shader.specialized_arrays import check_specialized_arrays

            at_defaults = _block_struct(self._resolver.at_defaults, block).type
            usual = placing.with_lengths(as_placed, at_defaults, derivation.rules)
            hazards = list(check_specialized_arrays(layout, declared.declaration, "glsl", usual))
            for hazard in hazards:
                self._unit.diagnostics.add(hazard)
        has_offsets = any(field.offset is not None for field in placed.fields)
        if has_offsets or derivation.type is not declared.type:
            self._check_offsets(block, as_placed if hazards else layout, derivation)
        return derivation, layout

    def _as_compiled(self, block: BlockDef, placed: Struct, packing: Packing) -> Derivation:
        """The type and the rules with which the engine gives the compiler's offsets."""
        rules = strict = find_rules(packing.name)
        relaxes = self._unit.dialect.hlsl_offsets and strict in placing.RELAXED
        if relaxes:
            rules = placing.RELAXED[strict]
        if packing.obeys_qualifiers:
            self._refuse_misaligned(block, placed, strict, packing)
        elif any(field.boundary or field.offset for field in placed.fields):
            fields = zip(placed.fields, block.members, strict=True)
            kept = [self._without_ignored_qualifiers(f, m.at, rules, packing) for f, m in fields]
            placed = Struct(placed.name, kept)
        if relaxes:
            newer, older = (
                placing.HlslOffsets(strict, trim).block(
                    placed, packing.major, packing.obeys_qualifiers
                )
                for trim in (True, False)
            )
            if _offsets(newer, rules, packing.major) != _offsets(older, rules, packing.major):
                message = (
                    f"with `--hlsl-offsets`, glslang 12 and 16 lay `{block.name}` out differently, "
                    "after an array or a matrix; this is the layout of 16"
                )
                self._unit.assume_newer_glslang(message, block.at)
            placed = older if self._unit.dialect.glslang == "glslang-12" else newer
        return Derivation(placed, rules, packing.major)

    def _refuse_misaligned(
        self, block: BlockDef, placed: Struct, rules: Rules, packing: Packing
    ) -> None:
        for field, member in zip(placed.fields, block.members, strict=True):
            if field.offset is None:
                continue
            allowed = placing.aligned_offset(field, rules, packing.major)
            if allowed != field.offset:
                align = compute_layout(field.type, rules, field.major or packing.major).align
                raise LayoutError(
                    codes.OFFSET_MISALIGNED,
                    f"`{field.name}` asks for byte {field.offset}, "
                    f"but in {rules.name} it is aligned to {align}",
                    self._unit.span(member.qualifiers.layout["offset"].at),
                    help=f"the next offset that it can have is {allowed}",
                )

    def _without_ignored_qualifiers(
        self, field: Field, at: int, rules: Rules, packing: Packing
    ) -> Field:
        """What glslang makes of a member's qualifiers in a block that names no packing."""
        fix = f"write `layout({packing.name})` on the block itself"
        if field.boundary:
            message = f"glslang ignores `align` for `{field.name}`, as its block names no packing"
            self._unit.warn(codes.IGNORED_QUALIFIER, message, at, help=fix)
        offset = field.offset and placing.aligned_offset(field, rules, packing.major)
        if offset != field.offset:
            message = (
                f"`{field.name}` asks for byte {field.offset}, but glslang moves it to {offset}"
            )
            self._unit.warn(codes.IGNORED_QUALIFIER, message, at, help=fix)
        return replace_fields(field, offset=offset, boundary=None)

    def _check_offsets(self, block: BlockDef, layout: Layout, derivation: Derivation) -> None:
        from shaderlayout.rules.offsets import member_faults

        assert isinstance(layout, StructLayout) and isinstance(derivation.type, Struct)
        spans = {member.name: self._unit.span(member.at) for member in block.members}
        if self._unit.dialect.compiler == "driver":
            for member, free, _ in place_members(derivation.type, *derivation[1:]):
                if member.offset < free:
                    message = f"`{member.name}` is at byte {member.offset}, before byte {free}"
                    note = "in OpenGL a member must lie after the one declared before it"
                    raise LayoutError(
                        codes.OFFSET_OVERLAP, message, spans[member.name], notes=(note,)
                    )
        for struct in structs_in(layout):
            for code, member, message in member_faults(struct, derivation.rules):
                if code == codes.OFFSET_OVERLAP:
                    note = "glslang accepts this, but the module that it writes is not valid"
                    span = spans[member.name] if struct is layout else self._unit.span(block.at)
                    self._unit.diagnostics.warn(code, message, span, notes=(note,))


def _kind(block: BlockDef) -> BlockKind:
    layout = block.qualifiers.layout
    if "push_constant" in layout:
        return "push_constant"
    if any("shaderrecord" in name for name in layout):
        return "shader_record"
    if "buffer_reference" in layout:
        return "buffer_reference"
    return "uniform" if block.qualifiers.storage == "uniform" else "storage"


def _access(block: BlockDef, kind: BlockKind) -> Access:
    if kind not in ("storage", "buffer_reference"):
        return "read"
    own = access_of(block.qualifiers)
    of_members = {access_of(member.qualifiers) for member in block.members}
    return of_members.pop() if own == "read_write" and len(of_members) == 1 else own


def _offsets(block: Struct, rules: Rules, major: Major) -> list[list[int]]:
    layout = compute_layout(block, rules, major)
    return [[member.offset for member in struct.members] for struct in structs_in(layout)]
