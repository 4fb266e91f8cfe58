"""Telling blocks and structs which macros they depend on, in a language with C's preprocessor."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from shaderlayout.shader.block import Block
from shaderlayout.shader.declaration import NamedStruct
from shaderlayout.types.declared import Matrix, Type, peel_arrays
from shaderlayout.types.walk import declared_structs_in

if TYPE_CHECKING:
    from shaderlayout.syntax.macro_trace import Dependencies


def block_with_macros(
    block: Block, dependencies: Dependencies, positions: Iterable[int], *, has_default_packing: bool
) -> Block:
    """The block with its `depends_on`. `positions` are those of the names that declare it."""
    obeys_defaults = has_default_packing or _holds_matrix(block.declared)
    if not (macros := dependencies.of(positions, obeys_defaults=obeys_defaults)):
        return block
    return replace(block, declaration=block.declaration._replace(depends_on=macros))


def struct_with_macros(struct: NamedStruct, dependencies: Dependencies, at: int) -> NamedStruct:
    if not (macros := dependencies.of([at], obeys_defaults=_holds_matrix(struct.type))):
        return struct
    return struct._replace(declaration=struct.declaration._replace(depends_on=macros))


@lru_cache(maxsize=256)
def _holds_matrix(type: Type) -> bool:
    members = (field.type for struct in declared_structs_in(type) for field in struct.fields)
    return any(isinstance(peel_arrays(each)[0], Matrix) for each in (type, *members))
