"""What a pipeline's layout needs and its shaders cannot say, as the user chooses it."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal, NamedTuple

from shaderlayout.diagnostics import UsageError, codes

Option = Literal[
    "per-instance", "vertex-format", "dynamic", "unfilterable", "array-length", "root-constants"
]
# Each is a flag of `generate` and a key of `[[link]]`. One with a type takes NAME=VALUE.
VALUE_TYPES: dict[Option, type | None] = {
    "per-instance": None,
    "vertex-format": str,
    "dynamic": None,
    "unfilterable": None,
    "array-length": int,
    "root-constants": None,
}
_LONGEST_ARRAY = (1 << 32) - 2  # To Direct3D, one more means unbounded.


class LayoutChoice(NamedTuple):
    """An option for the input or the binding `name`. An empty `pipeline` stands for all.

    Both may be patterns with `*` and `?`.
    """

    option: Option
    pipeline: str
    name: str
    value: Any

    def __str__(self) -> str:
        return f"{self.pipeline}:{self.name}" if self.pipeline else self.name


def layout_choices(
    option: Option, given: Iterable[str] | Mapping[str, object]
) -> Iterator[LayoutChoice]:
    """The choices for names of the form `[PIPELINE:]NAME`, each with its value if it needs one."""
    if not isinstance(given, Mapping):
        given = dict.fromkeys([given] if isinstance(given, str) else given)
    expected = VALUE_TYPES[option]
    for target, value in given.items():
        pipeline, _, name = str(target).rpartition(":")
        if expected and (type(value) is not expected or not _is_in_range(value)):
            wanted = "a format's name" if expected is str else "a positive 32-bit length"
            message = f"`{option}` needs {wanted} for `{target}`, not {value!r}"
            raise UsageError(codes.INVALID_ARGUMENT, message)
        yield LayoutChoice(option, pipeline, name, value)


def _is_in_range(value: object) -> bool:
    return not isinstance(value, int) or 0 < value <= _LONGEST_ARRAY
