"""Immutable objects of which equal ones are the same object.

Types form deep graphs with much sharing. Comparing or hashing them by value walks the whole
graph each time; interned, they compare and hash by identity. The table holds them weakly, so a
type lives only while something uses it.
"""

from __future__ import annotations

from _thread import allocate_lock
from typing import Any, ClassVar, NoReturn, TypeVar
from weakref import WeakValueDictionary

_T = TypeVar("_T", bound="Interned")

_table: WeakValueDictionary[tuple[object, ...], Any] = WeakValueDictionary()
_table_lock = allocate_lock()


class Interned:
    """A subclass lists its identity in `__match_args__`, and its `__new__` ends in `intern`."""

    __match_args__: ClassVar[tuple[str, ...]] = ()

    def _derive(self) -> dict[str, object]:
        """Attributes that follow from the identity. Runs once, and may refuse the object."""
        return {}

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"a {type(self).__name__} is immutable")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"a {type(self).__name__} is immutable")

    def __reduce__(self) -> tuple[Any, ...]:
        return intern, (type(self), *identity(self))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self}>"


def intern(cls: type[_T], *values: object) -> _T:
    """The one object of this class with these values. The values are not checked."""
    key = (cls, *values)
    found: _T | None = _table.get(key)
    if found is None:
        made = object.__new__(cls)
        made.__dict__.update(zip(cls.__match_args__, values, strict=True))
        made.__dict__.update(made._derive())
        with _table_lock:
            found = _table.setdefault(key, made)
    return found


def identity(interned: Interned) -> tuple[Any, ...]:
    return tuple(getattr(interned, name) for name in interned.__match_args__)


def changed(interned: _T, **changes: object) -> _T:
    """Like `dataclasses.replace`. The new values are not checked."""
    values = dict(zip(interned.__match_args__, identity(interned), strict=True)) | changes
    return intern(type(interned), *values.values())
