"""What blocks and other resources share: a name and a place in the pipeline's layout."""

from dataclasses import dataclass, replace
from math import prod
from typing import Literal, TypeVar

Access = Literal["read", "write", "read_write"]


def descriptor_count(dimensions: tuple[int | None, ...]) -> int | None:
    """The number of descriptors in an array, or `None` if the program chooses a length."""
    return None if None in dimensions else prod(length or 0 for length in dimensions)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Bound:
    """The base of all that is bound to a pipeline: its name, its place and its access.

    `set` and `binding` are `None` where the input does not settle them. In Direct3D they are the
    register's space and number, and `register` is its letter.
    `dimensions` are those of an array of descriptors; `None` is a length left to the program.
    `is_binding_assumed` marks a binding that is only likely, which no verdict may rest on.
    """

    name: str
    set: int | None = None
    binding: int | None = None
    register: str | None = None
    dimensions: tuple[int | None, ...] = ()
    access: Access = "read"
    is_binding_assumed: bool = False

    @property
    def count(self) -> int | None:
        """How many descriptors it takes."""
        return descriptor_count(self.dimensions) if self.dimensions else 1

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"


_Bound = TypeVar("_Bound", bound=Bound)


def without_assumed_binding(bound: _Bound) -> _Bound:
    """A block or a resource whose binding is `None` unless it is certain."""
    if not bound.is_binding_assumed:
        return bound
    return replace(bound, binding=None, is_binding_assumed=False)
