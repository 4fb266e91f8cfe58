"""The blocks of a project's shaders and the structs inside them, once for each declaration."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from typing import NamedTuple, TypeVar

from shaderlayout.analysis.member_names import has_padding_word
from shaderlayout.diagnostics import Diagnostic, Span
from shaderlayout.project.discovery.records import Place, PlainElement, Subject, Unpaired, Use
from shaderlayout.project.pairs import FileTarget
from shaderlayout.shader.block import Block
from shaderlayout.shader.declaration import Declaration
from shaderlayout.shader.members import MemberInfo
from shaderlayout.shader.shader import Shader
from shaderlayout.shader.unreadable import explained
from shaderlayout.types.layouts import MatrixLayout, ScalarLayout, StructLayout

_T = TypeVar("_T")


class Sighting(NamedTuple):
    """A block or a struct as one buffer of one shader has it.

    `layout` is a digest that is equal for sightings which any host gives the same verdict.
    `is_read` says whether the shader's code is known to read the buffer.
    """

    block: str
    place: Place
    members: tuple[str, ...]
    target: FileTarget
    layout: str
    uses: tuple[Use, ...]
    variables: tuple[str, ...]
    holder: Place | None
    wraps: Place | None
    is_push_constant: bool
    is_element: bool
    element: PlainElement | None = None
    switches: tuple[str, ...] = ()
    is_read: bool = False


class ShaderSummary(NamedTuple):
    """What pairing needs of one shader. It is small, so a worker process sends it cheaply."""

    path: str
    includes: tuple[str, ...] = ()
    sightings: tuple[Sighting, ...] = ()
    without_layout: tuple[Unpaired, ...] = ()
    errors: tuple[Diagnostic, ...] = ()
    vertex_subjects: tuple[Subject, ...] = ()


def summarize(shader: Shader) -> ShaderSummary:
    """The declarations that a shader has in buffers. A vertex input is in none."""
    sightings: list[Sighting] = []
    without_layout = []
    for key, block in shader.blocks.items():
        if block.known_layout is None:
            reason = "each driver chooses its layout, so no host type can be checked against it"
            without_layout.append(Unpaired(_path(block.span, shader), block.name, reason))
        else:
            sightings += _sightings(shader, key, block)
    errors = tuple(each for each in shader.unreadable_diagnostics if each.severity == "error")
    # An entry point that is left out may have vertex inputs, which then go unchecked.
    errors += tuple(explained(each for each in shader.unreadable if each.kind == "entry point"))
    includes = tuple(map(os.path.relpath, shader.includes))
    return ShaderSummary(shader.path, includes, tuple(sightings), tuple(without_layout), errors)


def merge(summaries: Iterable[ShaderSummary]) -> list[Subject]:
    """One subject for each declaration, in the order of their files and lines."""
    by_place: dict[Place, list[Sighting]] = defaultdict(list)
    for summary in summaries:
        for sighting in summary.sightings:
            by_place[sighting.place].append(sighting)
    return [_subject(by_place[place]) for place in sorted(by_place)]


def _subject(sightings: list[Sighting]) -> Subject:
    switches = min((each.switches for each in sightings), key=len)
    sightings = [each for each in sightings if each.switches == switches]
    targets: dict[str, FileTarget] = {}
    for each in sorted(sightings, key=lambda each: not each.is_read):
        targets.setdefault(each.layout, each.target)
    reading = (each.target for each in sightings if each.is_read)
    return Subject(
        place=sightings[0].place,
        members=_distinct(name for each in sightings for name in each.members),
        targets=tuple(targets.values()),
        other_targets=_distinct(each for each in reading if each not in targets.values()),
        uses=_distinct(use for each in sightings for use in each.uses),
        variables=_distinct(name for each in sightings for name in each.variables),
        shaders=_distinct(each.target.path for each in sightings),
        readers=_distinct(each.target.path for each in sightings if each.is_read),
        holders=_distinct(each.holder for each in sightings if each.holder),
        wraps=sightings[0].wraps,
        declared_blocks=_distinct(each.uses[-1] for each in sightings if each.uses),
        is_push_constant=all(each.is_push_constant for each in sightings),
        is_element=all(each.is_element for each in sightings),
        element=sightings[0].element,
        switches=switches,
    )


def _sightings(shader: Shader, key: str, block: Block) -> Iterator[Sighting]:
    root = block.root
    uses = _distinct(Use(path, block.name) for path in (shader.path, _path(block.span, shader)))
    array = root.children[0] if _is_only_a_wrapper(root) else root
    if _is_unbounded(array) and len(array.levels) == 1 and not array.children:
        element = array.element
        yield Sighting(
            block=block.name,
            place=_declared_at(block.span, block.name, shader),
            members=(),
            target=FileTarget(shader.path, key),
            layout=repr((_numbers(array), _digest(array, block, shader, is_block=True))),
            uses=uses,
            variables=_distinct(filter(None, (block.name, block.instance, array.name))),
            holder=None,
            wraps=None,
            is_push_constant=False,
            is_element=True,
            element=PlainElement(
                isinstance(element, ScalarLayout), array.levels[0].stride != element.size
            ),
        )
    wrapped = _wrapped_struct(root)
    for node in root.distinct_structs():
        is_whole = node is root or node is wrapped
        if node is root and _is_only_a_wrapper(root) and not _is_named_wrapper(root, shader):
            continue
        is_block = node is root or (node is wrapped and (_is_unbounded(node) or not node.levels))
        names = (block.name, block.instance, node.name) if is_whole else (node.name,)
        is_held = node.parent and not is_whole and not _is_unbounded(node)
        yield Sighting(
            block=block.name,
            place=_place(node, block, shader),
            members=tuple(child.name for child in node.children),
            target=FileTarget(shader.path, key if is_block else f"{key}.{node.path}"),
            layout=_digest(node, block, shader, is_block),
            uses=uses if is_whole else (),
            variables=_distinct(filter(None, names)),
            holder=_place(node.parent, block, shader) if node.parent and is_held else None,
            wraps=_place(wrapped, block, shader) if wrapped and node is root else None,
            is_push_constant=block.kind == "push_constant",
            is_element=bool(node.levels),
            is_read=bool(block.used_members),
        )


def _wrapped_struct(root: MemberInfo) -> MemberInfo | None:
    """A block's only member, if that is a struct or an array of structs."""
    if not root.levels and len(root.children) == 1:
        (only,) = root.children
        return only if isinstance(only.element, StructLayout) else None
    return None


def _is_only_a_wrapper(root: MemberInfo) -> bool:
    """Whether a block is just one struct or one runtime array, which few hosts would wrap again."""
    if root.levels or len(root.children) != 1:
        return False
    (only,) = root.children
    return _is_unbounded(only) or (not only.levels and isinstance(only.element, StructLayout))


def _is_named_wrapper(root: MemberInfo, shader: Shader) -> bool:
    """Whether a wrapper is itself a declared struct, which a host may mirror under its name."""
    return not root.children[0].levels and _definition(root, shader) is not None


def _is_unbounded(node: MemberInfo) -> bool:
    return bool(node.levels) and node.levels[0].length is None


def _place(node: MemberInfo, block: Block, shader: Shader) -> Place:
    """Where a struct is defined, or else where the block or the member is declared."""
    name, span = node.declaration.type_name, node.declaration.span
    if definition := _definition(node, shader):
        span = definition.span
    elif node.parent is None and not node.levels:
        name = block.name
    return _declared_at(span, name, shader)


def _definition(node: MemberInfo, shader: Shader) -> Declaration | None:
    """The struct that defines a node's type, and not one that a block is merely named after."""
    named = shader.structs.get(node.declaration.type_name)
    if named and _are_on_same_lines(named.declaration.members, node.declaration.members):
        return named.declaration
    return None


def _declared_at(span: Span | None, name: str, shader: Shader) -> Place:
    return Place(_path(span, shader), (span and span.line) or 0, name)


def _are_on_same_lines(members: Sequence[Declaration], others: Sequence[Declaration]) -> bool:
    return members is others or _member_lines(members) == _member_lines(others)


def _member_lines(members: Iterable[Declaration]) -> list[int | None]:
    return [each.span.line if each.span else None for each in members]


def _path(span: Span | None, shader: Shader) -> str:
    return os.path.relpath(span.path if span else shader.path)


def _digest(node: MemberInfo, block: Block, shader: Shader, is_block: bool) -> str:
    members = [
        (each.name, each.type_name, each.member.offset, each.member.size, _numbers(each))
        for each in node.distinct_members[1:]
    ]
    strides = [level.stride for level in node.levels]
    others = [choice.label for each in shader.assumptions for choice in each.choices]
    buffer = block.api, block.rules, is_block and block.kind, block.pointer_stride, others
    used = block.used_members or ()
    read_padding = [name for name, *_ in members if name in used and has_padding_word(name)]
    return sha256(
        repr((members, node.element.size, strides, buffer, read_padding)).encode()
    ).hexdigest()


def _numbers(member: MemberInfo) -> object:
    """What a macro or a flag can change in a member that keeps its spelling and its size."""
    element = member.element
    if isinstance(element, StructLayout):
        return None
    return str(element.bare), isinstance(element, MatrixLayout) and element.major


def _distinct(items: Iterable[_T]) -> tuple[_T, ...]:
    return tuple(dict.fromkeys(items))
