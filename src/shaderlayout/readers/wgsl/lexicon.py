"""WGSL's comments and tokens.

`>` is always a token by itself, since only the parser knows whether `>>` closes two template
lists or shifts. Whatever is not ASCII and not a space may be part of a name: `\\w` lacks the
combining marks that many scripts need, and the parser checks each name that it takes.
A path such as `a::b` is one token.
"""

import re

from shaderlayout.diagnostics import InputError, Source, Span, TextSpan, codes, limits
from shaderlayout.syntax.lexer import NUMBER, Blanked, Lexicon, comment_lines

_NAME = r"[^\s\x00-@\[-^`{-\x7f][^\s\x00-/:-@\[-^`{-\x7f]*"
_TOKEN = re.compile(
    rf"\s*([(),;{{}}\[\]@>]|{_NAME}(?:\s{{0,200}}::\s*{_NAME}){{0,100}}"
    rf"|{NUMBER}"
    r'|"[^"\n]*"|->|<<=?|\+\+|--|&&|\|\||::|[-+*/%&|^<=!]=|\S)'
)
_COMMENT = re.compile(comment_lines("//[^\n\v\f\x85\u2028\u2029]*") + r"|/\*")
_COMMENT_BRACKET = re.compile(r"/\*|\*/")
_URL_SCHEME = re.compile(r'"\w+:\Z')  # `#import "embedded://a/b.wgsl"` holds no comment.
_DIRECTION_MARKS = "\u200e\u200f"  # Spaces to WGSL, but not to Python.


def _blank(source: Source) -> Blanked:
    text, position = source.text, 0
    parts: list[str] = []
    limits.COMMENTS.check(text.count("/*"), Span(source.path))
    while found := _COMMENT.search(text, position):
        if len(parts) == 2 * limits.COMMENTS.most:
            raise limits.COMMENTS.error(Span(source.path))
        start = found.start()
        if text[start - 1] == ":" and _URL_SCHEME.search(text, max(0, start - 40), start):
            parts += text[position:start], text[start : start + 2]
            position = start + 2
            continue
        end = _block_comment_end(source, start) if found[0] == "/*" else found.end()
        parts += text[position:start], " " * (end - start)
        position = end
    text = "".join(parts) + text[position:]
    for mark in _DIRECTION_MARKS:
        text = text.replace(mark, " ")
    return Blanked(text)


def _block_comment_end(source: Source, start: int) -> int:
    depth = 0
    for bracket in _COMMENT_BRACKET.finditer(source.text, start):
        depth += 1 if bracket[0] == "/*" else -1
        if not depth:
            return bracket.end()
    raise InputError(
        codes.SYNTAX_UNCLOSED,
        "this comment never ends",
        TextSpan(source, start, start + 2),
        notes=("in WGSL comments nest, so each `/*` inside it needs a `*/` of its own",),
    )


WGSL_LEXICON = Lexicon(_blank, _TOKEN, has_directive_lines=False)
