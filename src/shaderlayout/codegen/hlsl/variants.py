"""The names of a file's structs, and the suffixes that tell one struct's layouts apart."""

from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from shaderlayout.codegen.names import disambiguate, layout_traits
from shaderlayout.types.declared import Major, Matrix, Struct, peel_arrays
from shaderlayout.types.layouts import ArrayLayout, Layout, StructLayout, array_levels
from shaderlayout.types.numbers import ROW, round_up
from shaderlayout.types.walk import declared_structs_in, matrix_orders, placement_key, structs_in

Suffixes = dict[tuple[StructLayout, int], str]


class BlockOrigin(NamedTuple):
    """A block's layout, and the words that can tell its structs from their namesakes."""

    layout: Layout
    block: str
    rules: str | None
    file: str = ""
    matrix_index: Major = "column"


def plain_key(struct: Struct, matrix_index: Major) -> Hashable:
    """A key for a struct's plain form. With matrices, that depends on what `m[i]` selects."""
    fields = (field for inner in declared_structs_in(struct) for field in inner.fields)
    has_matrix = any(isinstance(peel_arrays(field.type)[0], Matrix) for field in fields)
    return struct, matrix_index if has_matrix else None


def plain_names(origins: Iterable[BlockOrigin]) -> dict[Hashable, str]:
    """The name that each struct's plain form wants, by `plain_key`."""
    wanted: dict[Hashable, str] = {}
    traits: dict[Hashable, list[str]] = {}
    for origin in origins:
        for struct in structs_in(origin.layout):
            key = plain_key(struct.bare, origin.matrix_index)
            wanted[key] = struct.name or "Unnamed"
            traits.setdefault(key, [origin.file, origin.block])
    return disambiguate(wanted, traits.__getitem__)


def suffixes(origins: Iterable[BlockOrigin], *, in_cbuffer: bool = False) -> Suffixes:
    """A suffix for each layout of a struct that has several, by layout and `padded_stride`.

    Only a struct in a cbuffer is padded to its stride. For any other, that part of the key is 0.
    """
    uses: dict[Struct, dict[tuple[StructLayout, int], BlockOrigin]] = {}
    for origin in origins:
        for struct, stride in _struct_uses(origin.layout):
            use = struct, padded_stride(struct, stride) if in_cbuffer else 0
            uses.setdefault(struct.bare, {}).setdefault(use, origin)
    found: Suffixes = {}
    for layouts in uses.values():
        if len(layouts) == 1:
            continue
        variants = {use: (placement_key(use[0], "column"), use[1]) for use in layouts}
        traits: dict[Hashable, list[str]] = {}
        for (struct, stride), origin in layouts.items():
            own = layout_traits(origin.rules, matrix_orders(struct), stride or struct.extent)
            traits.setdefault(variants[struct, stride], [*own, origin.file, origin.block])
        names = disambiguate(dict.fromkeys(traits, ""), traits.__getitem__)
        found |= {use: names[variant] for use, variant in variants.items()}
    return found


def repeat_stride(array: ArrayLayout) -> int:
    """An array's stride, or 0 if it has one element, whose stride places nothing."""
    return 0 if array.length == 1 else array.stride


def padded_stride(element: Layout, stride: int) -> int:
    """An array's stride if its elements need padding to have it in a cbuffer, and otherwise 0."""
    return stride if stride > round_up(element.extent, ROW) else 0


def _struct_uses(layout: Layout) -> Iterator[tuple[StructLayout, int]]:
    for inner in (layout, *(m.layout for struct in structs_in(layout) for m in struct.members)):
        levels, element = array_levels(inner)
        if isinstance(element, StructLayout):
            yield element, repeat_stride(levels[-1]) if levels else 0
