"""What OpenGL's linker compares between GLSL stages, beyond their blocks and interfaces."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from shaderlayout.diagnostics import Span
from shaderlayout.types.declared import Type
from shaderlayout.types.numbers import Number

MemberQualifiers = Mapping[str, frozenset[str]]
"""By the name of a variable or a member, its qualifiers that every stage must repeat."""

_NONE: Mapping[str, Any] = {}


class LooseUniform(NamedTuple):
    """A uniform outside any block. Samplers, images and atomic counters are among them.

    offset       an atomic counter's.
    initializer  its tokens, joined by spaces.
    value        the numbers that the initializer gives; `None` if they cannot be worked out.
    qualifiers   memory qualifiers and, in GLSL ES, precisions.
    """

    name: str
    type: Type
    location: int | None = None
    offset: int | None = None
    initializer: str | None = None
    value: tuple[Number, ...] | None = None
    qualifiers: MemberQualifiers = _NONE
    span: Span | None = None


class GlslUnit(NamedTuple):
    """One GLSL compilation unit.

    version           `None` with no `#version`, which the program may add when it loads the text.
    output_modes      the layout qualifiers of a bare `out`, such as `max_vertices`.
    passes_through    it enables `GL_NV_geometry_shader_passthrough`, which needs no output modes.
    block_qualifiers  by the name of each storage block, its members' memory qualifiers.
    """

    version: int | None = None
    es: bool = False
    output_modes: frozenset[str] = frozenset()
    passes_through: bool = False
    uniforms: tuple[LooseUniform, ...] = ()
    block_qualifiers: Mapping[str, MemberQualifiers] = _NONE
