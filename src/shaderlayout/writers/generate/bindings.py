"""Sets and bindings for the targets that need one of each, and have no register letters."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count

from shaderlayout.diagnostics.diagnostic import Diagnostic, warning
from shaderlayout.writers.generate.inputs import Use


def assign_bindings(uses: Sequence[Use]) -> tuple[list[tuple[int, int]], list[Diagnostic]]:
    """A block keeps its binding. One with none, or whose register loses its letter, gets a new one.

    Two blocks that the input itself puts on one binding stay there: that is aliasing.
    """
    letters: dict[tuple[str, int, int], str | None] = {}
    kept: list[int | None] = []
    for block, _, stem in uses:
        binding = block.binding
        if binding is not None:
            first = letters.setdefault((stem, block.set or 0, binding), block.register)
            binding = binding if first == block.register else None
        kept.append(binding)
    taken = {(set, binding) for _, set, binding in letters}
    numbers: dict[int, Iterator[int]] = defaultdict(count)
    places, warnings = [], []
    for (block, name, _), binding in zip(uses, kept, strict=True):
        set = block.set or 0
        if binding is None:
            binding = next(number for number in numbers[set] if (set, number) not in taken)
            if block.binding is not None:
                message = (
                    f"`{name}` is given binding {binding}, since `{block.register}{block.binding}` "
                    "would share its number with another kind of register"
                )
                warnings.append(warning("binding-changed", message, block.span))
        places.append((set, binding))
    return places, warnings
