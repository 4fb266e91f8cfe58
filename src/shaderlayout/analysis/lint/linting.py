"""The list of checks, and running them. An error is a real hazard; the rest is advice."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from shaderlayout.analysis import root_signatures
from shaderlayout.analysis.lint import hazards, limits, portability, waste
from shaderlayout.analysis.lint.settings import Settings
from shaderlayout.analysis.silencing import is_silenced
from shaderlayout.diagnostics import Diagnostic, Span, codes
from shaderlayout.shader.block import Block
from shaderlayout.shader.shader import Shader

BlockCheck = Callable[[Block, Shader, Settings], Iterable[Diagnostic]]
ShaderCheck = Callable[[Shader], Iterable[Diagnostic]]

# These two groups see only blocks whose layout is known.
_LAYOUT_CHECKS: tuple[BlockCheck, ...] = (
    hazards.invalid_in_vulkan,
    hazards.sizeof_steps,
    limits.over_limit,
    limits.structured_elements,
    waste.better_order,
    waste.sparse_arrays,
)
_PORTABILITY_CHECKS: tuple[BlockCheck, ...] = (
    hazards.bools,
    portability.between_compilers,
    portability.between_apis,
    portability.types_in_apis,
    limits.webgl_sizes,
)
_SHADER_CHECKS: tuple[ShaderCheck, ...] = (
    hazards.driver_layouts,
    hazards.shared_bindings,
    root_signatures.check_shader,
)

# The readers warn of these. They mean that data is not where the source says, so here they fail.
_READERS_HAZARDS = frozenset(
    (
        codes.SPECIALIZED_ARRAY,
        codes.COMPILERS_DIFFER,
        codes.OFFSET_OVERLAP,
        codes.IGNORED_QUALIFIER,
        codes.BINDING_CONFLICT,
        codes.INVALID_ROOT_SIGNATURE,
        codes.MATERIAL_BUFFER_DIFFERS,
    )
)


def lint_shader(shader: Shader, settings: Settings) -> list[Diagnostic]:
    """All of a shader's findings, by line. A struct that several blocks use is reported once."""
    findings = lint_whole(shader, settings)
    for block in shader.blocks.values():
        findings += lint_portability(block, shader, settings)
        findings += lint_layout(block, shader, settings)
    found = {(each.code, each.message, str(each.span)): each for each in findings}
    return sorted(found.values(), key=lambda each: (each.span and each.span.line) or 0)


def lint_whole(shader: Shader, settings: Settings) -> list[Diagnostic]:
    """The reader's warnings, and the findings that no block shows by itself."""
    # `hazards` reports driver layouts and Vulkan's invalid offsets itself, in more detail.
    found = [
        replace(each, severity="error") if each.code in _READERS_HAZARDS else each
        for each in (*shader.diagnostics, *shader.unreadable_diagnostics)
        if each.code != codes.DRIVER_LAYOUT
        and (shader.api != "vulkan" or each.code.group != "placement")
    ]
    found += (each for check in _SHADER_CHECKS for each in check(shader))
    return _unsilenced(found, settings, None)


def lint_layout(block: Block, shader: Shader, settings: Settings) -> list[Diagnostic]:
    """The findings about a block's offsets and size, which change with its rules."""
    return _run(_LAYOUT_CHECKS, block, shader, settings)


def lint_portability(block: Block, shader: Shader, settings: Settings) -> list[Diagnostic]:
    """The findings about how a block's declaration differs between APIs, compilers and hosts."""
    return _run(_PORTABILITY_CHECKS, block, shader, settings)


def _run(
    checks: Iterable[BlockCheck], block: Block, shader: Shader, settings: Settings
) -> list[Diagnostic]:
    if block.known_layout is None:
        return []
    found = (each for check in checks for each in check(block, shader, settings))
    return _unsilenced(found, settings, block.span)


def _unsilenced(
    found: Iterable[Diagnostic], settings: Settings, around: Span | None
) -> list[Diagnostic]:
    return [
        each
        for each in found
        if each.code not in settings.ignore and not is_silenced(each.code, each.span, around)
    ]
