"""Inlay hints: each member's offset and the padding after it, and the size of a struct or block."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache

from shaderlayout.diagnostics import TextSpan
from shaderlayout.lsp.declarations import Declared, is_unbounded, padding_after, struct_alone
from shaderlayout.lsp.documents import Json, Range
from shaderlayout.lsp.places import Places
from shaderlayout.lsp.project import HintSettings

# The rest of a declarator. A comma inside brackets, as in `array<f32, 4>`, does not end it.
_BRACKETED = r"\([^()\n]*\)|\[[^][\n]*\]|<(?:[^<>\n]|<(?:[^<>\n]|<[^<>\n]*>)*>)*>"
_REST = re.compile(rf"(?:[ \t]*(?:{_BRACKETED}|[^\s;,{{}}/\\\"]))*(?:[ \t]*[;,])?")
_LONGEST_REST = 400


def inlay_hints(
    places: Places, found: list[Declared], lines: Range, wanted: HintSettings
) -> list[Json]:
    """Where a declaration has several layouts, a hint lists their numbers, as in `16 | 12`."""
    paddings = cache(padding_after)
    # A macro's members all lie at the macro's name, where hints could not be told apart.
    counts = Counter(each.span.start for each in found if each.kind == "member")
    hints = []
    for declared in sorted(found, key=lambda each: each.span.start):
        span, nodes = declared.span, [use.node for use in declared.uses if use.node]
        if not nodes or not lines[0].line < span.physical_line <= lines[1].line + 1:
            continue
        labels = []
        if declared.kind != "member":
            wholes = list(map(struct_alone, nodes)) if declared.kind == "struct" else nodes
            is_at_name = span.text == declared.name and not counts[span.start]
            if wanted.offsets and is_at_name and not any(map(is_unbounded, wholes)):
                labels.append(f"size {_alternatives(each.member.size for each in wholes)}")
        elif counts[span.start] == 1:
            if wanted.offsets:
                labels.append(f"offset {_alternatives(each.member.offset for each in nodes)}")
            after = [paddings(each.parent).get(each.position) for each in nodes]
            if wanted.padding and any(after):
                labels.append(f"padding {_alternatives(it.size if it else 0 for it in after)}")
        if labels:  # Some editors run two hints at one position together.
            end = _end_of_declarator(span) if declared.kind == "member" else span.end
            position = places.position(span.source, end)._asdict()
            hints.append({"position": position, "label": ", ".join(labels), "paddingLeft": True})
    return hints


def _alternatives(numbers: Iterable[int]) -> str:
    return " | ".join(map(str, dict.fromkeys(numbers)))


def _end_of_declarator(span: TextSpan) -> int:
    rest = _REST.match(span.source.text, span.end, span.end + _LONGEST_REST)
    return rest.end() if rest else span.end
