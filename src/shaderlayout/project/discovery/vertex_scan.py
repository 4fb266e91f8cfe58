"""A quick scan of a host file for the types that its vertex attribute tables speak of."""

import re
from typing import NamedTuple

from shaderlayout.diagnostics import Error
from shaderlayout.project.discovery.host_index import blank_comments_and_literals
from shaderlayout.project.discovery.records import Place
from shaderlayout.project.workspace import Workspace

_HAS_TABLE = re.compile("VertexBufferLayout|VertexInput(?:Attribute|Binding)Desc|StrideInBytes")
_CAPITALIZED = re.compile(r"\b[A-Z][a-z]\w*")
_RUST_ITEM = re.compile(r"\b(?:fn|const|(?<!')static)\s+(?!fn\b)(\w+)")
_BARE_TABLE = re.compile(r"VertexBufferLayout\s*\{\s*array_stride\s*:(?![^,]*(?:size_of|Self))")
_TYPE = r"(?:struct\s+)?(?:\w+::)*(\w+)"
_MEASURED_FOR_TABLE = re.compile(
    rf"\boffset_?of!?\s*\(\s*{_TYPE}"
    rf"|[sS]tride(?:InBytes)?\s*[:=][\w\s:]*\bsize_?of\s*(?:\(|::<)\s*{_TYPE}"
    rf"|\bsizeof\s*\(\s*{_TYPE}\s*\)\s*,\s*(?:VK_VERTEX_INPUT_RATE|vk::VertexInputRate)"
    r"|\bimpl\b[^{;]*?(\w+)\s*\{(?:(?!\bimpl\b)[\s\S]){0,2000}?"
    r"(?:->|\b[A-Z_]+:)\s*(?:wgpu::)?VertexBufferLayout<"
)


class TableEvidence(NamedTuple):
    """What a quick scan of one host file says of vertex types.

    measured   the types whose size or offsets its tables take, or whose `impl` has a table.
    mentioned  the words in its code that may be the names of types.
    bare       wgpu's tables whose stride is not the size of a type.
    """

    measured: frozenset[str] = frozenset()
    mentioned: frozenset[str] = frozenset()
    bare: tuple[Place, ...] = ()


def scan_tables(workspace: Workspace, path: str) -> TableEvidence:
    """The job for one host file near a vertex shader."""
    try:
        code = blank_comments_and_literals(workspace.files.source(path).text)
    except Error:
        return TableEvidence()
    mentioned = frozenset(_CAPITALIZED.findall(code))
    if not _HAS_TABLE.search(code):
        return TableEvidence(mentioned=mentioned)
    measured = (each[each.lastindex or 0] for each in _MEASURED_FOR_TABLE.finditer(code))
    bare = (
        Place(path, code.count("\n", 0, each.start()) + 1, items[-1])
        for each in _BARE_TABLE.finditer(code)
        if (items := _RUST_ITEM.findall(code, 0, each.start()))
    )
    by_name = {each.name: each for each in bare}
    return TableEvidence(frozenset(measured), mentioned, tuple(by_name.values()))
