"""An entry point's vertex inputs, and the layout of a vertex buffer that feeds them.

Buffer rules play no part: a `vec3` takes 12 bytes whatever follows it.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import prod
from typing import NamedTuple

from shaderlayout.diagnostics import LayoutError, NotFoundError, UsageError, codes
from shaderlayout.diagnostics.wording import article, choices_hint, listed
from shaderlayout.shader.entry_point import EntryPoint, Slot
from shaderlayout.shader.vertex_formats import WEBGPU_FORMATS, VertexFormat, natural_format
from shaderlayout.types.declared import Scalar
from shaderlayout.types.numbers import round_up
from shaderlayout.types.spelling import subscripts

_ALIGNMENT = 4


class VertexInput(NamedTuple):
    """A scalar, vector, matrix or array that a vertex entry point reads.

    path     the way to it from its variable, such as `model.position`.
    slots    one for each attribute, so several for a matrix or an array.
    lengths  the lengths of its arrays, and then the number of a matrix's vectors.
    width    the number of components in each attribute.
    """

    path: str
    slots: tuple[Slot, ...]
    lengths: tuple[int, ...]
    width: int

    @property
    def scalar(self) -> Scalar:
        return Scalar(self.slots[0].scalar)


class Attribute(NamedTuple):
    """What one location reads. Those of one matrix or array have the same `name`."""

    name: str
    location: int | None
    semantic: str | None
    format: VertexFormat
    offset: int


class PlacedInput(NamedTuple):
    """An input with its format and its offset in a vertex."""

    name: str
    input: VertexInput
    format: VertexFormat
    offset: int

    @property
    def size(self) -> int:
        return len(self.input.slots) * self.format.size

    @property
    def align(self) -> int:
        return max(_ALIGNMENT, self.format.stored.size)


class VertexLayout(NamedTuple):
    """One vertex buffer. With `per_instance`, it steps once for each instance."""

    inputs: tuple[PlacedInput, ...]
    stride: int
    per_instance: bool

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        return tuple(
            Attribute(name, slot.location, slot.semantic, format, offset + at * format.size)
            for name, input, format, offset in self.inputs
            for at, slot in enumerate(input.slots)
        )


def tight_layout(
    entry: EntryPoint,
    names: Sequence[str] | None = None,
    formats: Mapping[str, str] | None = None,
    per_instance: bool = False,
) -> VertexLayout:
    """Interleave inputs, each at the next multiple of 4, which every API accepts.

    names    the keys of `vertex_inputs` to lay out, in order. Without it, all of them.
             The name of a struct parameter stands for its members.
    formats  WebGPU's names of the formats for some inputs. The others are stored as they are.
    """
    known = vertex_inputs(entry)
    names = (
        list(known) if names is None else [each for name in names for each in _named(name, known)]
    )
    formats = formats or {}
    for name in (*names, *formats):
        if name not in known:
            if (members := _named(name, known)) != [name]:
                message = f"`{name}` is a struct, and each of its members has its own format"
                raise UsageError(
                    codes.INVALID_ARGUMENT,
                    message,
                    entry.span,
                    help=f"its members are {listed(members)}",
                )
            message = f"`{entry.name}` has no input `{name}`"
            raise NotFoundError(
                codes.UNKNOWN_MEMBER, message, entry.span, help=choices_hint(name, known)
            )
    if not names:
        message = f"there is no input of `{entry.name}` to put in the buffer"
        raise UsageError(codes.INVALID_ARGUMENT, message, entry.span)
    if len(set(names)) < len(names):
        message = "a vertex buffer can hold each input only once"
        raise UsageError(codes.INVALID_ARGUMENT, message, entry.span)
    placed, end = [], 0
    for name in names:
        input = PlacedInput(name, known[name], _format(name, known[name], formats.get(name)), 0)
        placed.append(input._replace(offset=round_up(end, input.align)))
        end = placed[-1].offset + input.size
    stride = round_up(end, max(input.align for input in placed))
    return VertexLayout(tuple(placed), stride, per_instance)


def _named(name: str, known: Mapping[str, VertexInput]) -> list[str]:
    """The inputs that a name stands for: itself, or the members of a struct parameter."""
    members = [key for key, input in known.items() if input.slots[0].variable == name]
    return members if members and name not in known else [name]


def vertex_inputs(entry: EntryPoint) -> dict[str, VertexInput]:
    """The inputs by name. A struct's member has its own name, or its path if that is ambiguous."""
    if entry.stage != "vertex":
        kind = f"{article(entry.stage)} {entry.stage} entry point"
        message = f"`{entry.name}` is {kind}, and takes no vertex buffer"
        raise UsageError(codes.INVALID_ARGUMENT, message, entry.span)
    by_path: dict[str, list[Slot]] = {}
    for slot in entry.inputs:
        if slot.builtin:
            continue
        slot = replace(slot, span=slot.span or entry.span)  # Those of a binary have none.
        if slot.component:
            message = (
                f"`{slot.name}` starts inside its location, and an attribute fills a whole one"
            )
            raise LayoutError(codes.UNSUPPORTED_VERTEX_INPUT, message, slot.span)
        path = slot.name.removesuffix(subscripts(slot.indices))
        if not path:  # Its name was stripped, so each of its locations is an input of its own.
            path, slot = f"location{slot.location}", replace(slot, indices=(), matrix=None)
        by_path.setdefault(path, []).append(slot)
    short = {path: path.rpartition(".")[2] for path in by_path}
    uses = Counter(short.values())
    return {
        short[path] if uses[short[path]] == 1 else path: _input(path, slots)
        for path, slots in by_path.items()
    }


def _input(path: str, slots: list[Slot]) -> VertexInput:
    """The input that some slots form. The two slots of a wide 64-bit vector are one attribute."""
    firsts: dict[str, Slot] = {}
    for slot in slots:
        firsts.setdefault(slot.name, slot)
    lengths = [index + 1 for index in slots[-1].indices]
    width = sum(slot.width for slot in slots) // len(firsts)
    if prod(lengths) != len(firsts) or width > 4:
        message = f"the locations of `{path}` do not form a vector, a matrix or an array"
        raise LayoutError(codes.UNSUPPORTED_VERTEX_INPUT, message, slots[0].span)
    return VertexInput(path, tuple(firsts.values()), tuple(lengths), width)


def _format(name: str, input: VertexInput, chosen: str | None) -> VertexFormat:
    slot = input.slots[0]
    scalar = input.scalar
    if chosen is None:
        if format := natural_format(scalar, input.width):
            return format
        message = f"`{name}` is made of {scalar}, which no vertex format holds"
        raise LayoutError(codes.UNSUPPORTED_VERTEX_INPUT, message, slot.span)
    suitable = [key for key, format in WEBGPU_FORMATS.items() if format.feeds(scalar)]
    if chosen not in suitable:
        message = f"`{chosen}` is not a format that can feed `{name}`, which is made of {scalar}"
        raise UsageError(
            codes.INVALID_VERTEX_FORMAT, message, slot.span, help=choices_hint(chosen, suitable)
        )
    return WEBGPU_FORMATS[chosen]
