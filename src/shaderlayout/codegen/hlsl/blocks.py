"""The declaration of each block that `generate` writes, and the functions for its members."""

from collections.abc import Iterator
from math import prod
from typing import NamedTuple

from shaderlayout.codegen.hlsl.accessors import Accessors, AccessPath, ByteBuffer
from shaderlayout.codegen.hlsl.cbuffers import CbufferTypes
from shaderlayout.codegen.hlsl.module import braced
from shaderlayout.codegen.hlsl.registers import RegisterAssignment
from shaderlayout.codegen.hlsl.split_members import (
    LoadFunctionWriter,
    PieceText,
    SplitMembers,
    Unsplit,
)
from shaderlayout.codegen.hlsl.storage import Storage, block_members, define_word_struct
from shaderlayout.codegen.hlsl.variants import repeat_stride
from shaderlayout.codegen.inputs import BlockUse
from shaderlayout.codegen.plan.members import describe_type
from shaderlayout.codegen.text import comment_lines
from shaderlayout.shader.block import Block
from shaderlayout.types.interning import replace_fields
from shaderlayout.types.layouts import (
    ArrayLayout,
    Layout,
    Member,
    StructLayout,
    array_levels,
    is_runtime_array,
)
from shaderlayout.types.spelling import subscripts
from shaderlayout.types.walk import data_members

_RAW_TYPES = {"t": "ByteAddressBuffer", "u": "RWByteAddressBuffer"}
_LONGEST_VALUE = 65536  # The elements of an array that is loaded whole; FXC allows no more.
_WORDS_NOTE = (
    "// A cbuffer cannot declare this layout, so it holds words, and functions read them.\n"
)
LOCALS = ("i", "result")  # The variables of the load functions, which would hide a global.


def register_letter(block: Block, storage: Storage) -> str:
    if storage.kind == "bytes":
        return "u" if block.kind == "storage" and block.access != "read" else "t"
    return "t" if block.register == "t" and storage.kind == "cbuffer" else "b"


class BlockPlan(NamedTuple):
    """A block, the name of its variable, how HLSL holds it, and where."""

    use: BlockUse
    name: str
    storage: Storage
    register: RegisterAssignment

    @property
    def annotation(self) -> str:
        given = self.register.given
        if self.use.block.binding is not None:
            return f" : register({given})"
        return f" : register(space{given.space})" if given.space else ""

    @property
    def declared(self) -> StructLayout:
        """The struct that its cbuffer declares, under a name that the variable does not have."""
        kind, struct, members, _ = self.storage
        assert struct and members
        layout, name = self.use.block.layout, self.use.name
        if not isinstance(layout, StructLayout):
            return replace_fields(struct, name=f"{name}Block")
        if members.is_split:
            return replace_fields(struct, name=f"{layout.name or name}_pieces")
        is_taken = kind == "struct" and layout.name == name
        return replace_fields(struct, name=f"{name}Block") if is_taken else struct


class BlockWriter:
    """Writes blocks whose languages agree on what `m[i]` selects."""

    def __init__(self, cbuffers: CbufferTypes, accessors: Accessors) -> None:
        self._types = cbuffers.types
        self._module = cbuffers.types.module
        self._cbuffers = cbuffers
        self._accessors = accessors

    def block(self, plan: BlockPlan) -> list[str]:
        """The paragraphs that declare a block and give access to its members."""
        block, name = plan.use.block, plan.name
        if block.kind == "struct":  # Asking for these calls defines the type and its functions.
            self._accessors.load(ByteBuffer("bytes"), block.layout, "address")
            self._accessors.load(ByteBuffer("bytes", _RAW_TYPES["t"]), block.layout, "address")
            self._accessors.store(ByteBuffer("bytes"), block.layout, "address", "value")
            return []
        if block.kind == "buffer_reference":
            path = AccessPath(name, ("RWByteAddressBuffer bytes", "uint address"), ("address",))
            return [self._member_functions(block, ByteBuffer("bytes"), path)]
        if members := plan.storage.members:
            declare = self._constant_buffer if plan.storage.kind == "struct" else self._cbuffer
            return declare(plan, members)
        if plan.storage.kind == "words":
            type = define_word_struct(self._module, name, block.size)
            declaration = _WORDS_NOTE + _variable(f"ConstantBuffer<{type}>", plan)
        else:
            type = _RAW_TYPES[plan.register.given.letter]
            declaration = _variable(type, plan)
        return [declaration, self._accessor_functions(plan, name, type)]

    def view(self, plan: BlockPlan, variable: str) -> list[str]:
        """Functions over another block's buffer, as DXC refuses two buffers in one register."""
        functions = self._accessor_functions(plan, variable, _RAW_TYPES[plan.register.given.letter])
        return [f"// {plan.name} is another view of {variable}.\n{functions}"]

    def _cbuffer(self, plan: BlockPlan, pieces: SplitMembers) -> list[str]:
        block, name = plan.use.block, plan.name
        members, names = pieces.declared, self._module.names
        for member in members:  # Types take their names first.
            self._cbuffers.form(member.layout)
        wanted = [member.name for member in members]
        if not isinstance(block.layout, StructLayout) or any(key in names for key in wanted):
            wanted = [f"{block.instance or name}_{key}" for key in wanted]
        own = names.claim_all(wanted, LOCALS if pieces.is_split else ())
        keyword = "tbuffer" if plan.register.given.letter == "t" else "cbuffer"
        lines = self._cbuffers.cbuffer_members(list(zip(own, members, strict=True)))
        text = braced(f"{keyword} {name}{plan.annotation}", lines, ";")
        return self._with_loads(text, block, pieces, AccessPath(f"load_{name}"), own.__getitem__)

    def _constant_buffer(self, plan: BlockPlan, pieces: SplitMembers) -> list[str]:
        block, name, struct = plan.use.block, plan.name, plan.declared
        text = _variable(f"ConstantBuffer<{self._cbuffers.form(struct).element}>", plan)
        path, value = AccessPath(f"load_{name}"), name
        if block.dimensions:
            path, value = path._replace(parameters=("uint element",)), f"{name}[element]"
        if not pieces.is_split:
            return ["\n".join([text, *self._plain_load(path, value, struct)])]
        own = self._types.member_names(struct.bare)
        return self._with_loads(text, block, pieces, path, lambda piece: f"{value}.{own[piece]}")

    def _with_loads(
        self, text: str, block: Block, pieces: SplitMembers, root: AccessPath, owner: PieceText
    ) -> list[str]:
        """A declaration, then a function for each member that is padded or in pieces."""
        loads, notes = LoadFunctionWriter(self._cbuffers, self._accessors), []
        for (key, member), split in zip(block_members(block.layout), pieces.split, strict=True):
            path, layout = root.member(key), member.layout
            if isinstance(split, Unsplit):
                for line in self._plain_load(path, owner(split.piece), layout):
                    loads.add(line)
            else:
                call = loads.load(split, layout, path, owner)
                source = f"{describe_type(layout, block.language)} {key}"
                notes += comment_lines(f"{source} is in pieces, which {call} joins.")
        return ["\n".join(lines) for lines in ([*notes, text], loads.lines) if lines]

    def _plain_load(self, path: AccessPath, value: str, layout: Layout) -> Iterator[str]:
        """A function that reads a padded struct of a cbuffer as a plain one, if it needs one."""
        stride = 0
        while isinstance(layout, ArrayLayout):
            path = path.element(layout.stride)
            value += f"[{path.arguments[-1]}]"
            stride = repeat_stride(layout)
            layout = layout.element
        if (plain := self._cbuffers.to_plain(layout, value, stride)) != value:
            self._cbuffers.to_padded(layout, value, stride)  # Defines the way back as well.
            name = self._module.names.claim(path.name)
            yield path.getter(self._types.name(layout.bare), name, plain)

    def _accessor_functions(self, plan: BlockPlan, variable: str, type: str) -> str:
        block, path = plan.use.block, AccessPath(plan.name)
        if block.dimensions:
            variable, path = f"{variable}[element]", AccessPath(plan.name, ("uint element",))
        return self._member_functions(block, ByteBuffer(variable, type), path)

    def _member_functions(self, block: Block, buffer: ByteBuffer, root: AccessPath) -> str:
        """Load and store functions for each member at every depth, and each array level."""
        if isinstance(block.layout, StructLayout):
            return "\n".join(self._struct_functions(buffer, block.layout, root))
        return "\n".join(self._functions(buffer, Member("", block.layout, 0), root))

    def _struct_functions(
        self, buffer: ByteBuffer, struct: StructLayout, path: AccessPath
    ) -> Iterator[str]:
        for name, member in data_members(struct):
            yield from self._functions(buffer, member, path.member(name, member.offset))

    def _functions(self, buffer: ByteBuffer, member: Member, path: AccessPath) -> Iterator[str]:
        """The functions for one member. An array shares their names with its elements."""
        claim, layout = self._module.names.claim, member.layout
        load = claim(f"load_{path.name}")
        store = claim(f"store_{path.name}") if buffer.type == _RAW_TYPES["u"] else None
        is_whole_buffer = "address" not in path.terms  # A buffer reference has no known end.
        if isinstance(layout, ArrayLayout) and layout.length is None and is_whole_buffer:
            length = self._accessors.length(buffer, path.offset, layout.stride)
            yield path.getter("uint", claim(f"length_{path.name}"), length)
        while True:
            if _is_value(layout):
                value = self._accessors.load_member(buffer, member, path.address)
                yield path.getter(self._types.name(layout.bare), load, value)
                if store:
                    call = self._accessors.store_member(buffer, member, path.address, "value")
                    parameters = [*path.parameters, self._types.declare(layout.bare, "value")]
                    yield f"void {store}({', '.join(parameters)}) {{ {call}; }}"
            if not isinstance(layout, ArrayLayout):
                break
            path, layout = path.element(layout.stride), layout.element
            member = Member("", layout, 0)
        if isinstance(layout, StructLayout):
            yield from self._struct_functions(buffer, layout, path)


def _variable(type: str, plan: BlockPlan) -> str:
    """A block's variable. An array of blocks has one dimension, and keeps its Vulkan binding."""
    block = plan.use.block
    lengths = subscripts((block.count,)) if block.dimensions else ""
    declaration = f"{type} {plan.name}{lengths}{plan.annotation};"
    if not block.dimensions or plan.register.given == plan.register.wanted:
        return declaration
    binding = f"[[vk::binding({block.binding}, {block.set or 0})]]"
    return f"#ifdef __spirv__\n{binding}\n#endif\n{declaration}"


def _is_value(layout: Layout) -> bool:
    """Whether a member can be loaded and stored whole."""
    levels, _ = array_levels(layout)
    count = prod(level.length or 0 for level in levels)
    return not is_runtime_array(layout) and count <= _LONGEST_VALUE
