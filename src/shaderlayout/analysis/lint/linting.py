"""The list of checks, and running them. An error is a real hazard; the rest is advice."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from shaderlayout.analysis.lint import hazards, portability, waste
from shaderlayout.analysis.lint.settings import Settings
from shaderlayout.analysis.silencing import is_silenced
from shaderlayout.diagnostics.diagnostic import Diagnostic
from shaderlayout.diagnostics.source import Span
from shaderlayout.shader.block import Block
from shaderlayout.shader.shader import Shader

BlockCheck = Callable[[Block, Shader, Settings], Iterable[Diagnostic]]
ShaderCheck = Callable[[Shader], Iterable[Diagnostic]]

# These see only blocks whose layout is known.
_BLOCK_CHECKS: tuple[BlockCheck, ...] = (
    hazards.over_limit,
    hazards.bools,
    portability.between_compilers,
    portability.between_apis,
    waste.better_order,
    waste.sparse_arrays,
)
_SHADER_CHECKS: tuple[ShaderCheck, ...] = (hazards.driver_layouts, hazards.shared_bindings)

# The readers warn of these. They mean that data is not where the source says, so here they fail.
_READERS_HAZARDS = frozenset(
    ("specialized-array", "compilers-differ", "offset-overlap", "ignored-qualifier")
)


def lint_shader(shader: Shader, settings: Settings) -> list[Diagnostic]:
    """A struct that several blocks use is reported once."""
    found = {
        (each.code, each.message, str(each.span)): each for each, _ in _unsilenced(shader, settings)
    }
    return sorted(found.values(), key=lambda each: (each.span and each.span.line) or 0)


def lint_by_block(shader: Shader, settings: Settings) -> dict[Block | None, list[Diagnostic]]:
    """Each block's findings. Those about no one block are under `None`."""
    found: dict[Block | None, list[Diagnostic]] = {}
    for each, block in _unsilenced(shader, settings):
        found.setdefault(block or _block_at(shader, each.span), []).append(each)
    return found


def _block_at(shader: Shader, span: Span | None) -> Block | None:
    for block in shader.blocks.values() if span and span.line else ():
        declarations = (block.declaration, *block.declaration.members)
        if any(str(each.span) == str(span) for each in declarations):
            return block
    return None


def _unsilenced(shader: Shader, settings: Settings) -> Iterator[tuple[Diagnostic, Block | None]]:
    return (
        (each, block)
        for each, block in _findings(shader, settings)
        if each.code not in settings.ignore
        and not is_silenced(each.code, each.span, block and block.span)
    )


def _findings(shader: Shader, settings: Settings) -> Iterator[tuple[Diagnostic, Block | None]]:
    for each in shader.diagnostics:
        yield replace(each, severity="error") if each.code in _READERS_HAZARDS else each, None
    for shader_check in _SHADER_CHECKS:
        yield from ((each, None) for each in shader_check(shader))
    for block in shader.blocks.values():
        for check in _BLOCK_CHECKS if block.known_layout else ():
            yield from ((each, block) for each in check(block, shader, settings))
