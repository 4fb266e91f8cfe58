"""Which members a source's code may access, judged by the names that it contains."""

from collections.abc import Iterable, Sequence, Set
from functools import lru_cache
from itertools import compress

from shaderlayout.types.declared import Struct, Type, peel_arrays
from shaderlayout.types.walk import declared_structs_in


def selected_names(texts: Sequence[str], code: Iterable[range]) -> set[str]:
    """The words that follow a `.` in the given ranges of tokens."""
    selected: set[str] = set()
    for part in code:
        words = texts[part.start : part.stop]
        selected.update(compress(words[1:], map(".".__eq__, words)))
    return selected


def used_members(type: Type, selected: Set[str], bare: Set[str] = frozenset()) -> frozenset[str]:
    """The members of `type`, at any depth, that are named in `selected`.

    A top-level member also counts if it is named in `bare`: that serves a block whose members
    are global variables.
    """
    element, _ = peel_arrays(type)
    fields = element.fields if isinstance(element, Struct) else ()
    top_level = [field.name for field in fields if field.name in bare]
    return _member_names(element).intersection(selected).union(top_level)


@lru_cache(maxsize=256)
def _member_names(type: Type) -> frozenset[str]:
    return frozenset(field.name for struct in declared_structs_in(type) for field in struct.fields)
