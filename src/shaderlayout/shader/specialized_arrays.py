"""What the value of a specialization constant does to a layout.

A compiler fixes every offset and stride before the values are known. A value can therefore change
an array's length, but whatever lies after that array stays where it was.
"""

from collections.abc import Iterator
from itertools import zip_longest

from shaderlayout.diagnostics import Diagnostic, LayoutError, Span, codes, warning
from shaderlayout.shader.declaration import Declaration
from shaderlayout.shader.members import MemberInfo
from shaderlayout.types.layouts import Layout, Member


def check_specialized_arrays(
    layout: Layout, declaration: Declaration, language: str, at_defaults: Layout
) -> Iterator[Diagnostic]:
    """Warn of data that lies after an array whose length a constant sets.

    It is an error if the user's values made the array run into that data, which shows as a
    difference from the layout `at_defaults`.
    """
    root = MemberInfo(Member("", layout, 0), declaration, language)
    for message, span, overlapping in _hazards(root):
        note = "a constant's value changes an array's length, but never an offset or a stride"
        fix = "make the array the block's last member, or give it a fixed length"
        if overlapping and layout is not at_defaults:
            raise LayoutError(codes.OFFSET_OVERLAP, message, span, notes=(note,), help=fix)
        yield warning(codes.SPECIALIZED_ARRAY, message, span, notes=(note,), help=fix)


def _hazards(info: MemberInfo) -> Iterator[tuple[str, Span | None, bool]]:
    """Each message about data after a specialized array, its place, and whether they overlap."""
    inner_varies = any(each.holds_specialized for each in info.declaration.members)
    for level in info.levels:
        overlapping = level.element.extent > level.stride
        if level.length != 1 and (overlapping or inner_varies):
            verdict = "so its elements overlap" if overlapping else "whatever the constant's value"
            message = (
                f"the elements of `{info.path}` hold an array sized by a specialization constant, "
                f"and their stride stays {level.stride}, {verdict}"
            )
            yield message, info.declaration.span, overlapping
    children = sorted(info.children, key=lambda child: child.start) if inner_varies else []
    for child, following in zip_longest(children, children[1:]):
        yield from _hazards(child)
        if following and child.declaration.holds_specialized:
            overlapping = following.member.offset < child.member.data_end
            message = (
                f"`{following.path}` stays at byte {following.member.offset}, "
                f"{'inside' if overlapping else 'after'} `{child.path}`, "
                "whose size depends on a specialization constant"
            )
            yield message, following.declaration.span, overlapping
