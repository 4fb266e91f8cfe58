"""Where naga, the compiler of wgpu and Firefox, departs from the specification's layout.

naga obeys `@align` inside a struct: for the member's offset, and for the struct's size. But when
it places that struct in another, it takes the struct's alignment from its members' types alone.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from shaderlayout.diagnostics import Diagnostic, Span, codes, warning
from shaderlayout.rules.engine import Derivation, compute_layout, lay_out_struct
from shaderlayout.rules.rule_sets import WGSL
from shaderlayout.shader.assumptions import Assumption, Choice
from shaderlayout.shader.block import Block
from shaderlayout.shader.declaration import Declaration, NamedStruct
from shaderlayout.types.declared import Array, Struct, Type, ends_in_runtime_array, peel_arrays
from shaderlayout.types.differences import differences
from shaderlayout.types.interning import replace_fields
from shaderlayout.types.layouts import Layout
from shaderlayout.types.numbers import round_up

_NAGA = Choice("--compiler naga", compiler="naga")
_CHOOSE = "give `--compiler naga` for wgpu, or `--compiler tint` for Dawn"
_NOTES = ("naga ignores the `@align` of a struct's members when it places that struct",)


def as_naga(type: Type, known: dict[Type, Type]) -> Type:
    """A type to which the specification's rules give the layout that naga gives this one."""
    if isinstance(type, Array):
        return Array(as_naga(type.element, known), type.length)
    if not isinstance(type, Struct):
        return type
    if type not in known:
        fields = [
            replace_fields(field, type=as_naga(field.type, known), align=None, boundary=field.align)
            for field in type.fields
        ]
        if not ends_in_runtime_array(type):
            members = lay_out_struct(Struct(type.name, fields), WGSL).members
            last, align = members[-1], max(member.align for member in members)
            size = round_up(last.offset + last.size, align) - last.offset
            fields[-1] = replace_fields(fields[-1], size=size)
        known[type] = Struct(type.name, fields)
    return known[type]


def with_naga_layouts(
    blocks: Iterable[Block], structs: Mapping[str, NamedStruct]
) -> tuple[list[Block], dict[str, NamedStruct]]:
    """A module's blocks and structs as naga lays them out."""
    known: dict[Type, Type] = {}

    def block_for_naga(block: Block) -> Block:
        derivation = Derivation(as_naga(block.declared, known), WGSL)
        return replace(block, derivation=derivation, known_layout=compute_layout(*derivation))

    def struct_for_naga(struct: NamedStruct) -> NamedStruct:
        type = as_naga(struct.type, known)
        assert isinstance(type, Struct)
        return struct._replace(type=type)

    return (
        [block_for_naga(each) for each in blocks],
        {name: struct_for_naga(each) for name, each in structs.items()},
    )


def departures(blocks: Iterable[Block], structs: Mapping[str, NamedStruct]) -> list[Diagnostic]:
    """A warning for each block that naga lays out differently, or else for each such struct."""
    known: dict[Type, Type] = {}
    of_blocks = [_departure(each.name, each.declared, each.declaration, known) for each in blocks]
    of_structs = (
        _departure(name, each.type, each.declaration, known) for name, each in structs.items()
    )
    return list(filter(None, of_blocks if any(of_blocks) else of_structs))


def assuming_tint(departure: Diagnostic) -> Assumption:
    """The assumption of the specification's layout, with naga's as the alternative."""
    return Assumption(replace(departure, help=f"{_CHOOSE}; {departure.help}"), (_NAGA,))


def _departure(
    name: str, type: Type, declaration: Declaration, known: dict[Type, Type]
) -> Diagnostic | None:
    ours, theirs = compute_layout(type, WGSL), compute_layout(as_naga(type, known), WGSL)
    found = _difference(name, ours, theirs, declaration)
    if found is None and ours.size != theirs.size:
        found = f"`{name}` has size {ours.size}", theirs.size, declaration.span
    if found is None:
        return None
    fact, number, span = found
    message = f"{fact} by the specification, but naga (wgpu, Firefox) makes that {number}"
    fixes = dict.fromkeys(_missing_alignments(type, known, set()))
    fix = f"both agree if you give {' and '.join(fixes)}"
    return warning(codes.COMPILERS_DIFFER, message, span, notes=_NOTES, help=fix)


def _difference(
    name: str, ours: Layout, theirs: Layout, declaration: Declaration
) -> tuple[str, int, Span | None] | None:
    """The first offset or stride that differs: ours in words, naga's, and the place."""
    for found in differences(ours, theirs, name):
        if found.kind in ("offset", "stride"):
            for position in found.positions:
                declaration = declaration.members[position]
            return f"`{found.path}` has {found.kind} {found.first}", found.second, declaration.span
    return None


def _missing_alignments(type: Type, known: dict[Type, Type], seen: set[Type]) -> Iterator[str]:
    """The members that must repeat the alignment of their type, for naga to honour it."""
    struct, _ = peel_arrays(type)
    if isinstance(struct, Struct) and struct not in seen:
        seen.add(struct)
        for field in struct.fields:
            yield from _missing_alignments(field.type, known, seen)
            align = compute_layout(field.type, WGSL).align
            if (
                field.align is None
                and compute_layout(as_naga(field.type, known), WGSL).align < align
            ):
                yield f"`{struct.name}.{field.name}` the attribute `@align({align})`"
