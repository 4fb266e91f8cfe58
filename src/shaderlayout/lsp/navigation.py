"""From a place on one side of a pair to the same member, or the same type, on the other."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shaderlayout.analysis.check.result import CheckResult, Side
from shaderlayout.diagnostics import TextSpan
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


def paired_in(
    places: Places, pairs: Sequence[CheckedPair], uri: str
) -> Iterator[tuple[TextSpan, Paired]]:
    """The members and types of pairs that an open document declares, each at its name."""
    file = places.identity(places.paths[uri])
    for result in (each.result for each in pairs):
        if result is not None and file in map(places.identity, _files(result)):
            for each in _paired(result):
                span = each.node.declaration.span
                if isinstance(span, TextSpan) and places.identity(span.source.path) == file:
                    yield span, each


def _files(result: CheckResult) -> set[str]:
    return declaring_files(result.shader) | declaring_files(result.host)


def declaring_files(side: Side) -> set[str]:
    """The files that really hold a side's declarations, whatever `#line` says."""
    spans = (node.declaration.span for node in side.root.distinct_members)
    return {span.source.path for span in spans if isinstance(span, TextSpan)}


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
    """A member that the other side lacks leads to that side's type.

    Only a declaration's own name counts. Its type is left to the language's usual server.
    """
    offset = places.offset(places.source(uri), position)
    spans = []
    for span, (result, is_host, _, others) in paired_in(places, pairs, uri):
        if span.start <= offset <= span.end:
            whole = result.shader if is_host else result.host
            spans += [each.declaration.span for each in others or [whole.root]]
    locations = dict.fromkeys(places.location(span) for span in spans if span)
    return [each.json for each in locations if not each.shares_a_line(uri, (position, position))]
