"""The findings that weigh less in a whole project, where a healthy one should be quiet."""

from __future__ import annotations

from dataclasses import replace

from shaderlayout.analysis.check.result import CheckResult
from shaderlayout.diagnostics import Diagnostic, codes
from shaderlayout.project.discovery.records import CheckedPair
from shaderlayout.project.discovery.unread_builds import check_readable_builds
from shaderlayout.project.pairs import Pair
from shaderlayout.project.workspace import Workspace


def check_tolerating_signs(workspace: Workspace, pair: Pair) -> CheckResult | Diagnostic:
    """Check a pair, with only a warning for an integer that is signed on one side.

    The verdict comes from a check without those findings. They would otherwise make every reading
    fail alike, and so hide another fault that only one reading has.
    """
    strict = check_readable_builds(workspace, pair)
    if isinstance(strict, CheckResult) and strict.ok:
        return strict
    ignore = pair.ignore | {codes.SIGN_MISMATCH}
    outcome = check_readable_builds(workspace, replace(pair, ignore=ignore))
    if isinstance(outcome, Diagnostic) or isinstance(strict, Diagnostic):
        return outcome
    signs = (each for each in strict.findings if each.code == codes.SIGN_MISMATCH)
    warnings = (replace(each, severity="warning") for each in signs)
    return replace(outcome, diagnostics=(*outcome.diagnostics, *warnings))


def quieted(pair: CheckedPair, uses_direct3d11: bool) -> CheckedPair:
    """Make notes of missing tail padding, and of members past the end of a stage's block.

    Where WebGPU or OpenGL would refuse the buffer, the finding is an error and stays one. Direct3D
    11 refuses a constant buffer whose size is no multiple of 16, so there it stays a warning.
    """
    if (result := pair.result) is None:
        return pair
    block = result.shader.block
    is_constant_buffer = result.shader.api == "direct3d" and block and block.kind == "uniform"
    harmless = [codes.EXTRA_MEMBER]
    if not (uses_direct3d11 and is_constant_buffer and result.host.size % 16):
        harmless.append(codes.HOST_TOO_SMALL)
    diagnostics = tuple(
        replace(each, severity="note")
        if each.severity == "warning" and (each.code in harmless or each not in result.findings)
        else each
        for each in result.diagnostics
    )
    return pair._replace(outcome=replace(result, diagnostics=diagnostics))
