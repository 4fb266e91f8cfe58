"""The members, structs and blocks that a document declares, each with all its layouts."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import Literal, NamedTuple, TypeVar

from shaderlayout.diagnostics import Error, Span, TextSpan
from shaderlayout.lsp.places import Places
from shaderlayout.shader.block import Block
from shaderlayout.shader.declaration import Declaration
from shaderlayout.shader.members import MemberInfo, Padding
from shaderlayout.shader.readings import Reading, open_readings
from shaderlayout.shader.shader import Shader
from shaderlayout.shader.structs import rules_for_structs
from shaderlayout.types.layouts import Member, runtime_array

_T = TypeVar("_T")
Kind = Literal["member", "struct", "block"]


class Use(NamedTuple):
    """One layout of a declaration. `reading` has the flags that give it, if it takes any.

    `node` is `None` for a block whose layout the driver chooses.
    """

    block: Block
    node: MemberInfo | None
    reading: str


@dataclass
class Declared:
    """A declaration, at its name. With no `uses`, nothing decides its layout."""

    kind: Kind
    name: str
    span: TextSpan
    uses: list[Use] = field(default_factory=list)


def declared_in(places: Places, shaders: Sequence[tuple[str, Shader]], uri: str) -> list[Declared]:
    """What some shaders declare in a document. Each comes with the words for its permutation."""
    file = places.identity(places.paths[uri])
    found: dict[tuple[Kind, str, int], Declared] = {}
    for permutation, shader in shaders:
        for reading, version in open_readings(partial(Reading.of, subject=shader)):
            if isinstance(version, Error):
                continue
            flags = " ".join(filter(None, (permutation, *(it.label for it in reading.choices))))
            for kind, name, span, use in _declarations(version, flags):
                if isinstance(span, TextSpan) and places.identity(span.source.path) == file:
                    declared = found.setdefault(
                        (kind, name, span.start), Declared(kind, name, span)
                    )
                    declared.uses += [use] if use else []
    return list(found.values())


def _declarations(
    shader: Shader, flags: str
) -> Iterator[tuple[Kind, str, Span | None, Use | None]]:
    held = set()
    for block in shader.blocks.values():
        root = block.root if block.known_layout else None
        yield "block", block.name, block.span, Use(block, root, flags)
        for node in root.distinct_structs() if root else ():
            name = node.declaration.type_name
            if span := _struct_span(shader, node):
                held.add(name)
                yield "struct", name, span, Use(block, node, flags)
        for node in root.distinct_members[1:] if root else ():
            yield "member", node.name, node.declaration.span, Use(block, node, flags)
    for name in shader.structs.keys() - held:
        use = None
        if rules_for_structs(shader) and not _is_stage_interface(shader.structs[name].declaration):
            with suppress(Error):
                block = shader.struct(name)
                use = Use(block, block.root, flags)
        yield "struct", name, shader.structs[name].declaration.span, use
        for node in use.block.root.children if use else ():
            yield "member", node.name, node.declaration.span, Use(block, node, flags)


def _is_stage_interface(struct: Declaration) -> bool:
    """Whether a WGSL struct holds a stage's inputs or outputs, and so no buffer's bytes."""
    first = struct.members[0].span if struct.members else None
    if not (isinstance(struct.span, TextSpan) and isinstance(first, TextSpan)):
        return False
    return bool(
        re.search(r"@(?:location|builtin)\b", first.source.text[struct.span.end : first.start])
    )


def _struct_span(shader: Shader, node: MemberInfo) -> Span | None:
    """Where a node's struct is defined, if it is a named one."""
    named = shader.structs.get(node.declaration.type_name)
    if named is None:
        return None
    own, defined = (it.members[:1] for it in (node.declaration, named.declaration))
    is_same = [str(each.span) for each in own] == [str(each.span) for each in defined]
    return named.declaration.span if is_same else None


def at_cursor(found: Iterable[tuple[TextSpan, _T]], offset: int) -> list[_T]:
    """The items whose name is at an offset, or else is nearest in the same declaration."""
    near: list[tuple[int, _T]] = []
    for span, item in found:
        text = span.source.text
        between = text[offset : span.start] if offset < span.start else text[span.end : offset + 1]
        if span.start <= offset <= span.end:
            near.append((0, item))
        elif text[offset : offset + 1].strip() and not re.search(r"[;{}\n]|/[/*]", between):
            near.append((len(between), item))
    least = min((distance for distance, _ in near), default=0)
    return [item for distance, item in near if distance == least]


def padding_after(parent: MemberInfo) -> dict[int, Padding]:
    """The padding that follows each of a struct's members, by the member's position."""
    return {
        item.position: following
        for item, following in pairwise(parent.contents())
        if isinstance(item, MemberInfo) and isinstance(following, Padding)
    }


def struct_alone(node: MemberInfo) -> MemberInfo:
    """A node's struct by itself, with offsets that count from its own start."""
    member = Member(node.declaration.type_name, node.element, 0)
    return MemberInfo(member, node.declaration, node.language)


def is_unbounded(node: MemberInfo) -> bool:
    """Whether a member is, or ends in, an array whose length comes from the buffer."""
    return runtime_array(node.member.layout) is not None
