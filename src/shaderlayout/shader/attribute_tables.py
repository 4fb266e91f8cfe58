"""The tables in which a host's source tells its API where each vertex attribute lies."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple

from shaderlayout.diagnostics import Span
from shaderlayout.shader.languages import LANGUAGES, Api
from shaderlayout.shader.vertex_formats import VertexFormat

InputKey = int | str
"""How a table names a shader's input: by location, or by a semantic such as `TEXCOORD0`."""


class TableEntry(NamedTuple):
    """One attribute. `per_instance` is its step mode, or `None` where that was not read."""

    key: InputKey
    format: VertexFormat
    offset: int
    span: Span
    per_instance: bool | None = None


_SHADER_SUFFIXES = {"vert", *(suffix for row in LANGUAGES.values() for suffix in row.suffixes)}


class NamedFiles(NamedTuple):
    """The files that some host code names in its strings, each as its folder and its name."""

    paths: frozenset[tuple[str, ...]] = frozenset()

    @classmethod
    def of(cls, code: str) -> "NamedFiles":
        """A compiled `x.spv` stands for the source `x`."""
        strings = re.findall(r'"([\w./\\-]+\.\w+)"', code)
        return cls(frozenset(_last_parts(each.removesuffix(".spv")) for each in strings))

    def has(self, path: str | None) -> bool:
        parts = _last_parts((path or "").removesuffix(".spv"))
        return any(each[-len(parts) :] == parts[-len(each) :] for each in self.paths)


def _last_parts(path: str) -> tuple[str, ...]:
    return tuple(each for each in PurePosixPath(path.replace("\\", "/")).parts if each != "..")[-2:]


class AttributeTable(NamedTuple):
    """The attributes of one vertex buffer, as they bear on one host type.

    name        that of its variable, or of the constant or the function that it stands in.
    is_own      the source ties it to the type, as by `offsetof` or an `impl`. Otherwise the source
                ties it to no type at all.
    stride      `None` where the source does not give it beside the table.
    zero_stride a stride of 0 that its file gives to one of several buffers, which may be its own.
    other_keys  the inputs that the program feeds from other buffers.
    is_whole    a pipeline that uses it has no inputs beyond `entries` and `other_keys`.
    whole_for   the shaders for which that holds, where it may not for those of other code.
    listed_keys for those shaders, the `other_keys`: the inputs of the buffers listed beside it.
    only_for    the shaders that it may be for, where other code has tables for the type too.
    problem     why it could not be read, in which case it has no entries.
    slot        Direct3D's input slot or Vulkan's binding, from which its buffer is read.
    has_buffer  whether the source gives that slot a buffer. `None` where it does not show this.
    siblings    the same list's attributes in each other slot, as far as they could be read.
    """

    api: Api
    name: str
    span: Span
    is_own: bool = False
    entries: tuple[TableEntry, ...] = ()
    stride: int | None = None
    stride_span: Span | None = None
    zero_stride: Span | None = None
    other_keys: frozenset[InputKey] = frozenset()
    is_whole: bool = False
    whole_for: NamedFiles = NamedFiles()
    listed_keys: frozenset[InputKey] = frozenset()
    only_for: NamedFiles | None = None
    problem: str | None = None
    slot: int = 0
    has_buffer: bool | None = None
    siblings: tuple["AttributeTable", ...] = ()

    @property
    def has_own_shaders(self) -> bool:
        """Whether it is only for some shaders, and its source does name one."""
        names = (parts[-1] for parts in (self.only_for.paths if self.only_for else ()))
        return any(not _SHADER_SUFFIXES.isdisjoint(each.lower().split(".")[1:]) for each in names)

    def may_be_for(self, shader_path: str | None) -> bool:
        return self.only_for is None or self.only_for.has(shader_path)
