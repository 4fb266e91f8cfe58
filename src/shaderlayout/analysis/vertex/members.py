"""A host's members against the inputs, where no attribute table says how they are read."""

from collections.abc import Sequence
from itertools import pairwise

from shaderlayout.analysis.vertex.coverage import report_unfed
from shaderlayout.analysis.vertex.fields import Field, Numbers
from shaderlayout.analysis.vertex.findings import Findings, field_at, number_words
from shaderlayout.analysis.vertex.formats import (
    WEBGPU_STRIDE_ALIGNMENT,
    alignment,
    fitting_formats,
    mismatch_code,
)
from shaderlayout.analysis.vertex.pair import VertexPair
from shaderlayout.analysis.vertex.pairing import (
    Input,
    Match,
    match_by_name,
    match_by_order,
    parts_to_try,
)
from shaderlayout.diagnostics import codes


def check_members(pair: VertexPair) -> Findings:
    """The findings for the part of the inputs that the host fits best."""
    parts = parts_to_try(pair.inputs, pair.fields)
    return max((_against_part(pair, each) for each in parts), key=lambda each: each[0])[1]


def _against_part(pair: VertexPair, part: Sequence[Input]) -> tuple[tuple[int, ...], Findings]:
    """The findings, after a key that is greater for a part that the host more likely covers."""
    named = match_by_name(part, pair.fields)
    ordered, is_complete = match_by_order(part, pair.fields, named)
    parameters = {each.parameter for match in named for each in match.inputs}
    if named and None not in parameters:  # A struct parameter's host need not feed the others.
        is_complete &= all(each.parameter in parameters for it in ordered for each in it.inputs)
    if named and not is_complete:  # Then these are guesses, which only count if they fit.
        ordered = [each for each in ordered if not _faults(pair, [each]).found]
    matches = sorted([*named, *ordered], key=lambda each: part.index(each.inputs[0]))
    findings = _faults(pair, matches, misordered=_misordered(ordered, is_complete))
    fed = [each for match in matches for each in match.inputs]
    rank = (
        sum(len(each.fields) for each in named),
        is_complete and len(part) == len(pair.inputs),
        len(fed) == len(part),
        -len(findings.found),
        len(fed),
    )
    report_unfed(pair, findings, fed, [each for each in pair.inputs if each not in fed])
    return rank, findings


def _faults(
    pair: VertexPair, matches: Sequence[Match], misordered: Sequence[Input] = ()
) -> Findings:
    findings, size = pair.new_findings(), pair.host.size
    for inputs, fields, shares in matches:
        if not shares:
            numbers = tuple(number for field in fields for number in field.numbers)
            message = f"{_holding(fields[0], numbers)}, which cannot fill {_typed(inputs[0])}"
            findings.add(codes.SHAPE_MISMATCH, message, inputs[0], fields[0])
        for input, share in zip(inputs, shares, strict=False):
            field = field_at(fields, share[0].offset)
            assert field is not None
            findings.pair(input, field)
            if all(each.shader.member != input.node.path for each in findings.found):
                _check_share(pair, findings, input, field, share, input in misordered)
    if pair.shader.api == "webgpu" and size % WEBGPU_STRIDE_ALIGNMENT and not findings.errors:
        message = f"the stride would be {size}, and WebGPU needs a multiple of 4"
        findings.add(codes.STRIDE_MISMATCH, message, None, None)
    return findings


def _check_share(
    pair: VertexPair,
    findings: Findings,
    input: Input,
    field: Field,
    share: Numbers,
    is_misordered: bool,
) -> None:
    """Report some numbers of a field that no format can give to an input."""
    api, offset = pair.shader.api, share[0].offset
    formats = list(fitting_formats(share, input, api, pair.host.size))
    if not formats:
        code = mismatch_code(share[0].shape.kind, input.scalar.kind)
        message = f"{_holding(field, share)}, and no format feeds that to {_typed(input)}"
        if any(one.end != other.offset for one, other in pairwise(share)):
            code = codes.LAYOUT_MISMATCH
            message = f"the components for `{input.name}` do not follow each other on the host"
        findings.add(code, message, input, field)
    elif all(offset % alignment(each, api) for each in formats):
        multiple = alignment(formats[0], api)
        message = f"`{field.name}` is at byte {offset}, and must be at a multiple of {multiple}"
        findings.add(codes.OFFSET_MISALIGNED, message, input, field)
    elif is_misordered:
        message = f"{_holding(field, share)}, and by its order is for {_typed(input)}"
        hint = "put the members in the order of the inputs, or name them alike"
        findings.add(codes.SHAPE_MISMATCH, message, input, field, help=hint)
    elif max(each.width for each in formats) < min(input.width, 3):
        message = f"{_holding(field, share)}, which fills only a part of {_typed(input)}"
        findings.add(codes.SHAPE_MISMATCH, message, input, field, severity="warning")


def _misordered(by_order: Sequence[Match], is_complete: bool) -> list[Input]:
    """The inputs that get too few components, with a second sign that the order is wrong.

    That is a member or an input that is left over, or another input that has the opposite fault.
    """
    given = {
        input: len(share)
        for match in by_order
        for input, share in zip(match.inputs, match.shares, strict=False)
    }
    widths = {(input.width, count) for input, count in given.items()}
    return [
        input
        for input, count in given.items()
        if (count < input.width and (count, input.width) in widths)
        or (count < min(input.width, 3) and not is_complete)
    ]


def _holding(field: Field, numbers: Numbers) -> str:
    return f"`{field.name}` holds {number_words(numbers)}"


def _typed(input: Input) -> str:
    return f"`{input.node.name}`, which is `{input.node.type_name}`"
