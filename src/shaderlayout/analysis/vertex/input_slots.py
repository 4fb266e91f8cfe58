"""Whether each attribute is read from the right buffer: Direct3D's input slot, Vulkan's binding.

A table names a slot, and the program binds a buffer to it elsewhere. So a wrong slot shows in two
ways: no buffer is given for it, or an attribute has left its member unread in the host's type.
"""

from collections.abc import Iterator

from shaderlayout.analysis.vertex.fields import Field
from shaderlayout.analysis.vertex.findings import Findings
from shaderlayout.analysis.vertex.pair import VertexPair
from shaderlayout.analysis.vertex.pairing import Input, match_by_name
from shaderlayout.analysis.vertex.tables import key_of
from shaderlayout.diagnostics import codes
from shaderlayout.shader.attribute_tables import AttributeTable, TableEntry


def check_input_slots(pair: VertexPair, table: AttributeTable, findings: Findings) -> None:
    if empty := _slot_with_no_buffer(table):
        message = f"the table reads from {_slot_words(empty)}, and {_no_buffer_words(empty)}"
        place = empty.entries[0].span if empty.entries else empty.span
        # Vulkan's pipeline lists its buffers. In Direct3D, other code may bind one.
        is_proved = table.api == "vulkan"
        findings.add(
            codes.INPUT_SLOT_MISMATCH, message, None, None, in_table=place, is_proved=is_proved
        )
        return
    for sibling, entry, input, field in _read_elsewhere(pair, table):
        is_at_member = any(entry.offset == row[0].offset for row in field.rows)
        steps_alike = entry.per_instance == table.entries[0].per_instance
        if is_at_member and steps_alike and sibling.stride == pair.host.size:
            continue  # A buffer of the type is bound to both slots.
        is_out_of_place = is_at_member and _follows_a_gap(entry, sibling)
        is_proved = (
            (sibling.has_buffer is False and not entry.per_instance)
            or _clashes(entry, sibling)
            or (is_at_member and sibling.is_own and sibling.stride is not None)
            or (is_out_of_place and not sibling.has_buffer)
        )
        if not (is_proved or is_out_of_place) and (entry.per_instance or sibling.has_buffer):
            continue  # That slot has a buffer of its own, with its own value for the input.
        message = (
            f"the table reads `{input.name}` from {_slot_words(sibling)}, "
            f"but `{field.name}` is in the buffer of {_slot_words(table)}"
        )
        hint = f"read it from {_slot_words(table)}, at the member's offset"
        findings.add(
            codes.INPUT_SLOT_MISMATCH,
            message,
            input,
            field,
            in_table=entry.span,
            help=hint,
            is_proved=is_proved,
        )


def _slot_with_no_buffer(table: AttributeTable) -> AttributeTable | None:
    if table.api == "vulkan":
        return next((each for each in (table, *table.siblings) if each.has_buffer is False), None)
    # A mesh's own class often binds slot 0, and the table's file only the instances.
    return table if table.has_buffer is False and (table.slot or not table.siblings) else None


def _read_elsewhere(
    pair: VertexPair, table: AttributeTable
) -> Iterator[tuple[AttributeTable, TableEntry, Input, Field]]:
    """Each attribute of another slot that seems meant for a field which the table leaves unread."""
    unread = [
        field
        for field in pair.fields
        if any(
            not any(0 <= row[0].offset - it.offset < it.format.size for it in table.entries)
            for row in field.rows
        )
    ]
    inputs = {key_of(each, table): each for each in pair.inputs}
    others = [input for key, input in inputs.items() if key in table.other_keys]
    namesakes = {
        it: match.fields[0] for match in match_by_name(others, unread) for it in match.inputs
    }
    starts = {row[0].offset: field for field in unread for row in field.rows}
    for sibling in table.siblings:
        for entry in sibling.entries:
            if input := inputs.get(entry.key):
                field = namesakes.get(input)
                is_odd = _follows_a_gap(entry, sibling) or sibling.has_buffer is False
                if (
                    (is_odd and not entry.per_instance)
                    or sibling.is_own
                    or _clashes(entry, sibling)
                ):
                    field = field or starts.get(entry.offset)
                if field:
                    yield sibling, entry, input, field


def _follows_a_gap(entry: TableEntry, table: AttributeTable) -> bool:
    ends = (each.offset + each.format.size for each in table.entries)
    return entry.offset not in (0, *ends)


def _clashes(entry: TableEntry, table: AttributeTable) -> bool:
    """Whether an attribute goes past its buffer's stride, overlaps another or steps unlike it."""
    end = entry.offset + entry.format.size
    return end > (table.stride or end) or any(
        (each.offset < end and entry.offset < each.offset + each.format.size)
        or bool(each.per_instance) != bool(entry.per_instance)
        for each in table.entries
        if each is not entry
    )


def _slot_words(table: AttributeTable) -> str:
    return f"binding {table.slot}" if table.api == "vulkan" else f"input slot {table.slot}"


def _no_buffer_words(table: AttributeTable) -> str:
    if table.api == "vulkan":
        return "no `VkVertexInputBindingDescription` has that number"
    return "no `IASetVertexBuffers` in its file gives that slot a buffer"
