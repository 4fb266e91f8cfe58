"""A clear name for each record: its struct's, with whatever tells it from that struct's others."""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping, Sequence

from shaderlayout.types.declared import Pointer, Type
from shaderlayout.types.spelling import spell
from shaderlayout.writers.generate.inputs import Use
from shaderlayout.writers.generate.names import identifier, pascal
from shaderlayout.writers.generate.shapes import Leaf, Record, Run, Shape, records_in


def struct_names(uses: Mapping[Record, Use], blocks: Container[Record]) -> dict[Record, str]:
    """The names that the structs want, in the order in which they may have them.

    `uses` has the first use of each. A block keeps its name even if a struct in another has it.
    """
    namesakes: dict[str, list[Record]] = {}
    for record in uses:
        if record.role == "struct":
            namesakes.setdefault(identifier(record.name or "Unnamed"), []).append(record)
    wanted: dict[Record, str] = {}
    for name, records in namesakes.items():
        if len(records) == 1:
            wanted[records[0]] = name
            continue
        wanted |= _told_apart(name, dict(_traits(records, uses)))
        if len(roots := [record for record in records if record in blocks]) == 1:
            wanted[roots[0]] = name
    order = sorted(wanted, key=lambda each: (wanted[each] != each.name, each not in blocks))
    return {record: wanted[record] for record in order}


def _traits(
    records: Sequence[Record], uses: Mapping[Record, Use]
) -> Iterator[tuple[Record, list[str]]]:
    """The file that first declared it so, its rules, its majorness, its size and its alignment."""
    files: dict[Type | None, str] = {}
    for record in records:
        use = uses[record]
        majors = {field.major for inner in records_in([record]) for field in inner.fields}
        yield (
            record,
            [
                files.setdefault(record.declared, use.stem),
                identifier(use.block.rules or "stated"),
                "row_major" if "row" in majors else "",
                f"size{record.size}",
                f"align{record.align}",
            ],
        )


def _told_apart(name: str, traits: Mapping[Record, list[str]]) -> dict[Record, str]:
    """Each name gains only the traits in which its record differs from the others."""
    if len(traits) == 1 or not any(traits.values()):
        return dict.fromkeys(traits, name)
    groups: dict[str, dict[Record, list[str]]] = {}
    for record, (first, *rest) in traits.items():
        groups.setdefault(first, {})[record] = rest
    found: dict[Record, str] = {}
    for trait, group in groups.items():
        is_telling = trait and len(groups) > 1
        found |= _told_apart(f"{name.rstrip('_')}_{trait}" if is_telling else name, group)
    return found


def _spelled(type: Type) -> str:
    return pascal(spell(type, "glsl").removesuffix("_t"))


def label(shape: Shape, structs: Mapping[Record, str]) -> str:
    """`PaddedVec3`, `TrimmedFloatArray4`: a name that says what a shape holds."""
    if isinstance(shape, Leaf):
        return "Pointer" if isinstance(shape.type, Pointer) else _spelled(shape.type)
    if isinstance(shape, Run):
        return f"{label(shape.element, structs)}Array{shape.length}"
    if shape.role == "struct":
        return pascal(structs[shape])
    first, last = shape.fields[0], shape.fields[-1]
    if shape.role == "padded":
        count = f"x{len(shape.fields)}" if first is not last else ""
        size = f"To{shape.size}" if shape.size != 16 else ""
        return f"Padded{label(first.shape, structs)}{count}{size}"
    assert isinstance(first.shape, Run)
    return f"Trimmed{label(last.shape, structs)}Array{(first.shape.length or 0) + 1}"
