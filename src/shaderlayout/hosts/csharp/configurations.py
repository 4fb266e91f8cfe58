"""The questions that source leaves open, and a reading for each way to answer them."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import Enum
from typing import NamedTuple, TypeVar

from shaderlayout.diagnostics import InputError, Span, UsageError, codes, limits

DEFINE_LIST = re.compile(r"[-/]d(?:efine)?:(.*)")


class Runtime(Enum):
    DOTNET = ".NET"
    MONO = "Mono"


class Copying(Enum):
    """How a struct gets to the GPU: by its bytes, or through `Marshal.StructureToPtr`."""

    IN_MEMORY = "in memory"
    MARSHALLED = "marshalled"


class System(Enum):
    WINDOWS = "on Windows"
    OTHER = "not on Windows"


class LanguageVersion(Enum):
    OLDER = "before C# 14"
    NEWER = "C# 14 or later"


class Symbol(NamedTuple):
    """Whether a symbol of `#if` is defined."""

    name: str
    is_defined: bool

    @property
    def value(self) -> str:
        return f"{'-D' if self.is_defined else '-U'}{self.name}"


Answer = Enum | Symbol
_Option = TypeVar("_Option", bound=Enum)
_Result = TypeVar("_Result")


class Configuration:
    """Answers each question as `replayed` does, and any further one with its first option."""

    def __init__(self, symbols: Mapping[str, bool], replayed: Sequence[Answer] = ()) -> None:
        self.symbols = symbols
        self.answers: dict[object, Answer] = {}
        self.alternatives: list[list[Answer]] = []
        self._replayed = replayed

    def is_defined(self, name: str) -> bool:
        if name in self.symbols:
            return self.symbols[name]
        return self._answer(name, [Symbol(name, False), Symbol(name, True)]) == (name, True)

    def choose(self, question: type[_Option]) -> _Option:
        return question(self._answer(question, list(question)))

    def settle(self, answer: Enum) -> None:
        """Record the only answer that the source allows."""
        self._answer(type(answer), [answer])

    def _answer(self, question: object, options: Sequence[Answer]) -> Answer:
        if question not in self.answers:
            earlier = list(self.answers.values())
            if len(earlier) < len(self._replayed):
                self.answers[question] = self._replayed[len(earlier)]
            else:
                self.answers[question] = options[0]
                self.alternatives += [[*earlier, option] for option in options[1:]]
        return self.answers[question]


def in_each_configuration(
    read: Callable[[Configuration], _Result], symbols: Mapping[str, bool], span: Span
) -> Iterator[tuple[list[Answer], _Result]]:
    """Call `read` once for each way to answer its questions, and give the answers and result."""
    waiting: list[list[Answer]] = [[]]
    for _ in range(limits.CONFIGURATIONS.most):
        configuration = Configuration(symbols, waiting.pop())
        result = read(configuration)
        yield list(configuration.answers.values()), result
        waiting += configuration.alternatives
        if not waiting:
            return
    message = f"the type depends on `#if` in more than {limits.CONFIGURATIONS.most} ways"
    hint = "settle the symbols with `-DNAME` or `-UNAME` after `--`"
    raise InputError(codes.LIMIT_CONFIGURATIONS, message, span, help=hint)


def describe(own: Sequence[Sequence[Answer]], every: Sequence[Sequence[Answer]]) -> str:
    """What sets some configurations apart from the rest, such as `-DA, marshalled; or -UB`."""
    inside = set(map(frozenset, own))
    others = [each for each in map(frozenset, every) if each not in inside]
    cases: list[list[Answer]] = []
    for answers in own:
        if not any(set(case) <= set(answers) for case in cases):
            cases.append(_deciding_answers(answers, others))
    return "; or ".join(", ".join(answer.value for answer in case) for case in cases)


def _deciding_answers(
    answers: Sequence[Answer], others: Sequence[frozenset[Answer]]
) -> list[Answer]:
    """As few of the answers as still contradict each of the other configurations."""
    needed = {answer: _opposite(answer) for answer in answers}
    for answer in answers:
        ruled_out = {opposite for each, opposite in needed.items() if each != answer}
        if not any(other.isdisjoint(ruled_out) for other in others):
            del needed[answer]
    return list(needed)


def _opposite(answer: Answer) -> Answer:
    """Every question has two answers."""
    if isinstance(answer, Symbol):
        return Symbol(answer.name, not answer.is_defined)
    return next(each for each in type(answer) if each is not answer)


def symbols_in(flags: Sequence[str]) -> dict[str, bool]:
    """What `-DNAME`, `-UNAME` and `-define:A;B` settle. No other flag affects a layout."""
    symbols: dict[str, bool] = {}
    words = iter(flags)
    for flag in words:
        if listed := DEFINE_LIST.fullmatch(flag):
            symbols.update(dict.fromkeys(re.findall(r"\w+", listed[1]), True))
        elif flag.startswith(("-D", "-U")):
            name = (flag[2:] or next(words, "")).partition("=")[0]
            if not name.isidentifier():
                raise UsageError(codes.INVALID_ARGUMENT, f"`{flag}` needs the name of a symbol")
            symbols[name] = flag.startswith("-D")
    return symbols
