"""C and C++ text as tokens, in which a bracket holds the tokens inside it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shaderlayout.diagnostics import Source, TextSpan, limits

_TOKEN = re.compile(
    r"""(//[^\n]*|/\*.*?\*/)|^[ \t]*(\#[ \t]*\w*)(?:\\\r?\n|[^\n])*"""
    r"""|R"(\w*)\(.*?\)\3"|"(?:\\.|[^"\\\n])*"|\d[\w'.]*|'(?:\\.|[^'\\\n])+'|\w+|::|->|[-+=!<>]=|\S""",
    re.DOTALL | re.MULTILINE,
)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


class Token(NamedTuple):
    """A word or a mark. An opening bracket stands for its whole group, which is `inside`."""

    text: str
    span: TextSpan
    inside: tuple[Token, ...] = ()


Tokens = Sequence[Token]


def tokenize(source: Source) -> Tokens:
    """A file's tokens. Of its directives, only `#if` and its like are kept, as one token `#`."""
    stack: list[tuple[Token | None, list[Token]]] = [(None, [])]

    def close() -> None:
        opener, inside = stack.pop()
        assert opener is not None
        stack[-1][1].append(opener._replace(inside=tuple(inside)))

    for found in _TOKEN.finditer(source.text):
        if found[1] or (found[2] and not re.search("if|else", found[2])):
            continue
        token = Token("#" if found[2] else found[0], TextSpan(source, *found.span()))
        if token.text in _CLOSERS:
            limits.NESTING.check(len(stack), token.span)
            stack.append((token, []))
        elif (opener := stack[-1][0]) and token.text == _CLOSERS[opener.text]:
            close()
        else:
            stack[-1][1].append(token)
    while len(stack) > 1:
        close()
    return stack[0][1]


def split(tokens: Tokens, separator: str = ",") -> list[Tokens]:
    pieces: list[list[Token]] = [[]]
    for token in tokens:
        if token.text == separator:
            pieces.append([])
        else:
            pieces[-1].append(token)
    return [piece for piece in pieces if piece]


def flattened(tokens: Tokens) -> Iterator[Token]:
    for token in tokens:
        yield token
        yield from flattened(token.inside)


def spelling(tokens: Tokens) -> str:
    text = " ".join(
        f"{each.text}{spelling(each.inside)}{_CLOSERS[each.text]}"
        if each.text in _CLOSERS
        else each.text
        for each in tokens
    )
    return re.sub(r" (?=[(\[,.]|::)|(?<=::) |(?<=\.) ", "", text)


def text_at(tokens: Tokens, at: int) -> str:
    """The text at a position, which is empty outside the tokens."""
    return tokens[at].text if 0 <= at < len(tokens) else ""


def rest_of_statement(tokens: Tokens, start: int) -> Tokens:
    end = start
    while text_at(tokens, end) not in (";", ""):
        end += 1
    return tokens[start:end]
