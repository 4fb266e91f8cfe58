"""Dataclasses that are quick to define, for the classes that every start of the command needs.

Importing `dataclasses` and defining twenty classes with it takes as long as all else that reading
one shader does. `record` takes the same arguments and compiles only `__init__`. To type checkers it
is `dataclass`, and the functions of `dataclasses` accept what it makes.
"""

from __future__ import annotations

from collections.abc import Callable
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NoReturn

_ABSENT: Any = object()
_FROM_FACTORY: Any = object()


class _Field:
    def __init__(
        self,
        *,
        default: object = _ABSENT,
        default_factory: Callable[[], object] = _ABSENT,
        compare: bool = True,
        repr: bool = True,
    ) -> None:
        self.default = default
        self.default_factory = default_factory
        self.compare = compare
        self.repr = repr
        self.kw_only = False


class _KeywordOnly:
    """The fields after `_: KW_ONLY` are given by name."""


def _record(
    cls: Any = None,
    /,
    *,
    frozen: bool = False,
    eq: bool = True,
    repr: bool = True,
    kw_only: bool = False,
) -> Any:
    def define(cls: Any) -> Any:
        fields = getattr(cls, "_record_fields", {}) | _own_fields(cls, kw_only)
        cls._record_fields = fields
        positional = tuple(name for name, each in fields.items() if not each.kw_only)
        cls.__match_args__ = positional  # type: ignore[misc]
        cls.__init__ = _initializer(cls, frozen)
        cls.__dataclass_fields__ = _AsDataclass("__dataclass_fields__", frozen=frozen, eq=eq)
        cls.__dataclass_params__ = _AsDataclass("__dataclass_params__", frozen=frozen, eq=eq)
        if frozen:
            cls.__setattr__ = cls.__delattr__ = _refuse_change
        if eq:
            cls._compared = attrgetter(*(name for name, each in fields.items() if each.compare))
            cls.__eq__, cls.__hash__ = _equal, _hash if frozen else None
        if repr and "__repr__" not in vars(cls):
            cls.__repr__ = _repr
        return cls

    return define if cls is None else define(cls)


def _own_fields(cls: type, kw_only: bool) -> dict[str, _Field]:
    fields = {}
    for name in cls.__annotations__:
        if name == "_":
            kw_only = True
            continue
        stated = vars(cls).get(name, _ABSENT)
        fields[name] = stated if isinstance(stated, _Field) else _Field(default=stated)
        fields[name].kw_only = kw_only
        if isinstance(stated, _Field):
            delattr(cls, name)
    return fields


def _initializer(cls: Any, frozen: bool) -> Callable[..., None]:
    scope: dict[str, Any] = {"_FROM_FACTORY": _FROM_FACTORY, "_ASSIGN": object.__setattr__}
    positional, named, body = ["self"], list[str](), list[str]()
    for name, each in cls._record_fields.items():
        parameter = value = name
        if each.default is not _ABSENT:
            scope[f"_{name}"], parameter = each.default, f"{name}=_{name}"
        elif each.default_factory is not _ABSENT:
            scope[f"_{name}"], parameter = each.default_factory, f"{name}=_FROM_FACTORY"
            value = f"_{name}() if {name} is _FROM_FACTORY else {name}"
        (named if each.kw_only else positional).append(parameter)
        body.append(f"{name!r}: {value}" if frozen else f"self.{name} = {value}")
    if frozen:
        body = [f"_ASSIGN(self, '__dict__', {{{', '.join(body)}}})"]
    if hasattr(cls, "__post_init__"):
        body.append("self.__post_init__()")
    parameters = ", ".join([*positional, "*", *named] if named else positional)
    exec(f"def __init__({parameters}): {'; '.join(body)}", scope)
    initializer: Callable[..., None] = scope["__init__"]
    initializer.__qualname__ = f"{cls.__qualname__}.__init__"
    return initializer


def _refuse_change(self: object, name: str, value: object = None) -> NoReturn:
    raise AttributeError(f"a {type(self).__name__} is immutable")


def _equal(self: Any, other: Any) -> Any:
    if type(other) is not type(self):
        return NotImplemented
    return self._compared(self) == self._compared(other)


def _hash(self: Any) -> int:
    return hash(self._compared(self))


def _repr(self: Any) -> str:
    names = [name for name, each in self._record_fields.items() if each.repr]
    shown = (f"{name}={getattr(self, name)!r}" for name in names)
    return f"{type(self).__qualname__}({', '.join(shown)})"


class _AsDataclass:
    """An attribute by which `dataclasses` knows its own, taken from a twin on first use."""

    def __init__(self, attribute: str, **options: Any) -> None:
        self._attribute = attribute
        self._options = options

    def __get__(self, instance: object, cls: Any) -> object:
        import dataclasses

        def twin(field: _Field) -> Any:
            given = {key: value for key, value in vars(field).items() if value is not _ABSENT}
            return dataclasses.field(**given)

        fields = [(name, Any, twin(each)) for name, each in cls._record_fields.items()]
        made = dataclasses.make_dataclass(cls.__name__, fields, **self._options)
        setattr(cls, self._attribute, found := getattr(made, self._attribute))
        return found


def _replace(record: Any, /, **changes: object) -> Any:
    return type(record)(**{name: getattr(record, name) for name in record._record_fields} | changes)


class _CachedProperty:
    """Before Python 3.12, that of `functools` takes a lock, which costs more than most values."""

    def __init__(self, compute: Callable[[Any], object]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, cls: type | None = None) -> object:
        if instance is None:
            return self
        value = instance.__dict__[self._compute.__name__] = self._compute(instance)
        return value


if TYPE_CHECKING:
    from dataclasses import KW_ONLY, field, replace
    from dataclasses import dataclass as record
    from functools import cached_property
else:
    KW_ONLY, field, record, replace = _KeywordOnly, _Field, _record, _replace
    cached_property = _CachedProperty

__all__ = ["KW_ONLY", "cached_property", "field", "record", "replace"]
