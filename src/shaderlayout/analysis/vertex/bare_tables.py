"""Checking an attribute table that stands alone, as one does for vertices that come from a file."""

from collections.abc import Sequence
from dataclasses import replace

from shaderlayout.analysis.check.result import CheckResult, Side
from shaderlayout.analysis.vertex.checking import check_vertices
from shaderlayout.analysis.vertex.pairing import inputs_of
from shaderlayout.analysis.vertex.tables import key_of
from shaderlayout.diagnostics import InputError, codes
from shaderlayout.shader.attribute_tables import AttributeTable, TableEntry
from shaderlayout.shader.declaration import Declaration
from shaderlayout.shader.host_languages import CPP, RUST
from shaderlayout.types.layouts import ArrayLayout, Layout, Member, ScalarLayout, StructLayout


def check_bare_table(
    shader: Side, tables: Sequence[AttributeTable], ignore: frozenset[str]
) -> CheckResult:
    """The worst verdict among some tables of one name, less those that are for other shaders.

    Where a storage buffer holds the inputs' struct, the vertices are taken to come from there.
    """
    if unread := next((each for each in tables if each.problem), None):
        message = f"this attribute table cannot be checked, because {unread.problem}"
        raise InputError(codes.UNREAD_ATTRIBUTE_TABLE, message, unread.span)
    inputs = inputs_of(shader)
    feeding = [
        table
        for table in tables
        if not {key_of(each, table) for each in inputs}.isdisjoint(e.key for e in table.entries)
    ]
    results = (_check(shader, each._replace(is_own=True), ignore) for each in feeding or tables)
    return min(results, key=bool)


def _check(shader: Side, table: AttributeTable, ignore: frozenset[str]) -> CheckResult:
    host = _side(table)
    if stored := shader.stored_inputs:
        size = stored.stride or stored.size
        declaration = stored.declaration._replace(span=table.span)
        host = replace(host, layout=stored.layout, size=size, declaration=declaration)
    result = check_vertices(shader, host, ignore, [table])
    if stored and not result.ok:
        note = (
            f"the vertices are taken to be the `{stored.name}`s that a buffer of the shader holds"
        )
        first, *rest = result.findings
        others = [each for each in result.diagnostics if each not in result.findings]
        return replace(
            result, diagnostics=(replace(first, notes=(*first.notes, note)), *rest, *others)
        )
    return result


def _side(table: AttributeTable) -> Side:
    """The struct that a table describes, with a member for each offset."""
    entries = sorted(
        {each.offset: each for each in table.entries}.values(), key=lambda each: each.offset
    )
    members = [Member(f"at_{each.offset}", _layout(each), each.offset) for each in entries]
    end = max((each.offset + each.format.size for each in entries), default=0)
    layout = StructLayout(table.name, members, size=max(end, table.stride or 0), checked=False)
    declarations = tuple(Declaration(each.format.stored.name, each.span) for each in entries)
    return Side(
        name=table.name,
        path=table.span.path,
        language=RUST.name if table.api == "webgpu" else CPP.name,
        size=layout.size,
        layout=layout,
        declaration=Declaration(table.name, table.span, declarations),
    )


def _layout(entry: TableEntry) -> Layout:
    stored = entry.format.stored
    return ArrayLayout(ScalarLayout(stored), entry.format.size // stored.size)
