"""Specialization constants, and the values that a user gives them."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from shaderlayout.diagnostics import Span, UsageError, codes
from shaderlayout.diagnostics.wording import choices_hint, indefinite
from shaderlayout.types.declared import Scalar
from shaderlayout.types.numbers import Number


@dataclass(frozen=True, kw_only=True)
class Constant:
    """A specialization constant, or WGSL's `override`. `value` is the user's, else the default."""

    name: str
    id: int | None
    scalar: str
    default: Number | None
    value: Number | None
    span: Span | None = field(default=None, compare=False, repr=False)


def given_value(
    values: Mapping[str, Number], name: str, id: int | None, scalar: Scalar
) -> Number | None:
    """The user's value for a constant, given under its name or its id."""
    value = values.get(name, values.get(str(id)))
    if value is None:
        return None
    if scalar.kind == "float":
        return float(value)
    bits = 1 if scalar.kind == "bool" else 8 * scalar.size
    least = -(1 << bits - 1) if scalar.kind == "int" else 0
    if not least <= value < least + (1 << bits) or value != int(value):
        raise UsageError(
            codes.INVALID_CONSTANT, f"`{name or id}` is {indefinite(scalar)}, and {value} is not"
        )
    return bool(value) if scalar.kind == "bool" else int(value)


def constant_names(constants: Iterable[Constant]) -> set[str]:
    """Every name and id under which a value can be given."""
    keys = (key for constant in constants for key in (constant.name, constant.id))
    return {str(key) for key in keys if key not in ("", None)}


def require_constants(given: Iterable[str], known: Collection[str], path: str | None) -> None:
    """Refuse a value for an unknown constant. `path` is `None` if several shaders were read."""
    for name in given:
        if name not in known:
            lack = "the shader has no such constant" if path else "no shader has such a constant"
            raise UsageError(
                codes.UNKNOWN_CONSTANT,
                f"a value is given for `{name}`, but {lack}",
                Span(path) if path else None,
                help=choices_hint(name, sorted(known)),
            )
