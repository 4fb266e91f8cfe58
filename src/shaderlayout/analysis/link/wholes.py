"""Slots put back together, since the APIs match declarations and not locations.

Vulkan matches each variable or struct member by its type, so a `mat4` is no `vec4[4]`, but a
member may meet a loose variable. OpenGL matches whole variables and blocks, with their members'
names and order.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from shaderlayout.shader.entry_point import Slot
from shaderlayout.shader.locations import location_count
from shaderlayout.shader.shader import Api
from shaderlayout.types.declared import U64, Pointer, Scalar, Type, array_of, peel_arrays, vector_of

Whole = Sequence[Slot]


def goes_by_variable(slot: Slot, api: Api) -> bool:
    return api == "opengl" or (slot.location is None and api != "direct3d")


def wholes(slots: Iterable[Slot], api: Api) -> dict[int, Whole]:
    """By the `id` of each slot, the slots that are matched as one with it. They come in order."""
    found: dict[int, Whole] = {}
    variables: defaultdict[str, list[Slot]] = defaultdict(list)
    going_on: dict[tuple[int | None, int, bool], list[Slot]] = {}
    for slot in slots:
        if goes_by_variable(slot, api) and not slot.builtin:
            whole = variables[slot.variable]
        else:
            whole = going_on.pop((slot.location, slot.component, slot.patch), [])
            if slot.location is not None and len(whole) + 1 < location_count(declared_type(slot)):
                going_on[slot.location + 1, slot.component, slot.patch] = whole
        whole.append(slot)
        found[id(slot)] = whole
    return found


def declared_type(slot: Slot) -> Type:
    """That of its variable, or of the innermost member. Any pointer passes as its address."""
    if slot.whole is None:
        return vector_of(Scalar(slot.scalar), slot.width)
    element, lengths = peel_arrays(slot.whole)
    return array_of(U64, lengths) if isinstance(element, Pointer) else slot.whole


def first_difference(
    outputs: Whole, inputs: Whole, api: Api
) -> tuple[Slot | None, Slot | None] | None:
    """The first output and input that differ in type, in place or, where it counts, in name."""
    by_variable = goes_by_variable(inputs[0], api)

    def facts(slot: Slot) -> tuple[object, ...]:
        path = slot.name.removeprefix(slot.variable) if by_variable else None
        return declared_type(slot), path, None if api == "direct3d" else slot.location

    for output, input in zip_longest(outputs, inputs):
        if output is None or input is None or facts(output) != facts(input):
            return output, input
    return None
