"""Transform feedback. Captured data is packed as C packs it."""

from collections.abc import Sequence
from dataclasses import replace

from shaderlayout.diagnostics import codes
from shaderlayout.readers.glsl.declarations import Qualifiers, Variable
from shaderlayout.readers.glsl.resolver import Resolver
from shaderlayout.rules.engine import compute_layout
from shaderlayout.rules.rule_sets import C
from shaderlayout.shader.entry_point import Capture, Slot
from shaderlayout.shader.locations import captured_offsets
from shaderlayout.types.declared import Array, Type
from shaderlayout.types.layouts import Layout
from shaderlayout.types.numbers import round_up


class Captures:
    """Places outputs in feedback buffers. `with_strides` adds the strides once all are placed."""

    def __init__(self, resolver: Resolver) -> None:
        self.builtins: dict[str, Capture] = {}
        self._resolver = resolver
        self._unit = resolver.unit
        self._default_buffer = 0
        self._stated_strides: dict[int, tuple[int, int]] = {}
        self._taken: dict[int, list[tuple[int, Layout, Variable]]] = {}

    def set_defaults(self, qualifiers: Qualifiers) -> None:
        self._default_buffer = self._buffer(qualifiers, self._default_buffer)

    def _buffer(self, qualifiers: Qualifiers, inherited: int) -> int:
        buffer = self._resolver.number(qualifiers, "xfb_buffer")
        buffer = inherited if buffer is None else buffer
        if (stride := self._resolver.number(qualifiers, "xfb_stride")) is not None:
            at = qualifiers.layout["xfb_stride"].at
            first, _ = self._stated_strides.setdefault(buffer, (stride, at))
            if first != stride:
                message = f"feedback buffer {buffer} has two strides, {first} and {stride}"
                raise self._unit.error(codes.INVALID_CAPTURE, message, at)
        return buffer

    def place(
        self,
        qualifiers: Qualifiers,
        members: Sequence[tuple[Variable, Type]],
        is_block: bool,
        element: int = 0,
    ) -> list[Capture | None]:
        """Each member's capture, if any. Each `element` of a block array has its own buffer."""
        if self._unit.layout_names.isdisjoint(("xfb_buffer", "xfb_offset", "xfb_stride")):
            return [None] * len(members)
        buffer = self._buffer(qualifiers, self._default_buffer)
        if element and buffer in self._stated_strides:
            self._stated_strides.setdefault(buffer + element, self._stated_strides[buffer])
        free = self._resolver.number(qualifiers, "xfb_offset") if is_block else None
        captures: list[Capture | None] = []
        for member, type in members:
            self._buffer(member.qualifiers, buffer)
            offset = self._resolver.number(member.qualifiers, "xfb_offset")
            if offset is None and free is None:
                captures.append(None)
                continue
            layout = compute_layout(type, C)
            offset = round_up(free or 0, layout.align) if offset is None else offset
            if offset % layout.align:
                message = f"`{member.name}` is captured at byte {offset}, not a multiple of "
                raise self._unit.error(codes.INVALID_CAPTURE, f"{message}{layout.align}", member.at)
            free = None if free is None else offset + layout.size
            self._taken.setdefault(buffer + element, []).append((offset, layout, member))
            captures.append(Capture(buffer + element, offset, None))
        return captures

    def of_builtins(
        self, qualifiers: Qualifiers, members: Sequence[Variable], is_block: bool
    ) -> None:
        """Place redeclared built-ins, and record their captures in `builtins`."""
        typed = []
        for member in members:
            type = self._resolver.type_of(member)
            if isinstance(type, Array) and type.length is None:
                type = Array(type.element, self._resolver.implicit_length(member.name, None) or 1)
            typed.append((member, type))
        for member, capture in zip(members, self.place(qualifiers, typed, is_block), strict=True):
            if capture:
                self.builtins[member.name] = capture

    def of_pieces(self, start: Capture | None, type: Type, count: int) -> list[Capture | None]:
        """The capture of each location of a variable."""
        if start is None:
            return [None] * count
        return [start._replace(offset=at) for at in captured_offsets(type, start.offset)]

    def with_strides(self, slots: Sequence[Slot]) -> list[Slot]:
        strides = {buffer: self._stride(buffer) for buffer in self._taken}
        return [
            replace(slot, xfb=slot.xfb._replace(stride=strides[slot.xfb.buffer]))
            if slot.xfb
            else slot
            for slot in slots
        ]

    def _stride(self, buffer: int) -> int:
        end, align = 0, 1
        for offset, layout, member in sorted(self._taken[buffer], key=lambda taken: taken[0]):
            if offset < end:
                message = f"`{member.name}` is captured at byte {offset}, inside another output"
                raise self._unit.error(codes.INVALID_CAPTURE, message, member.at)
            end, align = offset + layout.size, max(align, layout.align)
        least = round_up(end, align)
        stride, at = self._stated_strides.get(buffer, (least, 0))
        if stride < least or stride % align:
            message = (
                f"feedback buffer {buffer} has stride {stride}, "
                f"but needs a multiple of {align} that is at least {least}"
            )
            raise self._unit.error(codes.INVALID_CAPTURE, message, at)
        return stride
