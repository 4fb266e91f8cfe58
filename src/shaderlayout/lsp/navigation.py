"""From a place on one side of a pair to the same member, or the same type, on the other."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shaderlayout.analysis.check.result import CheckResult
from shaderlayout.diagnostics import TextSpan
from shaderlayout.lsp.declarations import at_cursor
from shaderlayout.lsp.documents import Json, Position
from shaderlayout.lsp.places import Places
from shaderlayout.project.discovery.records import CheckedPair
from shaderlayout.shader.members import MemberInfo


class Paired(NamedTuple):
    """A member or a whole type, and those that it is compared with on the other side."""

    result: CheckResult
    is_host: bool
    node: MemberInfo
    others: list[MemberInfo]


def paired_at(
    places: Places, pairs: Sequence[CheckedPair], uri: str, position: Position
) -> list[Paired]:
    file, offset = places.identity(places.paths[uri]), places.offset(places.source(uri), position)
    found = (
        (span, each)
        for pair in pairs
        if pair.result is not None
        for each in _paired(pair.result)
        if isinstance(span := each.node.declaration.span, TextSpan)
        and places.identity(span.source.path) == file
    )
    return at_cursor(found, offset)


def _paired(result: CheckResult) -> Iterator[Paired]:
    shader, host = (
        {node.path: node for node in reversed(side.root.distinct_members)}
        for side in (result.shader, result.host)
    )
    paths = list(dict.fromkeys([("", ""), *result.paired_members]))
    for is_host, own, other in ((False, shader, host), (True, host, shader)):
        facing: dict[str, list[MemberInfo]] = {path: [] for path in own}
        for pair in paths:
            path, other_path = reversed(pair) if is_host else pair
            if path in own and other_path in other:
                facing[path].append(other[other_path])
        yield from (Paired(result, is_host, own[path], facing[path]) for path in own)


def other_sides(
    places: Places, pairs: Sequence[CheckedPair], uri: str, position: Position
) -> list[Json]:
    """A member that the other side lacks leads to that side's type."""
    spans = (
        other.declaration.span
        for each in paired_at(places, pairs, uri, position)
        for other in each.others
        or [(each.result.shader if each.is_host else each.result.host).root]
    )
    locations = dict.fromkeys(places.location(span) for span in spans if span)
    return [each.json for each in locations if not each.shares_a_line(uri, (position, position))]
