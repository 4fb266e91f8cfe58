"""The source's comments and blank lines, which the lexer leaves in the gaps between tokens."""

import re

from shaderlayout.syntax.tokens import Tokens
from shaderlayout.translate.tree.ir import Comment

_COMMENT = re.compile(r"//+(.*)|/\*+((?s:.*?))\*+/|\n[ \t\r]*(?=\n)")
_UP_TO_LAST_DIRECTIVE = r"(?s:.*)(?:^|\n)[ \t]*#.*"
_MARGIN = r"(?m)^[ \t]*\*(?!\S)"


def comments_before(tokens: Tokens, at: int) -> list[Comment]:
    """The comments before a token: one that ends the line before, and the lines between."""
    gap, follows = tokens.gap_before(at)
    if "/" not in gap and gap.count("\n") < 2:
        return []
    comments = []
    first = _COMMENT.match(gap.lstrip(" \t")) if follows else None
    if first and first[0][0] == "/" and "\n" not in first[0]:
        comments.append(Comment(_lines(first[0]), trailing=True))
        gap = first.string[first.end() :]
    # What lies before a directive may be of code that is switched off, or of a macro.
    if "#" in gap and (skipped := re.match(_UP_TO_LAST_DIRECTIVE, gap)):
        gap = gap[skipped.end() :]
    if lines := _lines(gap):
        comments.append(Comment(lines))
    return comments


def _lines(gap: str) -> list[str]:
    """The lines of the comments in a gap. An empty one stands for a blank line of the source."""
    lines: list[str] = []
    for found in _COMMENT.finditer(gap):
        if found[1] is not None:
            lines.append(found[1].rstrip() or " ")
        elif found[2] is not None:
            from textwrap import dedent

            first, _, rest = found[2].partition("\n")
            text = f"{first.strip()}\n{dedent(re.sub(_MARGIN, '', rest))}".strip()
            lines += [f" {line.rstrip()}" for line in text.split("\n")]
        elif lines[-1:] != [""]:
            lines.append("")
    return [line.expandtabs(4) for line in lines]
