"""The findings that weigh less in a whole project, where a healthy one should be quiet."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from shaderlayout.analysis.check.result import CheckResult, Finding
from shaderlayout.diagnostics import Diagnostic, Error, codes
from shaderlayout.project.discovery.records import CheckedPair
from shaderlayout.project.discovery.unread_builds import check_readable_builds
from shaderlayout.project.pairs import FileTarget, Pair
from shaderlayout.project.workspace import Workspace


def check_leniently(workspace: Workspace, pair: Pair) -> CheckResult | Diagnostic:
    """Check a pair, with only a warning for what working programs commonly have.

    That is an integer which is signed on one side, and in desktop OpenGL missing tail padding.
    The verdict comes from a check without those findings. They would otherwise make every reading
    fail alike, and so hide another fault that only one reading has.
    """
    strict = check_readable_builds(workspace, pair)
    if isinstance(strict, CheckResult) and strict.ok:
        return strict
    if isinstance(strict, CheckResult) and not pair.options.constants:
        errors = [each for each in strict.findings if each.severity == "error"]
        if errors and all(_is_specialized_length(each, strict) for each in errors):
            note = "that length is a specialization constant's default, which a pipeline may change"
            hint = "give the pipeline's value with `--constant`, or in the configuration"
            return replace(errors[0], notes=(note,), help=hint)
    tolerated = {codes.SIGN_MISMATCH}
    if _is_desktop_glsl(workspace, pair):
        tolerated.add(codes.HOST_TOO_SMALL)
    outcome = check_readable_builds(workspace, replace(pair, ignore=pair.ignore | tolerated))
    if isinstance(outcome, Diagnostic) or isinstance(strict, Diagnostic):
        return outcome
    warnings = (replace(it, severity="warning") for it in strict.findings if it.code in tolerated)
    return replace(outcome, diagnostics=(*outcome.diagnostics, *warnings))


def _is_specialized_length(finding: Finding, result: CheckResult) -> bool:
    return finding.code in (codes.LENGTH_MISMATCH, codes.SHAPE_MISMATCH) and any(
        each.declaration.specialized and each.path == finding.shader.member
        for each in result.shader.root.distinct_members
    )


def _is_desktop_glsl(workspace: Workspace, pair: Pair) -> bool:
    """WebGL and WebGPU refuse a short buffer. Desktop OpenGL only leaves it undefined."""
    with suppress(Error):
        if isinstance(pair.shader, FileTarget):
            shader = workspace.shader(pair.shader.path, pair.options)
            return shader.glsl is not None and not shader.glsl.es and shader.api != "webgpu"
    return False


def quieted(pair: CheckedPair, uses_direct3d11: bool) -> CheckedPair:
    """Make notes of missing tail padding, and of members past the end of a stage's block.

    Where WebGPU or WebGL would refuse the buffer, the finding is an error and stays one. It stays a
    warning for desktop OpenGL, and for a constant buffer whose size Direct3D 11 refuses.
    """
    if (result := pair.result) is None:
        return pair
    block = result.shader.block
    is_constant_buffer = result.shader.api == "direct3d" and block and block.kind == "uniform"
    harmless = [codes.EXTRA_MEMBER]
    is_refused = uses_direct3d11 and is_constant_buffer and result.host.size % 16
    if not is_refused and result.shader.api != "opengl":
        harmless.append(codes.HOST_TOO_SMALL)
    diagnostics = tuple(
        replace(each, severity="note")
        if each.severity == "warning" and (each.code in harmless or each not in result.findings)
        else each
        for each in result.diagnostics
    )
    return pair._replace(outcome=replace(result, diagnostics=diagnostics))
