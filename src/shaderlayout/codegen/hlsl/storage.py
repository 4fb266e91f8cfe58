"""The choice of the HLSL object that holds a uniform block."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, NamedTuple

from shaderlayout.codegen.hlsl.cbuffers import CbufferTypes
from shaderlayout.codegen.hlsl.module import Module, braced
from shaderlayout.codegen.hlsl.types import TypeNames
from shaderlayout.diagnostics import LayoutError
from shaderlayout.types.declared import F64, Major
from shaderlayout.types.layouts import Layout, Member, StructLayout, component_of, runtime_array
from shaderlayout.types.walk import data_members, leaves_in

if TYPE_CHECKING:
    from shaderlayout.codegen.hlsl.split_members import SplitMembers


class Storage(NamedTuple):
    """How a block is held: as a `cbuffer`'s members, a `struct` in one, raw `words`, or `bytes`.

    The first two kinds declare `struct`, which `members` derives from the block's own members if
    splitting was allowed. For the other two, `reason` says why no cbuffer would do.
    """

    kind: Literal["cbuffer", "struct", "words", "bytes"]
    struct: StructLayout | None = None
    members: SplitMembers | None = None
    reason: str = ""


def choose_storage(
    layout: Layout, *, allow_split: bool, needs_struct: bool, matrix_index: Major = "column"
) -> Storage:
    """The plainest storage that has a uniform block's layout.

    With `allow_split`, a member that no cbuffer can declare whole is declared in pieces.
    `needs_struct` rules out a plain `cbuffer`, as an array of blocks does.
    """
    # A scratch module, so that a failed attempt leaves no unused struct in the file.
    trial = CbufferTypes(TypeNames(Module(), matrix_index))
    members = None
    if allow_split:
        from shaderlayout.codegen.hlsl.split_members import SplitMembers

        members = SplitMembers(block_members(layout), trial)
    declared = members.declared if members else [member for _, member in block_members(layout)]
    if isinstance(layout, StructLayout) and not (members and members.is_split):
        struct = layout
    else:
        struct = StructLayout("", declared, checked=False)
    try:
        if needs_struct or any(member.bits for member in declared):
            trial.form(struct)
            return Storage("struct", struct, members)
        trial.cbuffer_members([(member.name, member) for member in declared])
        return Storage("cbuffer", struct, members)
    except LayoutError as error:
        numbers = map(component_of, leaves_in(layout))
        fits_words = all(each.size in (0, 4) or each.bare is F64 for each in numbers)
        needs_bytes = runtime_array(layout) or not fits_words
        return Storage("bytes" if needs_bytes else "words", reason=error.diagnostic.message)


def block_members(layout: Layout) -> list[tuple[str, Member]]:
    """A block's members with their names. A block that is not a struct has one, `value`."""
    if isinstance(layout, StructLayout):
        return data_members(layout)
    return [("value", Member("value", layout, 0))]


def define_word_struct(module: Module, block_name: str, size: int) -> str:
    """The name of the struct for a block whose storage is `words`."""
    from shaderlayout.codegen.hlsl.words import WORDS_SUFFIX, word_struct_members

    return module.define(
        ("words", block_name, size),
        block_name + WORDS_SUFFIX,
        lambda name: braced(f"struct {name}", word_struct_members(size), ";"),
    )
