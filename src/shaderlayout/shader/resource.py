"""Textures, samplers and whatever else is bound but has no layout."""

from __future__ import annotations

from typing import Literal

from shaderlayout.diagnostics.source import Span
from shaderlayout.records import record
from shaderlayout.shader.binding import Bound

ResourceKind = Literal[
    "sampler",
    "texture",
    "combined_sampler",
    "storage_image",
    "uniform_texel_buffer",
    "storage_texel_buffer",
    "input_attachment",
    "acceleration_structure",
    "raw_buffer",
    "counter",
    "other",
]


@record(frozen=True, eq=False, repr=False, kw_only=True)
class Resource(Bound):
    """`stated_format` is that of a storage image or texel buffer, for `link` to compare."""

    kind: ResourceKind
    type_name: str
    stated_format: str | None = None
    span: Span | None = None
