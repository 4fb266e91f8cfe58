"""Why a member, or some padding, lies where it does, as a record that can be put into words.

Both reports and the notes of findings print these, so the sentences are here, below both.
"""

from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from shaderlayout.diagnostics.wording import counted
from shaderlayout.rules.engine import Decision, Placement
from shaderlayout.rules.rule_sets import Rules
from shaderlayout.shader.languages import spell
from shaderlayout.types.declared import Field
from shaderlayout.types.layouts import (
    ArrayLayout,
    Layout,
    MatrixLayout,
    StructLayout,
    VectorLayout,
    array_levels,
)


class Cause(Enum):
    """The rule that applied. Each value is the template of its sentence."""

    BLOCK_START = "a block starts at byte 0"
    FIRST = "it comes first"
    FOLLOWS = "{byte} is the first free one, and a multiple of {1}"
    STATED_OFFSET = "the input states this offset"
    STATED_SIZE = "the input states this size"
    COMPILER_QUIRK = "{subject}"
    OWN_OFFSET = "its declaration asks for offset {0}"
    OWN_ALIGNMENT = "its declaration asks for a multiple of {0}"
    OWN_SIZE = "`{subject}` is declared with size {0}"
    SHARES_UNIT = "it is a bit-field, and fits in the bits left free before it"
    CROSSES_ROW = "a vector may not cross a multiple of {1} bytes, and from {byte} this one would"
    AGGREGATE_ALIGNMENT = "{subject} starts at a multiple of {1}, whatever it holds{cannot}"
    ARRAY_ALIGNMENT = "an array is aligned like its element, here to {1}{cannot}"
    MATRIX_ALIGNMENT = "a matrix is aligned like one of its {subject}s, here to {1}{cannot}"
    STRUCT_ALIGNMENT = "a struct is aligned like its most aligned member, here to {1}{cannot}"
    SIZE_ALIGNMENT = "`{subject}` is aligned to its size, {1}{cannot}"
    COMPONENT_ALIGNMENT = "`{subject}` is aligned like one of its components, to {1}{cannot}"
    VECTOR_ALIGNMENT = "`{subject}` is aligned to {1}, like a vector of {2}{cannot}"
    STRIDE = (
        "each {subject} starts at a multiple of {1}, so one of {size} is followed by {2} of padding"
    )
    VECTOR_SIZE = "`{subject}` takes {0} bytes, though its data is {1}"
    STRUCT_SIZE = "a struct's size is rounded up to its alignment, here {0}"
    BLOCK_SIZE = "a block's size is a multiple of {0}"


class Reason(NamedTuple):
    """A cause with its particulars. `str` gives the sentence.

    `rules` names the rule set, if the cause is one of its rules. `subject` is the type, the member
    or the part that the sentence is about. With `is_nested`, offsets count from the start of the
    member's struct, which is not the start of the block.
    """

    cause: Cause
    rules: str | None = None
    numbers: tuple[int, ...] = ()
    subject: str = ""
    is_nested: bool = False

    def __str__(self) -> str:
        return _sentence(self)


@lru_cache(maxsize=4096)  # A page repeats each of these many times.
def _sentence(reason: Reason) -> str:
    first = reason.numbers[0] if reason.numbers else 0
    byte = f"its struct's byte {first}" if reason.is_nested else f"byte {first}"
    sentence = reason.cause.value.format(
        *reason.numbers,
        subject=reason.subject,
        byte=byte,
        size=counted(first, "byte"),
        cannot=f", so it cannot start at {byte}",
    )
    return sentence if reason.rules is None else f"in {reason.rules} {sentence}"


def offset_reason(
    field: Field, placement: Placement, rules: Rules, language: str, is_nested: bool
) -> Reason:
    """Why the engine put a member where it did."""
    member, free, decision = placement
    if field.note:
        return Reason(Cause.COMPILER_QUIRK, subject=field.note)
    match decision:
        case Decision.OWN_OFFSET:
            return Reason(Cause.OWN_OFFSET, numbers=(member.offset,))
        case Decision.OWN_ALIGNMENT:
            return Reason(Cause.OWN_ALIGNMENT, numbers=(member.align,))
        case Decision.SHARES_UNIT:
            return Reason(Cause.SHARES_UNIT)
        case Decision.CROSSES_ROW:
            return Reason(Cause.CROSSES_ROW, rules.name, (free, rules.row_size or 0), "", is_nested)
        case Decision.ALIGNMENT:
            cause, subject = _alignment_cause(member.layout, member.align, rules, language)
            numbers: tuple[int, ...] = (free, member.align)
            if isinstance(member.layout, VectorLayout):
                numbers += (member.align // member.layout.component.size,)
            return Reason(cause, rules.name, numbers, subject, is_nested)
    if member.offset == 0:
        return Reason(Cause.FIRST)
    return Reason(Cause.FOLLOWS, numbers=(free, member.align), is_nested=is_nested)


def _alignment_cause(layout: Layout, align: int, rules: Rules, language: str) -> tuple[Cause, str]:
    match layout:
        case ArrayLayout():
            noun, cause = "an array", (Cause.ARRAY_ALIGNMENT, "")
        case MatrixLayout():
            noun, cause = "a matrix", (Cause.MATRIX_ALIGNMENT, layout.major)
        case StructLayout():
            noun, cause = "a struct", (Cause.STRUCT_ALIGNMENT, "")
        case VectorLayout() if align != layout.size:
            is_relaxed = align == layout.component.align
            name = spell(layout.bare, language)
            return Cause.COMPONENT_ALIGNMENT if is_relaxed else Cause.VECTOR_ALIGNMENT, name
        case _:
            return Cause.SIZE_ALIGNMENT, spell(layout.bare, language)
    return (Cause.AGGREGATE_ALIGNMENT, noun) if align == rules.aggregate_align else cause


def inner_padding_reasons(layout: Layout, rules: Rules, language: str) -> list[Reason]:
    """Why there is padding between an array's elements or a matrix's vectors, or in a vector."""

    def stride(item: str, size: int, container: ArrayLayout | MatrixLayout) -> Reason:
        numbers = size, container.align, container.stride - size
        return Reason(Cause.STRIDE, rules.name, numbers, item)

    levels, element = array_levels(layout)
    found = [
        stride("element", level.element.size, level)
        for level in levels
        if level.stride > level.element.size
    ]
    if isinstance(element, MatrixLayout):
        size = element.vector_length * element.component.size
        if element.stride > size and element.size > size:
            found.append(stride(element.major, size, element))
    elif isinstance(element, VectorLayout) and element.size > element.extent:
        name = spell(element.bare, language)
        found.append(Reason(Cause.VECTOR_SIZE, rules.name, (element.size, element.extent), name))
    return found


def tail_reason(struct: StructLayout, size: int, rules: Rules) -> Reason:
    """Why a struct, or a block of `size` bytes, goes on past its last member."""
    if size > struct.size:
        return Reason(Cause.BLOCK_SIZE, rules.name, (rules.block_multiple,))
    return Reason(Cause.STRUCT_SIZE, rules.name, (struct.align,))
