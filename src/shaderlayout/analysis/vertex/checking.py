"""Checking one host type against some vertex inputs, with its attribute table if one is seen."""

from collections.abc import Sequence
from dataclasses import replace

from shaderlayout.analysis.check.checking import reading_diagnostics
from shaderlayout.analysis.check.result import CheckResult, Side
from shaderlayout.analysis.silencing import is_silenced
from shaderlayout.analysis.vertex.choosing import likeliest_tables, split_twins
from shaderlayout.analysis.vertex.coverage import report_unfed
from shaderlayout.analysis.vertex.findings import Findings
from shaderlayout.analysis.vertex.input_slots import check_input_slots
from shaderlayout.analysis.vertex.members import check_members
from shaderlayout.analysis.vertex.pair import NearbyStruct, VertexPair
from shaderlayout.analysis.vertex.tables import TableCheck, key_of
from shaderlayout.diagnostics import Diagnostic, InputError, Severity, codes
from shaderlayout.shader.attribute_tables import AttributeTable


def check_vertices(
    shader: Side,
    host: Side,
    ignore: frozenset[str],
    tables: Sequence[AttributeTable] = (),
    structs: Sequence[NearbyStruct] = (),
) -> CheckResult:
    """The verdict on a host type as the element of a vertex buffer.

    `structs` are those of the host's file. Raises an `Error` if an input may be fed wrongly or not
    at all, and the source does not say.
    """
    pair = VertexPair(shader, host, tables, structs, ignore)
    tried = [(each, _check_with_table(pair, each)) for each in likeliest_tables(pair)]
    tried.sort(key=lambda each: (each[1].errors, len(each[1].unproved)))
    chosen, findings = tried[0] if tried else (None, check_members(pair))
    own = [each for each in pair.tables if each.is_own]
    foreign = [each for each in tables if not each.may_be_for(shader.path)]
    # The type's other tables must still fit it. One that has its own shaders is checked with them.
    for table in (*own, *(each for each in foreign if not each.has_own_shaders)):
        if table.entries and table is not chosen:
            TableCheck(table, (), pair.fields, findings).run()
    unread = [each for each in own or (() if chosen else pair.tables) if each.problem]
    if not (chosen or unread):
        problem = "other sources have tables for the type too, and any may be the shader's"
        unread = [each._replace(is_own=False, problem=problem) for each in foreign[:1]]
    scope = _table_note(chosen, host) if chosen else _no_table_note(pair)
    if chosen:
        _report_rivals(pair, chosen, tried[1:], findings)
    if not findings.errors and findings.unproved:
        raise _no_verdict(findings.unproved[0])
    remarks = (
        each
        for each in (*map(_unread_warning, unread), scope)
        if each.code not in ignore and not is_silenced(each.code, each.span)
    )
    diagnostics = (*reading_diagnostics(shader, host, ignore), *findings.found, *remarks)
    return CheckResult(shader, host, diagnostics, tuple(findings.paired))


def _check_with_table(pair: VertexPair, table: AttributeTable) -> Findings:
    """A table can be held against the inputs only if they have its kind of key."""
    has_keys = any(key_of(each, table) is not None for each in pair.inputs)
    findings = pair.new_findings() if has_keys else check_members(pair)
    check = TableCheck(table, pair.inputs if has_keys else (), pair.fields, findings)
    check.run()
    if check.fed:
        check_input_slots(pair, table, findings)
        report_unfed(pair, findings, check.fed, check.unfed, table)
    elif has_keys and not findings.errors:
        message = f"the table has no attribute for any input of `{pair.shader.name}`"
        findings.add(codes.MISSING_ATTRIBUTE, message, pair.inputs[0], None, in_table=table.span)
    return findings


def _report_rivals(
    pair: VertexPair,
    chosen: AttributeTable,
    tried: Sequence[tuple[AttributeTable, Findings]],
    findings: Findings,
) -> None:
    """Report each other table that is as likely to be the pair's, and does not fit."""
    rivals = [each for each in tried if each[0].span is not chosen.span]
    for twin in split_twins(pair, chosen):
        rivals.append((twin, faults := pair.new_findings()))
        check_input_slots(pair, twin, faults)
    for _, faults in rivals:
        errors = (each for each in faults.found if each.severity == "error")
        if fault := next(errors, None) or next(iter(faults.unproved), None):
            message = f"another table is as likely to be used, and does not fit: {fault.message}"
            findings.add(
                codes.ATTRIBUTE_TABLE, message, None, None, in_table=fault.span, is_proved=False
            )


def _no_verdict(unproved: Diagnostic) -> InputError:
    """The error keeps the finding whole, with its place on each side."""
    note = (
        "the source does not show whether that is meant, so there is no verdict; "
        f"if it is meant, silence or ignore `{unproved.code}`"
    )
    error = InputError(unproved.code, unproved.message)
    error.diagnostic = replace(unproved, notes=(*unproved.notes, note))
    return error


def _table_note(table: AttributeTable, host: Side) -> Diagnostic:
    message = "the offsets and formats are those of this table"
    if table.stride is None:
        message += f", and the stride is taken to be the type's size, {host.size}"
    return Diagnostic("note", codes.ATTRIBUTE_TABLE, message, table.span)


def _no_table_note(pair: VertexPair) -> Diagnostic:
    message = "no attribute table was read, so this shows only that formats exist for the inputs"
    notes = ["the offsets, formats, locations and stride that the program gives are not checked"]
    if table := next((each for each in pair.tables if each.entries), None):
        notes.append(f"the table at {table.span} is taken to be for another type or shader")
    return Diagnostic("note", codes.NO_ATTRIBUTE_TABLE, message, notes=tuple(notes))


def _unread_warning(table: AttributeTable) -> Diagnostic:
    severity: Severity = "warning" if table.is_own else "note"
    message = f"this attribute table is not checked, because {table.problem}"
    return Diagnostic(severity, codes.UNREAD_ATTRIBUTE_TABLE, message, table.span)
