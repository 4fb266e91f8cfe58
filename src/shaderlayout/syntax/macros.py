"""Macro definitions and their expansion, by C's rules or by glslang's.

They differ for a macro that names itself. In C, a name that was met inside its own expansion is
never expanded again. glslang 16 forgets that whenever the name becomes an argument of another
call, and glslang 12 never notes it. With `#define N N + 1`, `#define F(x) x` and
`#define G(x) F(x)`:

                F(N)        G(N)
    C           N + 1       N + 1
    glslang 16  N + 1       N + 1 + 1
    glslang 12  N + 1 + 1   N + 1 + 1 + 1
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Mapping
from itertools import count
from typing import NamedTuple

from shaderlayout.diagnostics import InputError, codes, limits
from shaderlayout.diagnostics.wording import counted
from shaderlayout.syntax.lexer import is_name, is_number
from shaderlayout.syntax.tokens import SourceMap

Token = tuple[str, int]
"""A text and its origin."""

Feed = Callable[[bool], Token | None]
"""Gives the file's next token. It goes past a directive only if the argument is true."""

_VARIADIC = "__VA_ARGS__"
_COMPUTED = ("__LINE__", "__COUNTER__")
_NOTHING: Token = ("", 0)


class Macro(NamedTuple):
    """A macro's definition. `parameters` is `None` for an object-like macro."""

    name: str
    body: tuple[str, ...]
    parameters: tuple[str, ...] | None = None
    variadic: bool = False


class _Painted(str):
    """A macro's name that must not be expanded again, which C calls "painted blue"."""

    __slots__ = ()


class _OwnLine(str):
    """A `__LINE__` that is written in a macro's argument. glslang gives it its own line."""

    __slots__ = ()


def parse_definition(texts: list[str], has_parameters: bool) -> Macro:
    """The macro that the tokens after `#define` describe."""
    if not texts or not is_name(texts[0]):
        raise InputError(codes.SYNTAX_DIRECTIVE, "`#define` needs a name")
    name = texts[0]
    if not has_parameters:
        return Macro(name, tuple(texts[1:]))
    end = texts.index(")") if ")" in texts else 0
    listed = texts[2:end]
    variadic = listed[-1:] == ["..."]
    if variadic:
        # `rest...` names the variable part; a lone `...` leaves it the standard name.
        listed[-1:] = [] if len(listed) > 1 and listed[-2] != "," else [_VARIADIC]
    names, commas = listed[::2], listed[1::2]
    well_formed = all(map(is_name, names)) and commas == [","] * (len(names) - 1)
    if not end or not well_formed or len(set(names)) < len(names):
        raise InputError(
            codes.SYNTAX_DIRECTIVE, f"cannot read the parameters of the macro `{name}`"
        )
    return Macro(name, tuple(texts[end + 1 :]), tuple(names), variadic)


class Expander:
    """Expands macros with an explicit stack, on which a `Macro` marks the end of its expansion."""

    def __init__(
        self,
        macros: dict[str, Macro],
        map: SourceMap,
        token: re.Pattern[str],
        traced: Mapping[str, frozenset[str]],
    ) -> None:
        self._traced = traced
        self._switches: frozenset[str] = frozenset()
        self._macros = macros
        self._map = map
        self._token = token
        self._depth = 0
        self._counter = count()
        self._read_up_to = 0  # `__LINE__` in a body is the line on which the call ends.
        self._made = 0
        self.budget = limits.MACRO_TOKENS.most
        self.expands_before_pasting = False  # As FXC does, and C does not.
        self.follows_glslang = False
        self.rescans_arguments = False  # As glslang 12 does, and later versions do not.
        self.not_rescanned: Token | None = None
        """The first macro that would have been expanded with `rescans_arguments`."""
        self.watched: set[str] = set()
        self.first_uses: dict[str, int] = {}  # Where each watched macro was first expanded.
        self.use_counts: Counter[str] = Counter()  # Of the watched macros.

    def take_switches(self) -> frozenset[str]:
        """What `traced` has for the macros that were expanded since the last call."""
        found, self._switches = self._switches, frozenset()
        return found

    def plain_body(self, name: str, origin: int) -> tuple[str, ...] | None:
        """A macro's expansion if, like most, it takes no arguments and names no other macro."""
        _, body, parameters, _ = self._macros[name]
        is_plain = parameters is None and "##" not in body and name not in _COMPUTED
        is_noted = name in self.watched or name in self._traced
        if not is_plain or is_noted or not self._macros.keys().isdisjoint(body):
            return None
        self._charge(len(body) + 1, origin)
        return body

    def expand(
        self, tokens: list[Token], feed: Feed | None = None, *, in_condition: bool = False
    ) -> list[Token]:
        """Tokens with their macros expanded. `feed` supplies the rest of an unfinished call."""
        self._read_up_to = 0
        # The budget grows with the file, but one use of a macro may spend only the fixed limit.
        reserve = max(0, self.budget - limits.MACRO_TOKENS.most)
        self.budget -= reserve
        expanded = self._expand(tokens, feed, set(), in_condition)
        self.budget += reserve
        return expanded

    def _expand(
        self, tokens: list[Token], feed: Feed | None, active: set[str], in_condition: bool = False
    ) -> list[Token]:
        pending: list[Token | Macro] = [*reversed(tokens)]
        output: list[Token] = []

        def take(past_directives: bool = False) -> Token | None:
            while pending:
                item = pending.pop()
                if not isinstance(item, Macro):
                    return (_Painted(item[0]), item[1]) if item[0] in active else item
                active.discard(item.name)
            return feed(past_directives) if feed else None

        while pending:
            if isinstance(pending[-1], Macro):
                active.discard(pending.pop()[0])
                continue
            token = take() or _NOTHING
            text, origin = token
            macro = None if type(text) is _Painted else self._macros.get(text)
            if type(text) is _Painted and text not in active and self.not_rescanned is None:
                self._note_if_expandable(token, pending)
            if macro is None or (in_condition and _is_operand_of_defined(output)):
                output.append(token)
                continue
            if text == "__LINE__":
                at = origin if type(text) is _OwnLine else max(origin, self._read_up_to)
                output.append((str(self._map.span(at).line), origin))
                continue
            arguments: list[list[Token]] = []
            before = end = self._read_up_to
            if macro.parameters is not None:
                following = take()
                if following is None or following[0] != "(":
                    pending += [following] if following else []
                    output.append(token)
                    continue
                arguments, closing = self._arguments(macro, origin, take)
                end = max(before, closing)
                # To glslang, the whole call has been read by the time its arguments are expanded.
                self._read_up_to = end if self.follows_glslang else before
            body = self._substitute(macro, arguments, origin, active)
            self._read_up_to = end
            self._charge(len(body) + 1, origin)
            active.add(macro.name)
            pending.append(macro)
            pending += reversed(body)
        return output

    def _note_if_expandable(self, name: Token, pending: list[Token | Macro]) -> None:
        following = next((item[0] for item in reversed(pending) if type(item) is tuple), "(")
        macro = self._macros.get(name[0])
        if macro and (macro.parameters is None or following == "("):
            self.not_rescanned = name

    def _charge(self, tokens: int, origin: int) -> None:
        """Count tokens that a macro has made against the limits."""
        self.budget -= tokens
        if self.budget < 0:
            raise limits.MACRO_TOKENS.error(self._map.span(origin))
        self._made += tokens
        if self._made > limits.ALL_MACRO_TOKENS.most:
            raise limits.ALL_MACRO_TOKENS.error(self._map.span(origin))

    def _arguments(self, macro: Macro, origin: int, take: Feed) -> tuple[list[list[Token]], int]:
        """The arguments, and the origin of the parenthesis that closes them."""
        wanted = len(macro.parameters or ())
        arguments: list[list[Token]] = [[]]
        depth = 0
        while (token := take(True)) and (depth or token[0] != ")"):
            depth += (token[0] == "(") - (token[0] == ")")
            if token[0] == "," and not depth and not (macro.variadic and len(arguments) == wanted):
                arguments.append([])
            else:
                arguments[-1].append(
                    self._as_glslang_argument(token) if self.follows_glslang else token
                )
        if token is None:
            message = f"the arguments of the macro `{macro.name}` never end"
            raise InputError(codes.SYNTAX_UNCLOSED, message, self._map.span(origin))
        self._charge(sum(map(len, arguments)), origin)
        if macro.variadic and len(arguments) == wanted - 1:
            arguments.append([])
        if len(arguments) != wanted and (wanted or arguments != [[]]):
            message = (
                f"the macro `{macro.name}` takes {counted(wanted, 'argument')}, "
                f"not {len(arguments)}"
            )
            raise InputError(codes.SYNTAX_MACRO, message, self._map.span(origin))
        return arguments, token[1]

    def _as_glslang_argument(self, token: Token) -> Token:
        """A token as glslang keeps it in an argument."""
        text, origin = token
        if text == "__LINE__" and origin > self._read_up_to:
            return _OwnLine(text), origin
        return token if type(text) is str else (str(text), origin)

    def _substitute(
        self, macro: Macro, arguments: list[list[Token]], origin: int, active: set[str]
    ) -> list[Token]:
        body = macro.body
        if macro.name in self.watched:
            self.first_uses.setdefault(macro.name, origin)
            self.use_counts[macro.name] += 1
        if macro.name in self._traced:
            self._switches |= self._traced[macro.name]
        if macro.name == "__COUNTER__":
            return [(str(next(self._counter)), origin)]
        if not macro.parameters and "##" not in body:
            return [(text, origin) for text in body]
        written = dict(zip(macro.parameters or (), arguments, strict=False))
        expanded: dict[str, list[Token]] = {}
        result: list[Token] = []
        for index, text in enumerate(body):
            before, after = body[index - 1] if index else "", "".join(body[index + 1 : index + 2])
            if text == "##" or (text == "#" and after in written):
                continue
            if text not in written:
                tokens = [(text, origin)]
            elif before == "#":
                tokens = [self._stringify(written[text], origin)]
            elif "##" in (before, after):
                tokens = written[text]
                if self.expands_before_pasting:
                    tokens = self._expand_argument(tokens, origin, active)
                tokens = tokens or [_NOTHING]
            else:
                if text not in expanded:
                    expanded[text] = self._expand_argument(written[text], origin, active)
                tokens = expanded[text]
            if before == "##" and result:
                tokens = [*self._paste(result.pop(), tokens[0], origin), *tokens[1:]]
            result += tokens
            if len(result) > self.budget:
                break
        return [token for token in result if token[0]]

    def _expand_argument(self, tokens: list[Token], origin: int, active: set[str]) -> list[Token]:
        if not any(text in self._macros for text, _ in tokens):
            return tokens
        self._depth += 1
        if self._depth > limits.NESTING.most:
            raise limits.NESTING.error(self._map.span(origin))
        read_up_to = self._read_up_to
        tokens = self._expand(tokens, None, active)
        self._read_up_to = read_up_to
        self._depth -= 1
        return self._as_substituted(tokens) if self.follows_glslang and tokens else tokens

    def _as_substituted(self, argument: list[Token]) -> list[Token]:
        """An argument as glslang inserts it. In 16, only its last name can start a call."""
        if self.rescans_arguments:
            return [(str(text), origin) for text, origin in argument]
        tokens = [(_Painted(text) if text in self._macros else text, at) for text, at in argument]
        text, origin = tokens[-1]
        if text in self._macros and self._macros[text].parameters is not None:
            tokens[-1] = str(text), origin
        return tokens

    def _paste(self, left: Token, right: Token, origin: int) -> list[Token]:
        if not right[0]:
            # In `, ## __VA_ARGS__` the comma goes when there are no arguments.
            return [_NOTHING if left[0] == "," else left]
        joined = left[0] + right[0]
        self._charge(len(joined) // 8, origin)
        return [(text, origin) for text in self._token.findall(joined)]

    def _stringify(self, tokens: list[Token], origin: int) -> Token:
        text = spelled([text for text, _ in tokens]).replace("\\", "\\\\").replace('"', '\\"')
        self._charge(len(text) // 8, origin)
        return f'"{text}"', origin


def spelled(texts: list[str]) -> str:
    """Tokens as one text, with a space only between two words."""
    parts, after_word = [], False
    for text in texts:
        is_word = is_name(text) or is_number(text)
        parts.append(f" {text}" if is_word and after_word and text[0] != "." else text)
        after_word = is_word
    return "".join(parts)


def _is_operand_of_defined(before: list[Token]) -> bool:
    last = [text for text, _ in before[-2:]]
    return last[-1:] == ["defined"] or last == ["defined", "("]
