"""A vertex buffer for an entry point's inputs, as `shader/vertex_layout.py` lays it out."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

from shaderlayout.buffers.encodings import Encoding, Normalized, PackedNormalized
from shaderlayout.buffers.plan import PackingPlan
from shaderlayout.buffers.vertex_table import VertexPlan
from shaderlayout.diagnostics import LayoutError, UsageError, codes, require_loaded
from shaderlayout.shader.entry_point import EntryPoint
from shaderlayout.shader.readings import Reading, agreed
from shaderlayout.shader.shader import Shader
from shaderlayout.shader.vertex_formats import VertexFormat
from shaderlayout.shader.vertex_layout import PlacedInput, VertexInput, tight_layout
from shaderlayout.types.declared import U8, U32
from shaderlayout.types.layouts import (
    ArrayLayout,
    Layout,
    MatrixLayout,
    Member,
    ScalarLayout,
    StructLayout,
    VectorLayout,
)
from shaderlayout.types.packable import Packable, short_traceback


class VertexAttribute(NamedTuple):
    """What one location reads. A matrix or an array has several of one `name`."""

    name: str
    location: int | None
    format: str
    offset: int


class _Placed(NamedTuple):
    """An input with its format, and the member that holds it in a vertex."""

    input: VertexInput
    format: VertexFormat
    member: Member


@dataclass(frozen=True, eq=False, repr=False)
class VertexBuffer(Packable):
    """Interleaved attributes. It packs as a runtime array of structs does, or from a table."""

    _placed: tuple[_Placed, ...]
    per_instance: bool

    @cached_property
    def layout(self) -> ArrayLayout:
        return ArrayLayout(StructLayout("Vertex", [placed.member for placed in self._placed]))

    @property
    def stride(self) -> int:
        return self.layout.stride

    @property
    def attributes(self) -> tuple[VertexAttribute, ...]:
        return tuple(
            VertexAttribute(
                member.name, slot.location, format.name, member.offset + at * format.size
            )
            for input, format, member in self._placed
            for at, slot in enumerate(input.slots)
        )

    def for_wgpu(self) -> dict[str, Any]:
        """One item of a render pipeline's `vertex={"buffers": [...]}`."""
        for input, _, member in self._placed:
            if input.slots[0].location is None:
                message = f"`{member.name}` has no location, so only OpenGL can find it, by name"
                raise LayoutError(codes.MISSING_LOCATION, message, input.slots[0].span)
        return {
            "array_stride": self.stride,
            "step_mode": "instance" if self.per_instance else "vertex",
            "attributes": [
                {"format": each.format, "offset": each.offset, "shader_location": each.location}
                for each in self.attributes
            ],
        }

    def for_moderngl(self, buffer: object, program: Iterable[str]) -> tuple[Any, ...]:
        """One item of the content of `vertex_array(program, [...])`.

        The driver drops the inputs that `program` does not use, so those become padding.
        """
        active = set(program)
        words, names, end = [], [], 0
        for input, format, member in self._placed:
            if input.path not in active:
                continue
            if (component := _moderngl_type(format)) is None:
                message = f"`{member.name}` is `{format.name}`, which moderngl cannot normalize"
                raise UsageError(
                    codes.INVALID_VERTEX_FORMAT, message, help="use `unorm8` or `float16` formats"
                )
            if member.offset > end:
                words.append(f"{member.offset - end}x")
            words.append(f"{len(input.slots) * format.width}{component}")
            names.append(input.path)
            end = member.offset + member.size
        if self.stride > end:
            words.append(f"{self.stride - end}x")
        return buffer, " ".join(words) + ("/i" if self.per_instance else ""), *names

    def _packed_as(self) -> tuple[Layout, int]:
        return self.layout, 0

    @cached_property
    def _plan(self) -> PackingPlan:
        encodings = {
            member.name: _normalized_encoding(input, format)
            for input, format, member in self._placed
            if format.is_normalized
        }
        return VertexPlan(self.layout, 0, encodings)

    def __repr__(self) -> str:
        return f"<VertexBuffer {', '.join(placed.member.name for placed in self._placed)}>"


@short_traceback
def vertex_buffer(
    source: Shader | EntryPoint,
    inputs: Iterable[str] | None = None,
    *,
    per_instance: bool = False,
    formats: Mapping[str, str] | None = None,
) -> VertexBuffer:
    """Lay out one buffer for a vertex entry point, or for a shader's only one.

    inputs        the names of those that it holds, in order. Without it, all, by location.
                  The name of a struct parameter stands for all its members.
    per_instance  it moves on once for each instance, not for each vertex.
    formats       WebGPU's formats for some inputs, such as `{"color": "unorm8x4"}`.
    """
    require_loaded(source, (Shader, EntryPoint), "`vertex_buffer` takes a shader or an entry point")
    names = None if inputs is None else [inputs] if isinstance(inputs, str) else list(inputs)

    def laid_out(reading: Reading) -> VertexBuffer:
        if isinstance(source, Shader):
            entry = reading.of(source).entry_point(stage="vertex")
        else:
            entry = reading.of(source)
        tight = tight_layout(entry, names, formats, bool(per_instance))
        return VertexBuffer(tuple(map(_with_member, tight.inputs)), tight.per_instance)

    return agreed(
        laid_out, key=lambda each: (each.layout, each.attributes), subject="the vertex buffer"
    )


def _with_member(placed: PlacedInput) -> _Placed:
    name, input, format, offset = placed
    if _is_one_word(format) and input.slots[0].matrix:
        message = f"`{name}` is a matrix, and `{format.name}` is packed only for vectors"
        raise UsageError(codes.INVALID_VERTEX_FORMAT, message, input.slots[0].span)
    layout = _layout(input, format)
    return _Placed(
        input, format, Member(name, layout, offset, size=placed.size, align=placed.align)
    )


def _is_one_word(format: VertexFormat) -> bool:
    """Whether its components cannot be addressed in order, so that it is stored as a `u32`."""
    return format.is_packed or format.is_bgra


def _normalized_encoding(input: VertexInput, format: VertexFormat) -> Encoding:
    if not _is_one_word(format):
        return Normalized(format.family == "snorm", format.stored.size)
    shifts = [0, *accumulate(format.component_bits)]
    if format.is_bgra:
        shifts[0], shifts[2] = shifts[2], shifts[0]
    return PackedNormalized(
        format.name, shifts[: input.width], format.component_bits[: input.width]
    )


def _moderngl_type(format: VertexFormat) -> str | None:
    """One component in moderngl's notation, whose only normalized type is `f1`."""
    if format.is_normalized:
        return "f1" if format.stored is U8 and not format.is_bgra else None
    return f"{format.stored.name[0]}{format.stored.size}"


def _layout(input: VertexInput, format: VertexFormat) -> Layout:
    """The layout of an input in a vertex. Components that only the format has are padding."""
    width, lengths = min(input.width, format.width), list(input.lengths)
    layout: Layout
    if major := input.slots[0].matrix:
        count = lengths.pop()
        rows, columns = (width, count) if major == "column" else (count, width)
        layout = MatrixLayout(
            format.stored, rows=rows, columns=columns, major=major, stride=format.size
        )
    elif _is_one_word(format):
        layout = ScalarLayout(U32)
    elif input.width > 1:
        layout = VectorLayout(format.stored, width, size=format.size)
    else:
        layout = ScalarLayout(format.stored)
    for length in reversed(lengths):
        layout = ArrayLayout(layout, length, stride=max(layout.size, format.size))
    return layout
