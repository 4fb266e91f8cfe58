"""The tables in which a host's source tells its API where each vertex attribute lies."""

from typing import NamedTuple

from shaderlayout.diagnostics import Span
from shaderlayout.shader.languages import Api
from shaderlayout.shader.vertex_formats import VertexFormat

InputKey = int | str
"""How a table names a shader's input: by location, or by a semantic such as `TEXCOORD0`."""


class TableEntry(NamedTuple):
    """One attribute."""

    key: InputKey
    format: VertexFormat
    offset: int
    span: Span


class AttributeTable(NamedTuple):
    """The attributes of one vertex buffer, as they bear on one host type.

    name        that of its variable, or of the constant or the function that it stands in.
    is_own      the source ties it to the type, as by `offsetof` or an `impl`. Otherwise the source
                ties it to no type at all.
    stride      `None` where the source does not give it beside the table.
    other_keys  the inputs that the program feeds from other buffers.
    is_whole    a pipeline that uses it has no inputs beyond `entries` and `other_keys`.
    problem     why it could not be read, in which case it has no entries.
    """

    api: Api
    name: str
    span: Span
    is_own: bool = False
    entries: tuple[TableEntry, ...] = ()
    stride: int | None = None
    stride_span: Span | None = None
    other_keys: frozenset[InputKey] = frozenset()
    is_whole: bool = False
    problem: str | None = None
