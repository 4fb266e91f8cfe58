"""Which names of the shader and of the host mean the same member."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from shaderlayout.analysis.check.shapes import Part

_PREFIX = re.compile(r"^_*(?:[mug]_+|[mug](?=[A-Z]))?")


def bare_name(name: str) -> str:
    return name.replace("_", "").lower()


def name_key(name: str) -> str:
    """Equal for `lightPos`, `light_pos` and `m_lightPos`."""
    return bare_name(_PREFIX.sub("", name))


def paired_by_name(wanted: Sequence[Part], held: Sequence[Part]) -> dict[Part, Part]:
    """The closest spelling wins, and a spelling that two members share pairs neither."""
    found: dict[Part, Part] = {}
    keys: tuple[Callable[[str], str], ...] = (str, bare_name, name_key)
    for key in keys:
        if len(found) == len(wanted):
            break
        taken = set(found.values()) | (named_pieces(wanted, held) if key is name_key else set())
        groups: dict[str, tuple[list[Part], list[Part]]] = defaultdict(lambda: ([], []))
        for side, parts in enumerate((wanted, held)):
            for part in parts:
                if part.name and part not in found and part not in taken:
                    groups[key(part.name)][side].append(part)
        found |= {one[0]: other[0] for one, other in groups.values() if len(one) == len(other) == 1}
    return found


def shares_a_name(wanted: Sequence[Part], held: Sequence[Part]) -> bool:
    return bool(paired_by_name(wanted, held))


def named_pieces(wanted: Sequence[Part], held: Sequence[Part]) -> set[Part]:
    """The host's members that are named after one of the shader's, and hold a part of it.

    Their names say no more: `m_d` is not `d` with a prefix, if it lies in a member called `m`.
    """
    wholes = {part.name: part for part in wanted}
    return {
        part
        for part in held
        if (whole := wholes.get(part.name.partition("_")[0]))
        and whole.offset <= part.offset < part.end <= whole.end
        and part.shape.numbers < whole.shape.numbers
    }


def resembles(one: Part, other: Part) -> bool:
    """As `pos` and `position` do, or `near` and `nearPlane`."""
    short, long = sorted((name_key(one.name), name_key(other.name)), key=len)
    if len(short) < 3 or any(char.isdigit() for char in long.replace(short, "", 1)):
        return False
    return long.startswith(short) or long.endswith(short)
