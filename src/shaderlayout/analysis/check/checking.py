"""Checking one host type against one shader type: match, diagnose, repair, and report."""

from collections.abc import Sequence

from shaderlayout.analysis.check.diagnosis import diagnose
from shaderlayout.analysis.check.faults import Fault, root_causes
from shaderlayout.analysis.check.findings import FindingBuilder
from shaderlayout.analysis.check.matching import all_pairs
from shaderlayout.analysis.check.repairs import plan_repairs
from shaderlayout.analysis.check.result import CheckResult, Side
from shaderlayout.analysis.check.whole_types import TypeMatch, match_types, range_start
from shaderlayout.analysis.silencing import is_silenced
from shaderlayout.diagnostics import Diagnostic, codes


def check_sides(
    shader: Side, host: Side, ignore: frozenset[str] = frozenset(), code: Sequence[str] = ()
) -> CheckResult:
    """The verdict with its findings and their fixes.

    `ignore` has the codes to leave out, and `code` the text of the shader's files, if it is known.
    """
    types, faults = find_faults(shader, host, code)
    roots = root_causes(faults, ignore)
    findings = FindingBuilder(shader, host).findings(roots, plan_repairs(types, roots))
    from_reading = reading_diagnostics(shader, host, ignore)
    paired = tuple(
        (pair.shader.node.path, member.node.path)
        for pair in all_pairs(types.root)
        for member in pair.host_members
    )
    return CheckResult(shader, host, (*from_reading, *findings), paired)


def reading_diagnostics(shader: Side, host: Side, ignore: frozenset[str]) -> list[Diagnostic]:
    """The warnings from reading the two sides, less those that are ignored or silenced."""
    return [
        each
        for each in (*shader.diagnostics, *host.diagnostics)
        if each.code not in ignore and not is_silenced(each.code, each.span)
    ]


def find_faults(
    shader: Side, host: Side, code: Sequence[str] = ()
) -> tuple[TypeMatch, list[Fault]]:
    """The match and all its faults, which is the whole verdict. No repair is planned."""
    types = match_types(shader, host)
    faults = diagnose(types, code)
    if _has_error(faults) and (start := range_start(shader)):
        in_range = match_types(shader, host, start)
        range_faults = diagnose(in_range, code)
        # A struct with other data that is as large as the block is the block, in another order.
        has_more = any(each.code == codes.EXTRA_MEMBER for each in range_faults)
        if not _has_error(range_faults) and not (has_more and host.size >= shader.layout.extent):
            return in_range, range_faults
    return types, faults


def _has_error(faults: list[Fault]) -> bool:
    return any(fault.severity == "error" for fault in faults)
