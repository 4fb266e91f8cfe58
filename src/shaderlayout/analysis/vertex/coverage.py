"""The inputs that one vertex buffer does not feed: a fault, unless another buffer may feed them."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from shaderlayout.analysis.member_names import split_words
from shaderlayout.analysis.vertex.findings import Findings, key_words
from shaderlayout.analysis.vertex.pair import VertexPair
from shaderlayout.analysis.vertex.pairing import (
    Input,
    are_alike,
)
from shaderlayout.analysis.vertex.tables import key_of
from shaderlayout.diagnostics import Severity, codes
from shaderlayout.diagnostics.wording import counted, listed
from shaderlayout.shader.attribute_tables import AttributeTable

_PER_INSTANCE_WORDS = frozenset("i inst instance instanced model world transform matrix".split())


def report_unfed(
    pair: VertexPair,
    findings: Findings,
    fed: Sequence[Input],
    unfed: Sequence[Input],
    table: AttributeTable | None = None,
) -> None:
    """Report the `unfed` inputs: as errors, unless another buffer may well feed them."""
    api = table.api if table else pair.shader.api
    if api in ("vulkan", "opengl") and fed:
        unfed = [each for each in unfed if each.slot.used is not False]
    missing = list(unfed) if table and table.is_whole else list(_missing(pair, fed, unfed))
    for _, (input, *_) in groupby(missing, key=lambda each: each.node):
        key = key_of(input, table) if table else None
        if table and key is not None:
            message = f"the table has no attribute for `{input.name}`, at {key_words(key)}"
            code = codes.MISSING_ATTRIBUTE
        else:
            message = f"`{pair.host.name}` has no member for the input `{input.node.name}`"
            code = codes.MISSING_MEMBER
        findings.add(code, message, input, None, in_table=table and table.span, folds=True)
    if others := [each for each in unfed if each not in missing]:
        names = list(dict.fromkeys(each.node.name for each in others))
        message = (
            f"`{pair.host.name}` does not cover {counted(len(names), 'input')}, "
            f"which another buffer must feed: {listed(names)}"
        )
        is_explained = all(_has_other_buffer(pair, each, fed) for each in others)
        severity: Severity = "note" if is_explained else "warning"
        findings.add(codes.UNCOVERED_INPUT, message, others[0], None, severity=severity)


def _missing(pair: VertexPair, fed: Sequence[Input], unfed: Sequence[Input]) -> Iterator[Input]:
    """The unfed inputs that lie among the fed inputs, or are all that a struct parameter lacks."""
    if not fed:
        yield from unfed
        return
    unexplained = [each for each in unfed if not _has_other_buffer(pair, each, fed)]
    positions = [pair.inputs.index(each) for each in fed]
    is_only_one = len({each.node for each in unexplained}) == 1
    for each in unexplained:
        is_between = min(positions) < pair.inputs.index(each) < max(positions)
        if is_between or (is_only_one and each.parameter):
            yield each


def _has_other_buffer(pair: VertexPair, input: Input, fed: Sequence[Input]) -> bool:
    """Whether the shader or the host's source shows that another buffer is for an input."""
    if input.parameter not in {each.parameter for each in fed}:
        return True
    is_instance = "instance" in split_words(pair.host.name) or all(map(_is_per_instance, fed))
    if _is_per_instance(input) != is_instance:
        return True
    return any(
        any(are_alike(input.node.name, name) for name in members)
        and not any(are_alike(fed[0].node.name, name) for name in members)
        for members in pair.structs
    )


def _is_per_instance(input: Input) -> bool:
    words = split_words(f"{input.node.name} {input.slot.semantic or ''}")
    return not _PER_INSTANCE_WORDS.isdisjoint(words)
