"""The string literals of Python, Rust, JavaScript and the C family, found without running code.

Each becomes a list of parts: pieces of text with their escapes decoded, and `Hole`s for what is
interpolated. Literals that the host joins, by putting them side by side or with `+`, become one.
"""

import io
import re
import tokenize
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from shaderlayout.diagnostics import Piece, Source, limits
from shaderlayout.readers.containers import C_FAMILY, COMMENT, JAVASCRIPT, PYTHON, RUST, suffix_of


class Hole(NamedTuple):
    """The place in the host's file of a value that is known only when the host runs."""

    start: int


class String(NamedTuple):
    """A string's value. It is written from `start` to `end`."""

    start: int
    end: int
    parts: list[Piece | Hole]


class _Literal(NamedTuple):
    """One literal. `escapes` and `holes` are the patterns that have a meaning in its `body`."""

    start: int
    end: int
    body: range
    escapes: str | None
    holes: str | None = None


_ESCAPE = r"\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|u\{[0-9a-fA-F]{1,5}\}|[0-7]{1,3}|(?s:.))"
_RUST_ESCAPE = rf"\\\n\s*|{_ESCAPE}"
_CONTROLS = {"n": "\n", "t": "\t", "r": " ", "f": " ", "v": " ", "\n": ""}
_BRACES = r"\{\{|\}\}|\{"
_PERCENT = r"%%|%(?:\(\w+\))?[-#0+.\d]*l{0,2}[a-z]"
_DOLLAR = r"\$\{"

_CHARACTER = r"'(?:[^'\\\n]|\\.[\w{}]{0,8})'"
_C_START = re.compile(
    r"""(?=[/'"uULR])"""  # Testing the first character makes the search five times as quick.
    rf'(?:{COMMENT}|{_CHARACTER}|(?P<open>\b(?:u8|[uUL])?R"(?P<raw>[^\s()\\]{{0,16}})\(|(?:\bu8)?"))'
)
_RUST_START = re.compile(rf'{COMMENT}|{_CHARACTER}|(?P<open>\b[bc]?r(?P<raw>#{{0,255}})"|")')
_REGULAR_EXPRESSION = r"[(,=:!&|?]\s*/(?![/*])(?:[^/\\\n]|\\.){1,500}/"
_JAVASCRIPT_START = re.compile(
    rf"{COMMENT}|{_REGULAR_EXPRESSION}|(?P<open>(?P<raw>String\.raw)?`|[\"'])"
)
_PYTHON_START = re.compile(r"([a-zA-Z]*)(\"\"\"|'''|\"|')")

# What may stand between and around the literals of one string, once comments are removed.
_OPERAND = r"[&\w.$:]+(?:\([^()]*\)|\[[^\[\]]*\]|\.\w+){0,20}"
_PLUS_VALUES = rf"(?:\+\s*{_OPERAND}\s*){{1,50}}"
_JOINER = re.compile(r"\+?")
_JOINER_WITH_VALUE = re.compile(rf"{_PLUS_VALUES}\+|[A-Z_][A-Z\d_]+(?:\([^()]*\))?")
_RUST_MACRO = re.compile(r"\b(?:(concat)|format\w*|write\w*)!\s*\(\s*(?:[&\w ]+,\s*)?\Z")
# A macro's text or a conditional literal, as in `= VERSION "..."` and `"..." #endif "..."`.
_C_PREFIX = re.compile(r"(?:[=(,{][\sA-Z\d_]*\b[A-Z_][A-Z\d_]+(?:\([^()]*\))?|#\s*endif)\Z")
_RUST_PREFIX = re.compile(r"\bconcat!\s*\((?:\s*\w+!\s*\([^()]*\)\s*,){1,20}\s*\Z")
_CPP_FORMAT = re.compile(r"\b(?:std|fmt)::format\s*\(\s*\Z")
_PRINTF = re.compile(r"printf\w*\s*\([^;\"]*\Z")
_LOOKED_AT = 200  # Characters before and after a literal.


def strings_in(source: Source) -> Iterator[String]:
    """Each string of a host's file, in order."""
    text, suffix = source.text, suffix_of(source.path)
    limits.BACKSLASHES.check(text.count("\\"))
    literals = _python_literals(source) if suffix in PYTHON else _literals(text, suffix)
    comment = r"#.*|\\\n" if suffix in PYTHON else rf"{COMMENT}|\\\n"
    group: list[_Literal | Hole] = []
    start = end = 0
    for count, literal in enumerate(literals):
        limits.COMMENTS.check(count)
        gap = re.sub(comment, "", text[end : literal.start]).strip()
        is_listed = gap == "," and suffix in RUST and _rust_macro(text, start) == "concat"
        if group and _JOINER_WITH_VALUE.fullmatch(gap):
            group.append(Hole(end))
        elif not group or not (
            is_listed or (_JOINER.fullmatch(gap) and (gap or suffix not in JAVASCRIPT))
        ):
            if group:
                yield _string(source, suffix, start, end, group)
            start = literal.start
            group = [Hole(start)] if _follows_unknown_text(text, start, gap, suffix) else []
        group.append(literal)
        end = literal.end
    if group:
        yield _string(source, suffix, start, end, group)


def _follows_unknown_text(text: str, start: int, gap: str, suffix: str) -> bool:
    """Whether `gap`, the code before the literal at `start`, joins it to some other text."""
    if suffix in C_FAMILY and _C_PREFIX.search(gap[-_LOOKED_AT:]):
        return True
    if suffix in RUST and _RUST_PREFIX.search(text, max(0, start - _LOOKED_AT), start):
        return True
    return gap.rstrip("( \n\t").endswith(("+", "+="))


def _rust_macro(text: str, start: int) -> str | None:
    """`concat` or `format`, if a string is the argument of such a macro."""
    found = _RUST_MACRO.search(text, max(0, start - _LOOKED_AT), start)
    return (found[1] or "format") if found else None


def _string(
    source: Source, suffix: str, start: int, end: int, group: list[_Literal | Hole]
) -> String:
    text, holes = source.text, None
    after = text[end : end + _LOOKED_AT].lstrip(") \n\t")
    if suffix in PYTHON:
        holes = _BRACES if after.startswith(".format(") else _PERCENT if after[:1] == "%" else None
    elif suffix in RUST:
        holes = _BRACES if _rust_macro(text, start) == "format" else None
    elif _PRINTF.search(text, max(0, start - _LOOKED_AT), start):
        holes = _PERCENT
    elif _CPP_FORMAT.search(text, max(0, start - _LOOKED_AT), start):
        holes = _BRACES
    parts: list[Piece | Hole] = []
    for each in group:
        parts += [each] if isinstance(each, Hole) else _decoded(source, each, each.holes or holes)
    if after[:1] == "+":
        parts.append(Hole(end))
    return String(start, end, parts)


def _decoded(source: Source, literal: _Literal, holes: str | None) -> Iterator[Piece | Hole]:
    text, position, stop = source.text, literal.body.start, literal.body.stop
    special = re.compile("|".join(filter(None, (literal.escapes, holes))) or "(?!)")
    while found := special.search(text, position, stop):
        yield Piece(text[position : found.start()], source, position)
        written, position = found[0], found.end()
        if written[0] == "\\":
            yield Piece(_unescaped(written), source, found.start())
        elif written in ("{{", "}}", "%%"):
            yield Piece(written[0], source, found.start())
        else:
            yield Hole(found.start())
            position = _after_braces(text, position, stop) if written[-1] == "{" else position
    yield Piece(text[position:stop], source, position)


def _unescaped(escape: str) -> str:
    kind, digits = escape[1], escape[2:].strip("{}")
    if kind in "xu" and digits:
        return chr(int(digits, 16)).encode(errors="replace").decode()
    if kind in "01234567":
        return chr(int(escape[1:], 8)).replace("\0", " ")
    return _CONTROLS.get(kind, kind)


def _after_braces(text: str, position: int, stop: int) -> int:
    """The offset after the `}` that closes the brace before `position`."""
    depth = 1
    for brace in re.compile("[{}]").finditer(text, position, stop):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return brace.end()
    return stop


def _literals(text: str, suffix: str) -> Iterator[_Literal]:
    """The literals of a language that has C's comments."""
    is_rust, is_script = suffix in RUST, suffix in JAVASCRIPT
    pattern = _RUST_START if is_rust else _JAVASCRIPT_START if is_script else _C_START
    position = 0
    while found := pattern.search(text, position):
        position = found.end()
        if not (opening := found["open"]):
            continue
        raw, quote = found["raw"], opening[-1]
        escapes = None if raw is not None else _RUST_ESCAPE if is_rust else _ESCAPE
        holes = _DOLLAR if quote == "`" else None
        if raw is not None and not is_script:
            ends = re.escape(f'"{raw}' if is_rust else f'){raw}"')
        else:
            ends = rf"\\(?s:.)|{quote}" + ("" if is_rust else rf"|{holes}" if holes else r"|\n")
        end_pattern, at = re.compile(ends), position
        while (end := end_pattern.search(text, at)) and end[0][0] in "\\$":
            at = _after_braces(text, end.end(), len(text)) if end[0] == "${" else end.end()
        if end is None:
            return
        yield _Literal(found.start(), end.end(), range(position, end.start()), escapes, holes)
        position = end.end()


def _python_literals(source: Source) -> Iterator[_Literal]:
    """The literals that are not docstrings, as far as the file is valid Python."""
    depth, start, starts_statement, is_docstring = 0, 0, True, False
    with suppress(tokenize.TokenError, SyntaxError, SystemError, ValueError):
        for token in tokenize.generate_tokens(io.StringIO(source.text).readline):
            kind = tokenize.tok_name[token.type]
            # Since Python 3.12, an f-string is several tokens.
            if kind.endswith(("STRING", "STRING_START")) and not depth:
                start = source.line_start(token.start[0]) + token.start[1]
                is_docstring = starts_statement
            depth += kind.endswith("STRING_START") - kind.endswith("STRING_END")
            if kind.endswith(("STRING", "STRING_END")) and not depth and not is_docstring:
                end = source.line_start(token.end[0]) + token.end[1]
                if opening := _PYTHON_START.match(source.text, start):
                    prefix, body = opening[1].lower(), range(opening.end(), end - len(opening[2]))
                    holes = _BRACES if "f" in prefix or "t" in prefix else None
                    yield _Literal(start, end, body, None if "r" in prefix else _ESCAPE, holes)
            if kind not in ("NL", "COMMENT"):
                starts_statement = kind in ("NEWLINE", "INDENT", "DEDENT")
