"""The preprocessor's record of which macros decided each of its tokens.

    #ifndef LIGHTS
    #define LIGHTS 4
    #endif
    const int SLOTS = LIGHTS + 1;
    uniform Scene { vec4 colors[SLOTS];
    #if FOG
        float density;
    #endif
    };

`Scene` depends on `FOG` and `LIGHTS`. Only *switches* are reported: macros that a build can set,
because they come from outside the source or are tested before it defines them. A macro that the
source defines stands for the switches that decided its definition. Include guards are left out.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from shaderlayout.syntax.lexer import Run, is_name

Switches = frozenset[str]

_NONE: Switches = frozenset()
_NOT_SWITCHES = ("defined", "true", "false", "__cplusplus", "__has_include", "__LINE__", "__FILE__")
# HLSL's `#pragma pack_matrix` and GLSL's `layout(...) uniform;` hold for what follows them.
_SETS_DEFAULTS = re.compile(r"pack_matrix|(?:uniform|buffer)\s*;")
_PUNCTUATION = frozenset(";{}")
_MOST_SWITCHES = 100


def _joined(known: Switches, more: Switches) -> Switches:
    """The union, until that is too long to read. A set that grew on would take quadratic time."""
    return known if len(known) >= _MOST_SWITCHES else known | more


class MacroTrace:
    """Filled while the preprocessor runs. Every position is the index of an output token.

    `deciding` has the switches that decide what a name expands to, for the names that have any.
    """

    def __init__(self) -> None:
        self.deciding: dict[str, Switches] = {}
        self._settled = set(_NOT_SWITCHES)  # Names whose meaning a `-D` cannot change.
        self._open: list[Switches] = [_NONE]
        self._positions: list[int] = []
        self._in_force: list[Switches] = []  # From the position with the same index on.
        self._prefixes: dict[int, Switches] = {}  # Text that is absent just before a position.
        self._defaults: list[tuple[int, Switches]] = []

    def __bool__(self) -> bool:
        return bool(self._positions or self.deciding)

    def given(self, name: str) -> None:
        """Note a macro that a flag defines."""
        self.deciding[name] = frozenset((name,))

    def guard(self, position: int, name: str) -> None:
        """Forget a macro as a switch, if it has just been defined under a test of itself alone."""
        if len(self._open) > 1 and self._open[-1] - self._open[-2] == {name}:
            self._open[-1] = self._open[-2]
            self._mark(position, self._open[-1])
            self.deciding.pop(name, None)

    def branch(
        self, position: int, words: Sequence[str], expanded: Switches, *, is_first: bool
    ) -> None:
        """Note an `#if`, `#elif` or `#else`, even a skipped one.

        `words` are those of its condition, and `expanded` the switches of the macros in that.
        """
        if is_first:
            self._open.append(self._open[-1])
        tested = map(self._switches_of, filter(is_name, words))
        self._open[-1] = _joined(self._open[-1], expanded.union(*tested))
        self._mark(position, self._open[-1])

    def end_conditional(self, position: int) -> None:
        self._open.pop()
        self._mark(position, self._open[-1])

    def definition(self, name: str, *, is_active: bool) -> None:
        """Note a `#define` or an `#undef`, even a skipped one."""
        if self._open[-1] or not is_active:
            self.deciding[name] = _joined(self.deciding.get(name, _NONE), self._open[-1])
        else:
            self.deciding.pop(name, None)
        if is_active:
            self._settled.add(name)
        if self.deciding.get(name) == _NONE:
            del self.deciding[name]

    def run(self, position: int, run: Run, *, is_active: bool) -> None:
        """Note text or a pragma inside a conditional, for its effect on what follows that."""
        if not (switches := self._open[-1]):
            return
        if _SETS_DEFAULTS.search(run.text):
            self._defaults.append((position, switches))
        if not (is_active or run.is_directive or run.text.endswith((";", "}"))):
            self._prefixes[position] = _joined(self._prefixes.get(position, _NONE), switches)

    def expansion(self, start: int, end: int, switches: Switches) -> None:
        """Note the tokens that a macro made."""
        if start == end:
            self._prefixes[start] = _joined(self._prefixes.get(start, _NONE), switches)
        self._mark(start, self._open[-1] | switches)
        self._mark(end, self._open[-1])

    def renumber(self, moved: Callable[[int], int]) -> None:
        """Follow a change of the output tokens that keeps their order."""
        self._positions = list(map(moved, self._positions))
        self._prefixes = {moved(at): each for at, each in self._prefixes.items()}
        self._defaults = [(moved(at), each) for at, each in self._defaults]

    def _switches_of(self, name: str) -> Switches:
        own = () if name in self._settled else (name,)
        return self.deciding.get(name, _NONE).union(own)

    def _mark(self, position: int, switches: Switches) -> None:
        if switches != (self._in_force[-1] if self._in_force else _NONE):
            self._positions.append(position)
            self._in_force.append(switches)

    def between(self, start: int, stop: int) -> Switches:
        """The switches that decided these tokens, or that left text out among them."""
        first = max(0, bisect_right(self._positions, start) - 1)
        marked = self._in_force[first : bisect_left(self._positions, stop)]
        return self._prefixes.get(start, _NONE).union(*marked)

    def of_defaults(self, position: int) -> Switches:
        """The switches that decided the default packing and matrix order at a position."""
        return _NONE.union(*(switches for at, switches in self._defaults if at <= position))


def _ends_without_semicolon(texts: Sequence[str], brace: int) -> bool:
    """Whether no declarator follows a `}`, as after a struct in Slang."""
    return {";", ",", "[", ":", "="}.isdisjoint(texts[brace + 1 : brace + 3])


class Dependencies:
    """Finds the switches behind a declaration, and behind the types and constants that it names.

    `declared` gives the name of each type and constant, with the position of that name.
    """

    def __init__(
        self, texts: Sequence[str], trace: MacroTrace, declared: Iterable[tuple[str, int]]
    ) -> None:
        self._texts, self._trace, self._declared = texts, trace, declared
        self._statements: dict[int, tuple[Switches, list[int]]] = {}

    @cached_property
    def _positions(self) -> Mapping[str, list[int]]:
        found: dict[str, list[int]] = {}
        for name, at in self._declared:
            found.setdefault(name, []).append(at)
        return found

    def of(self, positions: Iterable[int], *, obeys_defaults: bool) -> tuple[str, ...]:
        """The sorted switches of the declarations whose names are at these positions."""
        pending = list(positions)
        seen, found = set(pending), set[str]()
        if obeys_defaults and pending:
            found |= self._trace.of_defaults(max(pending))
        for at in pending:
            if at not in self._statements:
                self._statements[at] = self._statement(at)
            switches, named = self._statements[at]
            found |= switches
            pending += (each for each in named if each not in seen)
            seen.update(named)
        return tuple(sorted(found))

    def _statement(self, at: int) -> tuple[Switches, list[int]]:
        """One declaration's own switches, and the positions of the declarations that it names."""
        switches, words = set[str](), set[str]()
        for start, stop in self._parts(at):
            switches |= self._trace.between(start, stop)
            words.update(self._texts[start:stop])
        # A name that a skipped `#define` would have replaced.
        switches.update(*(self._trace.deciding[w] for w in words & self._trace.deciding.keys()))
        named = words & self._positions.keys()
        return frozenset(switches), [each for word in named for each in self._positions[word]]

    def _parts(self, at: int) -> Iterator[tuple[int, int]]:
        """The tokens of the declaration around a position, less its methods."""
        texts, start = self._texts, at
        while start > 0 and texts[start - 1] not in _PUNCTUATION:
            start -= 1
        ends_at_brace = not {"cbuffer", "tbuffer"}.isdisjoint(texts[start:at])
        depth, member, method_depth = 0, start, None
        for end in range(start, len(texts)):
            text = texts[end]
            if text not in _PUNCTUATION:
                continue
            if text == "{":
                if depth and method_depth is None and texts[end - 1] in (")", "const"):
                    method_depth = depth
                    yield start, member
                depth += 1
            elif text == "}":
                depth -= 1
                if depth == method_depth:
                    start, method_depth = end, None
                if depth < 0 or (
                    not depth and (ends_at_brace or _ends_without_semicolon(texts, end))
                ):
                    break
            elif not depth:
                break
            member = end + 1
        yield start, end + 1
