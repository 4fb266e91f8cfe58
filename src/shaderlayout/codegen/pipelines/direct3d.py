"""Direct3D 12, in C and C++: a root signature of version 1.0, and the input layout.

Root constants come first, then root descriptors, then a table for each visibility and space.
Samplers have tables of their own, as Direct3D demands, and so has each unbounded array, which can
only end a table.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple, cast

from shaderlayout.codegen.names import disambiguate
from shaderlayout.codegen.pipelines.c_tables import Tables, braced, string_literal
from shaderlayout.codegen.pipelines.records import Descriptor, PipelineCode, StageCode
from shaderlayout.codegen.plan.document import Document
from shaderlayout.diagnostics import UsageError, codes
from shaderlayout.shader.entry_point import split_semantic
from shaderlayout.shader.root_signature import RANGE_TYPES, VISIBILITIES, Letter, RegisterRange
from shaderlayout.shader.stages import Stage

_MOST_WORDS = 64
_WORDS_OF_ROOT_DESCRIPTOR = 2
_HEAP_FLAGS = {
    "ResourceDescriptorHeap": "CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED",
    "SamplerDescriptorHeap": "SAMPLER_HEAP_DIRECTLY_INDEXED",
}


class _Range(NamedTuple):
    """Registers that one stage sees, or all stages if `visibility` is `None`."""

    registers: RegisterRange
    visibility: Stage | None
    is_root_constants: bool
    is_root_descriptor: bool

    @property
    def in_table(self) -> bool:
        return not (self.is_root_constants or self.is_root_descriptor)

    def overlaps(self, other: "_Range") -> bool:
        a, b, stages = self.registers, other.registers, {self.visibility, other.visibility}
        is_seen_together = None in stages or len(stages) == 1
        is_alike = (a.letter, a.space) == (b.letter, b.space)
        return is_seen_together and is_alike and a.first < b.end and b.first < a.end


_Owners = dict[_Range, list[Descriptor]]


def write(pipeline: PipelineCode, document: Document, target: str) -> list[list[str]]:
    tables = Tables(pipeline, document, target)
    tables.entry_points()
    tables.next_section()
    if pipeline.has_root_signature:
        tables.add("// The shader states its root signature: create it from the shader's bytecode.")
    else:
        _root_signature(tables)
    for stage in pipeline.vertex_stages:
        tables.next_section()
        _input_layout(tables, stage)
    return tables.sections


def _range(descriptor: Descriptor, stages: Sequence[Stage]) -> _Range:
    registers = RegisterRange(
        letter=cast(Letter, descriptor.register),
        first=descriptor.binding,
        space=descriptor.set,
        count=descriptor.count,
    )
    visibility = stages[0] if len(stages) == 1 and stages[0] in VISIBILITIES else None
    return _Range(registers, visibility, descriptor.is_root_constants, descriptor.is_dynamic)


def _ranges(descriptors: Sequence[Descriptor]) -> _Owners:
    """The ranges, with the bindings that each serves.

    A binding of several stages is visible to all, unless another stage has something else at its
    register. It then has a range for each of its stages.
    """
    whole = [_range(each, each.stages) for each in descriptors]
    owners: _Owners = defaultdict(list)
    for descriptor, own in zip(descriptors, whole, strict=True):
        is_contested = any(own is not other and own.overlaps(other) for other in whole)
        for stages in zip(descriptor.stages) if is_contested else [descriptor.stages]:
            owners[_range(descriptor, stages)].append(descriptor)
    for first, second in combinations(owners, 2):
        if first.overlaps(second):
            problem = f"overlaps the registers of {owners[first][0].subject}"
            hint = "move one; or, if they are in different pipelines, name each with `--pipeline`"
            raise owners[second][0].refusal(problem, hint)
    return owners


def _parameters(owners: _Owners) -> list[list[_Range]]:
    """The ranges of each root parameter."""
    tables = defaultdict(list)
    for each in filter(lambda each: each.in_table, owners):
        registers = each.registers
        unbounded = registers if registers.count is None else None
        tables[each.visibility, registers.space, registers.letter == "s", unbounded].append(each)
    constants = ([each] for each in owners if each.is_root_constants)
    descriptors = ([each] for each in owners if each.is_root_descriptor)
    return [*constants, *descriptors, *tables.values()]


def _root_signature(tables: Tables) -> None:
    owners = _ranges(tables.pipeline.descriptors)
    parameters = _parameters(owners)
    rows, words = [], 0
    for index, ranges in enumerate(parameters):
        first, registers = ranges[0], ranges[0].registers
        place = registers.first, registers.space
        if first.is_root_constants:
            cost = max((each.size or 0) + 3 for each in owners[first]) // 4
            type, member, value = "32BIT_CONSTANTS", "Constants", braced(*place, cost)
        elif first.is_root_descriptor:
            cost = _WORDS_OF_ROOT_DESCRIPTOR
            type, member, value = RANGE_TYPES[registers.letter], "Descriptor", braced(*place)
        else:
            table = [(_table_range(each, at), _names(owners[each])) for each, at in _placed(ranges)]
            cost, type, member = 1, "DESCRIPTOR_TABLE", "DescriptorTable"
            value = braced(*tables.array("D3D12_DESCRIPTOR_RANGE", f"table_{index}_ranges", table))
        if (words := words + cost) > _MOST_WORDS:
            problem = f"does not fit in a root signature, which has {_MOST_WORDS} 32-bit words"
            raise owners[first][0].refusal(problem)
        comment = "" if first.in_table else _names(owners[first])
        rows.append((_parameter(tables, type, member, value, first.visibility), comment))
    is_constant = not tables.is_cpp or all(ranges[0].in_table for ranges in parameters)
    array = tables.array("D3D12_ROOT_PARAMETER", "root_parameters", rows, is_constant=is_constant)
    flags = _flags(tables.pipeline.stages)
    tables.record("D3D12_ROOT_SIGNATURE_DESC", "root_signature", *array, 0, tables.null, flags)
    tables.next_section()
    _indices(tables, parameters, owners)


def _flags(stages: Sequence[StageCode]) -> str:
    names = sorted({_HEAP_FLAGS[heap] for stage in stages for heap in stage.heaps})
    if any(stage.buffers for stage in stages):
        names.append("ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT")
    flags = [f"D3D12_ROOT_SIGNATURE_FLAG_{name}" for name in names or ["NONE"]]
    if len(flags) == 1:
        return flags[0]
    # Not every SDK's `|` for these flags is `constexpr`.
    return f"(D3D12_ROOT_SIGNATURE_FLAGS)({' | '.join(f'(int){each}' for each in flags)})"


def _placed(ranges: Sequence[_Range]) -> Iterator[tuple[_Range, int]]:
    """Each range of a table, with the offset of its first descriptor."""
    offset = 0
    for each in ranges:
        yield each, offset
        offset += each.registers.count or 0


def _names(descriptors: Sequence[Descriptor]) -> str:
    return ", ".join(dict.fromkeys(each.name for each in descriptors))


def _table_range(range: _Range, offset: int) -> str:
    registers = range.registers
    type = f"D3D12_DESCRIPTOR_RANGE_TYPE_{RANGE_TYPES[registers.letter].upper()}"
    count = "UINT32_MAX" if registers.count is None else registers.count
    return braced(type, count, registers.first, registers.space, offset)


def _parameter(tables: Tables, type: str, member: str, value: str, stage: Stage | None) -> str:
    """A `D3D12_ROOT_PARAMETER`. C++17 can initialize only the first member of its union."""
    type = f"D3D12_ROOT_PARAMETER_TYPE_{type}"
    visibility = f"D3D12_SHADER_VISIBILITY_{VISIBILITIES[stage] if stage else 'ALL'}"
    if member == "DescriptorTable":
        return braced(type, braced(value), visibility)
    if not tables.is_cpp:
        return braced(type, braced(f".{member} = {value}"), visibility)
    declaration = f"D3D12_ROOT_PARAMETER p{braced(type, '{}', visibility)};"
    return f"[] {{ {declaration} p.{member} = {value}; return p; }}()"


def _indices(tables: Tables, parameters: Sequence[Sequence[_Range]], owners: _Owners) -> None:
    """Constants for where each binding is set: its root parameter, and its place in a table."""
    wanted = {
        (each, descriptor.name, index, offset): descriptor.name
        for index, ranges in enumerate(parameters)
        for each, offset in _placed(ranges)
        for descriptor in owners[each]
    }
    names = disambiguate(wanted, lambda key: [key[0].visibility or ""])
    for (each, _, index, offset), name in names.items():
        tables.number(f"{name}_parameter", index)
        if each.in_table:
            tables.number(f"{name}_table_offset", offset)


def _input_layout(tables: Tables, stage: StageCode) -> None:
    rows = []
    for number, placed, slot, offset in tables.attributes(stage):
        if not placed.format.dxgi:
            message = f"`{placed.name}` needs the format {placed.format.name}, which DXGI lacks"
            raise UsageError(codes.UNSUPPORTED_VERTEX_INPUT, message, slot.span)
        semantic, index = split_semantic(slot.semantic or "")
        steps = "INSTANCE_DATA, 1" if stage.buffers[number].per_instance else "VERTEX_DATA, 0"
        rate = f"D3D12_INPUT_CLASSIFICATION_PER_{steps}"
        format = placed.format.dxgi
        rows.append((braced(string_literal(semantic), index, format, number, offset, rate), ""))
    count, address = tables.array("D3D12_INPUT_ELEMENT_DESC", f"{stage.label}_elements", rows)
    tables.record("D3D12_INPUT_LAYOUT_DESC", f"{stage.label}_input", address, count)
