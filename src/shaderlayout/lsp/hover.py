"""Hovers: the numbers of a member, a struct or a block, the rules behind them, and a byte map."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from shaderlayout.diagnostics import TextSpan
from shaderlayout.diagnostics.wording import counted, printable
from shaderlayout.lsp.declarations import (
    Declared,
    Use,
    at_cursor,
    is_unbounded,
    padding_after,
    struct_alone,
)
from shaderlayout.lsp.documents import Json, Position
from shaderlayout.lsp.navigation import Paired, paired_in
from shaderlayout.lsp.places import Places
from shaderlayout.lsp.workspace import EditorWorkspace
from shaderlayout.project.discovery.records import CheckedPair
from shaderlayout.report.drawing.byte_map import Drawing
from shaderlayout.report.drawing.terminal import grid_lines
from shaderlayout.report.text.styled import plain
from shaderlayout.report.text.table import layout_totals, rules_words, stride_words, why_no_layout
from shaderlayout.shader.members import MemberInfo
from shaderlayout.shader.vertex_layout import VertexInput

_MOST_SECTIONS = 6
_MOST_NAMED = 3
_ROWS_OF_A_TYPE, _ROWS_OF_A_MEMBER = 10, 4
_CHARACTERS_FOR_A_BYTE = 3


def shader_hover(
    workspace: EditorWorkspace, found: list[Declared], uri: str, position: Position
) -> Json | None:
    places = workspace.places
    source = places.source(uri)
    offset = places.offset(source, position)
    word = _word_at(TextSpan(source, offset, offset))
    chosen = [each for each in found if each.span.start <= offset <= each.span.end]
    chosen = chosen or [each for each in found if _is_named_by(each, word)]
    chosen = chosen or at_cursor(((each.span, each) for each in found), offset)
    sections = [section for each in chosen for section in _sections(each)]
    if sections and workspace.configuration_error:
        sections.insert(0, "The configuration cannot be read, so its flags are not applied.")
    return _hover(sections, places, word)


def _word_at(cursor: TextSpan) -> TextSpan:
    start, column = cursor.start - cursor.column + 1, cursor.column - 1
    words = (it for it in re.finditer(r"\w+", cursor.line_text) if it.start() <= column <= it.end())
    word = next(words, None)
    return TextSpan(cursor.source, start + word.start(), start + word.end()) if word else cursor


def _is_named_by(declared: Declared, word: TextSpan) -> bool:
    """Whether a word is a struct's name, or the instance name after a block's closing brace."""
    if declared.kind == "struct":
        return word.text == declared.name
    instances = (use.block.instance for use in declared.uses if declared.kind == "block")
    return word.text in instances and word.source.text[: word.start].rstrip().endswith("}")


def _hover(sections: Iterable[str], places: Places, word: TextSpan) -> Json | None:
    sections = list(dict.fromkeys(sections))
    if (more := len(sections) - _MOST_SECTIONS) > 0:
        sections[_MOST_SECTIONS:] = [f"And {counted(more, 'more layout')}."]
    contents = {"kind": "markdown", "value": "\n\n---\n\n".join(sections)}
    return {"contents": contents, "range": places.location(word).range_json} if sections else None


def _sections(declared: Declared) -> Iterator[str]:
    """One section for each distinct layout, with the blocks and the flags that give it."""
    title = f"{declared.kind} {_code(declared.name)}"
    if not declared.uses:
        yield f"{title}\n\nNothing decides its layout, since no block with a layout holds it."
    layouts: dict[object, list[Use]] = {}
    for use in declared.uses:
        node = use.node
        key = node and (node.element if declared.kind == "struct" else node.member)
        padding = node and node.parent and declared.kind == "member" and _padding_size(node)
        layouts.setdefault((key, padding, use.block.rules), []).append(use)
    for uses in layouts.values():
        block, node, _ = uses[0]
        origin = [rules_words(block)]
        holders = [use.block.name for use in uses if use.block.kind != "struct"]
        if holders and declared.kind != "block":
            origin.append(f"in {_listed_briefly(holders)}")
        if len(layouts) > 1 and all(use.reading for use in uses):
            origin.append(f"with {_listed_briefly(use.reading for use in uses)}")
        if node is None:
            body = _sentence(why_no_layout(block))
        elif declared.kind == "member":
            title, body = f"{_code(node.name)}: {_code(node.type_name)}", _member(node)
        elif declared.kind == "struct":
            arrays = (use.node.levels for use in uses if use.node)
            body = _whole(struct_alone(node), (each[-1].stride for each in arrays if each))
        else:
            body = _whole(node)
        yield f"{title} ({', '.join(origin)})\n\n{body}"


def _padding_size(node: MemberInfo) -> int:
    padding = padding_after(node.parent).get(node.position) if node.parent else None
    return padding.size if padding else 0


def _numbers(node: MemberInfo) -> str:
    size = "size set by the buffer" if is_unbounded(node) else f"size {node.member.size}"
    facts = [f"offset {node.member.offset}", size, f"alignment {node.member.align}"]
    return ", ".join(facts + stride_words(node))


def _member(node: MemberInfo) -> str:
    assert node.parent
    lines = [f"**{_numbers(node)}**"]
    notes = []
    if node.parent.start:
        notes.append(f"As {_code(node.path)}, it is at byte {node.start} of the block.")
    before = next((each for each in node.parent.padding() if each.before is node), None)
    lead = f"{counted(before.size, 'byte')} of padding before it" if before else "It starts here"
    notes.append(_sentence(f"{lead}, because {node.reason}"))
    notes += (_sentence(str(reason)) for reason in node.inner_reasons)
    if after := padding_after(node.parent).get(node.position):
        amount = counted(after.size, "byte")
        notes.append(_sentence(f"{amount} of padding after it, because {after.reason}"))
    lines.append("\n".join(f"- {each}" for each in notes))
    whole = struct_alone(node.parent) if node.parent.parent or node.parent.levels else node.parent
    return "\n\n".join([*lines, _map(whole, _ROWS_OF_A_MEMBER, node.member.offset)])


def _whole(root: MemberInfo, strides: Iterable[int] = ()) -> str:
    """A block or a struct. `strides` are those of the arrays that hold it."""
    layout, size = root.member.layout, root.member.size
    facts = [] if is_unbounded(root) else [f"size {size}"]
    facts += [f"alignment {layout.align}", *stride_words(root)]
    totals = _sentence(layout_totals(layout, size))
    if in_arrays := " or ".join(map(str, dict.fromkeys(strides))):
        totals += f" In an array, it has stride {in_arrays}."
    return f"**{', '.join(facts)}**\n\n{totals}\n\n{_map(root, _ROWS_OF_A_TYPE)}"


def _map(root: MemberInfo, most_rows: int, around: int | None = None) -> str:
    """A few rows of the byte map, from the start or from just before a byte."""
    rows = Drawing(root, around).rows
    first = max(0, sum(row[0].start <= (around or 0) for row in rows) - 2)
    shown = rows[first : first + most_rows]
    if not shown:
        return ""
    lines = plain(grid_lines(shown, len(str(shown[-1][0].start)), _CHARACTERS_FOR_A_BYTE))
    more = "\n..." if first + most_rows < len(rows) else ""
    return f"```text\n{lines.rstrip().replace('`', '')}{more}\n```"


def host_hover(
    places: Places, pairs: Sequence[CheckedPair], uri: str, position: Position
) -> Json | None:
    """The shader's side of the host's struct or member at a position."""
    source = places.source(uri)
    offset = places.offset(source, position)
    found = at_cursor((it for it in paired_in(places, pairs, uri) if it[1].is_host), offset)
    return _hover(map(_shader_side, found), places, _word_at(TextSpan(source, offset, offset)))


def _shader_side(paired: Paired) -> str:
    """Vertex inputs have no offsets of their own, since the pipeline decides those."""
    result, _, node, others = paired
    shader, inputs = result.shader, result.shader.vertex_inputs
    origin = f"{_code(shader.name)} in {_code(shader.path or '')}"
    origin += f" ({shader.rules})" if shader.rules else ""

    def named(member: MemberInfo) -> str:
        text = f"{_code(member.name)}: {_code(member.type_name)}"
        return f"{text} at {_input_place(inputs[member.position])}" if inputs else text

    if node.parent is None:
        verdict = "matches" if result.ok else "differs from"
        title = f"{_code(result.host.name)}, of size {result.host.size}, {verdict} {origin}"
        listed = (f"- {named(each)}" for each in shader.root.children)
        return "\n\n".join([title, "\n".join(listed) if inputs else _whole(shader.root)])
    parts = [f"{_code(node.name)} in the host: {_numbers(node)}"]
    for other in others:
        parts.append(f"{named(other)} of {origin}")
        if not inputs:
            parts.append(_member(other) if other.parent else _whole(other))
    return "\n\n".join(parts if others else [*parts, f"No member of {origin} corresponds to it."])


def _input_place(input: VertexInput) -> str:
    slot = input.slots[0]
    return _code(slot.semantic) if slot.semantic else f"location {slot.location}"


def _listed_briefly(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    more = [f"{len(distinct) - _MOST_NAMED} more"] if len(distinct) > _MOST_NAMED else []
    return " or ".join([*map(_code, distinct[:_MOST_NAMED]), *more])


def _sentence(clause: str) -> str:
    return f"{clause[:1].upper()}{clause[1:]}."


def _code(text: str) -> str:
    """The user's text as a code span, from which no Markdown can escape."""
    text = printable(text) or "(unnamed)"
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
