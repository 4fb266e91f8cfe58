"""Comparing a block with itself under the other readings of its shader."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING

from shaderlayout.diagnostics import Error
from shaderlayout.shader.readings import Reading, agreed, attach_alternatives
from shaderlayout.types.differences import differences
from shaderlayout.types.walk import placement_key

if TYPE_CHECKING:
    from shaderlayout.shader.block import Block


def storage_key(block: Block) -> Hashable:
    """A key that two blocks share exactly if the same values make the same bytes in both."""
    layout = block.layout
    return layout.bare, placement_key(layout, "column"), block.size, block.pointer_stride


def binding_key(block: Block) -> Hashable:
    """A key for where a block is bound. OpenGL has no sets, which is the same as set 0 alone."""
    binding = None if block.is_binding_assumed else block.binding
    return block.kind, block.set or 0, binding, block.dimensions


def block_with_alternatives(
    block: Block, versions: Iterable[tuple[Reading, Block | Error]]
) -> Block:
    """The block, with `alternatives` for those readings of its shader that change it."""

    def key(each: Block) -> Hashable:
        stored = each.known_layout and storage_key(each)
        return each.api, each.declared, each.major, binding_key(each), stored

    return attach_alternatives(block, versions, key)


def require_settled(block: Block) -> None:
    """Raise an `Error` unless the block's bytes are the same under each open reading."""

    def laid_out(reading: Reading) -> Block:
        version = reading.of(block)
        _ = version.layout
        return version

    agreed(
        laid_out,
        key=storage_key,
        subject=f"the layout of `{block.name}`",
        contrast=block_difference,
    )


def block_difference(first: Block, other: Block) -> str:
    """How the second block differs from the first, as a clause."""
    for found in differences(first.layout, other.layout, other.name):
        if found.kind == "absent":
            return f"there is no `{found.path}`"
        if found.kind == "spacing":
            return f"`{found.path}` is stored differently"
        if found.kind != "element_size":
            return f"`{found.path}` has {found.kind} {found.second}, not {found.first}"
    if first.size != other.size:
        return f"`{other.name}` has size {other.size}, not {first.size}"
    if binding_key(first) != binding_key(other):
        return f"`{other.name}` has another binding"
    return f"`{other.name}` is declared differently"
