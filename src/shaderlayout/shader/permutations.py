"""Permutations: the sets of macros that one shader is compiled with.

One text stands for a product, as braces do in a shell. `{SKINNED,} LIGHTS={1,4}` is four
permutations: `SKINNED LIGHTS=1`, `SKINNED LIGHTS=4`, `LIGHTS=1` and `LIGHTS=4`.
"""

import re
from collections.abc import Iterable
from itertools import product
from math import prod

from shaderlayout.diagnostics import UsageError, codes
from shaderlayout.diagnostics.limits import PERMUTATIONS

Permutation = tuple[str, ...]
"""What follows each `-D`, such as `SKINNED` or `LIGHTS=4`."""

_BRACES = r"\{([^{}]*)\}"
_DEFINITION = r"(?:-D)?([A-Za-z_]\w*(?:=[^{}]*)?)"


def parse_permutations(texts: str | Iterable[str]) -> tuple[Permutation, ...]:
    """The distinct permutations that some texts stand for, in order."""
    found: dict[Permutation, None] = {}
    for text in [texts] if isinstance(texts, str) else texts:
        if not isinstance(text, str):
            raise UsageError(codes.INVALID_ARGUMENT, "a permutation is a string, such as `A B=2`")
        parts = re.split(_BRACES, text)
        choices = [
            [each.strip() for each in part.split(",")] if index % 2 else [part]
            for index, part in enumerate(parts)
        ]
        PERMUTATIONS.check(prod(map(len, choices)))
        for chosen in product(*choices):
            words = (word for word in "".join(chosen).split() if word != "-D")
            found[tuple(_definition(word, text) for word in words)] = None
        PERMUTATIONS.check(len(found))
    return tuple(found)


def _definition(word: str, text: str) -> str:
    if matched := re.fullmatch(_DEFINITION, word):
        return matched[1]
    raise UsageError(
        codes.INVALID_ARGUMENT,
        f"in the permutation `{text}`, `{word}` is not `NAME` or `NAME=VALUE`",
        help="put spaces between macros, and choices in braces: `{SKINNED,} LIGHTS={1,4}`",
    )


def spell_permutation(permutation: Permutation) -> str:
    """A permutation as its flags, for a message."""
    return f"`{' '.join(f'-D{each}' for each in permutation)}`" if permutation else "no macros"
