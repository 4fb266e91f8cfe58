"""Which declarations the known faults break, and which others they may affect."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from shaderlayout.diagnostics import Diagnostic, codes
from shaderlayout.syntax.recovery.grammar import Grammar
from shaderlayout.syntax.recovery.masks import Gap
from shaderlayout.syntax.recovery.segments import Place, Segments
from shaderlayout.syntax.tokens import Tokens

_FUNCTION = re.compile(r"[^{=;]*?\b(?:fn \S+|(?!layout)\w+ \w+|> \w+) \([^{;]*\{")
_RECORD = re.compile(r"[^{(]*\b(?:struct|class|[ct]buffer)\b")
_TYPE_NAME = re.compile(r"\b(?:struct|class|enum|interface|alias|typealias|using) (\w+)")
_VALUE_NAME = re.compile(r"(?<![:>()] )\b(\w+) (?:\[ [^\[\]]{0,99}\] )*[={]|\bconst (\w+) :")
_LISTS_NAMES = re.compile(r"\b(?:enum|import|using)\b")
_BUILT_IN = re.compile(
    r"(?:float|half|double|u?int|bool|[iudb]?vec|d?mat|[fiu])[\dx]*(?:_t|[fhiu])?"
    r"|uniform|buffer|[ct]buffer|struct|class|enum|const|static|public|var|fn|in|out"
    r"|binding|set|location|offset|align|local_size_\w+"
)
_HIDES_TEXT = re.compile(
    r"# (?:if|el)|\Aconstants::|\b(?:include|import|pragma|using|define|undef|ifn?def|enable)\b"
)


class Fault(NamedTuple):
    """An error, and the place of a declaration that it breaks."""

    place: Place
    error: Diagnostic


def is_syntax(error: Diagnostic) -> bool:
    return error.code in (codes.SYNTAX_ERROR, codes.SYNTAX_UNCLOSED)


class Losses:
    """What one stream of tokens loses. `broken` and `affected` map each segment to its error.

    `guarded` are the tokens that conditions decide, besides those in the tokens' own trace.
    """

    def __init__(
        self,
        tokens: Tokens,
        guarded: Sequence[range],
        grammar: Grammar,
        faults: Sequence[Fault],
        gaps: Sequence[Gap],
        unknown_names: Mapping[str, Diagnostic],
    ) -> None:
        self.segments = Segments(tokens, grammar)
        self.broken: dict[range, Diagnostic] = {}
        self.affected: dict[range, Diagnostic] = {}
        self._grammar = grammar
        self._guarded = guarded
        self._texts = self.segments.texts
        for place, error in faults:
            for segment in self.segments.around(place):
                if segment not in self.broken:
                    self.broken.update(dict.fromkeys(self.segments.broken_by(segment), error))
        self.gaps = [(self._position_of(gap), gap) for gap in gaps]
        self.gaps += (
            (segment.stop, Gap(self.segments.place(segment.start), error))
            for segment, error in self.broken.items()
            if _HIDES_TEXT.search(self.segments.text(segment))
        )
        self.gaps.sort(key=lambda each: each[0])
        self.names = dict(unknown_names)
        """The types, constants and macros whose meanings are unknown, each with the cause."""
        for segment, error in self._indirectly_affected():
            if segment not in self.broken:
                self.affected.setdefault(segment, error)
        self._follow_names()

    @property
    def lost(self) -> dict[range, Diagnostic]:
        return self.broken | self.affected

    def erase(self, *, with_affected: bool) -> None:
        """Turn the tokens of the lost segments into empty declarations."""
        for segment in (*self.broken, *(self.affected if with_affected else ())):
            self.segments.tokens.texts[segment.start : segment.stop] = [";"] * len(segment)

    def words(self, segment: range) -> set[str]:
        """A segment's tokens, but for a function's body, on which no layout depends."""
        texts = self._texts[segment.start : segment.stop]
        return set(texts[: texts.index("{")] if self.is_function(segment) else texts)

    def is_function(self, segment: range) -> bool:
        head = self.segments.text(segment[:200])
        return _FUNCTION.match(head) is not None and _RECORD.match(head) is None

    def declared(self, segment: range) -> set[str]:
        """The types and constants that a segment declares, or seems to."""
        text = "" if self.is_function(segment) else self.segments.text(segment)
        names = set(_TYPE_NAME.findall(text))
        if text.startswith("typedef"):
            names.update(re.findall(r"(\w+) [;,\[]", text.rpartition("}")[2] + " ;"))
        if _LISTS_NAMES.search(text):
            values = re.findall(r"(\w+)(?= [;,=}]|\Z)", text)
        else:
            values = [first or second for first, second in _VALUE_NAME.findall(text)]
        return names.union(each for each in values if not _BUILT_IN.fullmatch(each))

    @cached_property
    def loose_data_cause(self) -> Diagnostic | None:
        """The error for which a loose uniform may be missing, if one may."""
        causes = (
            error
            for segment, error in self.lost.items()
            if not self._declares_no_loose_uniform(segment)
        )
        return next(causes, self.gaps[0][1].error if self.gaps else None)

    def may_change_inputs(self, entry: Place | None) -> bool:
        """Whether what is lost may change the inputs of the entry point that is declared there."""
        heads = self.segments.around(entry) if entry else ()
        return (
            bool(self.gaps)
            or any(each in self.lost or self.names.keys() & self.words(each) for each in heads)
            or not all(re.match(self._grammar.no_input, self.segments.text(it)) for it in self.lost)
            or bool(
                self._grammar.no_input and any(map(self.segments.swallows_declaration, self.broken))
            )
        )

    def cause_of_garbled(self, name: str) -> Diagnostic | None:
        """The syntax error whose text may have declared a name, even one that a typo has split."""
        letters: dict[Diagnostic, str] = {}
        for segment, error in self.broken.items():
            text = re.sub(r"\W", "", self.segments.text(segment).partition("{")[0])
            letters[error] = letters.get(error, "") + text
        return next((e for e, text in letters.items() if is_syntax(e) and name in text), None)

    def cause_running_into(self, segment: range, line: int) -> Diagnostic | None:
        """The error of the segment before, if an error in this line may be the rest of its text."""
        place, last = self.segments.place, segment.start - 1
        before = next((each for each in self.broken if last in each), None)
        if before is None or self.segments.is_certain_start(segment.start):
            return None
        text, lines_apart = self.segments.text(before), line - place(last).line
        is_ended = text.endswith(("}", "} ;")) or (text.endswith(";") and lines_apart > 0)
        return None if is_ended or lines_apart > 1 else self.broken[before]

    def cause_in_code_about(self, type: str) -> Diagnostic | None:
        """The error for which code is lost that names a type, or a variable of that type."""
        names = {type, *self._declarators.get(type, ())}
        return next((self._lost_words[n] for n in sorted(names) if n in self._lost_words), None)

    @cached_property
    def _lost_words(self) -> dict[str, Diagnostic]:
        return {self._texts[at]: error for segment, error in self.lost.items() for at in segment}

    @cached_property
    def _declarators(self) -> dict[str, set[str]]:
        """By each word, the names that follow it as a variable's does its type."""
        names: dict[str, set[str]] = {}
        for first, second in pairwise(each for each in self._texts if each not in ("*", ">")):
            if second.isidentifier():
                names.setdefault(first, set()).add(second)
        return names

    def _declares_no_loose_uniform(self, segment: range) -> bool:
        """Whether a lost segment surely declares no loose uniform."""
        text = self.segments.text(segment)
        is_whole = segment not in self.broken
        if self.is_function(segment) or _RECORD.match(text):
            is_cut_off = segment.stop == len(self._texts) - 1 and text.count("{") > text.count("}")
            if is_cut_off or not text.endswith(("}", "} ;")):
                return False
        elif not (text.endswith(";") and re.match(self._grammar.no_loose_data, text)):
            return False
        return is_whole or not self.segments.swallows_declaration(segment)

    def _position_of(self, gap: Gap) -> int:
        """A position that no token after the gap comes before."""
        place = self.segments.place
        before = (
            segment.stop
            for segment in self.segments
            if (last := place(segment[-1])).path == gap.place.path and last < gap.place
        )
        positions = (*before, *(each.start for each in self.segments.around(gap.place)[:1]))
        return max(positions, default=0)

    def _indirectly_affected(self) -> Iterator[tuple[range, Diagnostic]]:
        """The segments that rest on unknown text in another way than by naming it."""
        grammar, text = self._grammar, self.segments.text
        defaults = [(at, gap.error) for at, gap in self.gaps if gap.may_set_defaults]
        for segment, error in self.broken.items():
            if re.search(grammar.sets_default, text(segment)):
                defaults.append((segment.stop, error))
        if defaults:
            start, error = min(defaults, key=lambda each: each[0])
            yield from ((each, error) for each in self._needing_defaults() if each.start >= start)
        for start, gap in self.gaps[:1]:
            later = (each for each in self.segments if each.stop > start)
            yield from ((each, gap.error) for each in later if self._is_uncertain(each))
        yield from self._after_nameless_types()
        for error in list(self.broken.values())[:1]:
            needing = (each for each in self.segments if re.search(grammar.needs_code, text(each)))
            yield from ((each, error) for each in needing if not self.is_function(each))

    def _after_nameless_types(self) -> Iterator[tuple[range, Diagnostic]]:
        """The rest of a namespace in which a type has lost its name, as that may shadow any."""
        causes: list[Diagnostic | None] = []  # One for each open namespace.
        for segment in self.segments if "namespace" in self._texts else ():
            text = self.segments.text(segment)
            if text.endswith("{") and "namespace" in text.split()[:2]:
                causes.append(causes[-1] if causes else None)
            elif text == "}":
                del causes[-1:]
            elif not causes or self.is_function(segment):
                continue
            elif cause := causes[-1]:
                yield segment, cause
            elif "{" in text and not re.match(r"(?:struct|[ct]buffer) \w+ [{:]", text):
                causes[-1] = self.broken.get(segment)

    def _needing_defaults(self) -> Iterator[range]:
        holders: set[str] = set()  # The types that hold a matrix.
        for segment in (each for each in self.segments if not self.is_function(each)):
            text = self.segments.text(segment)
            if re.search(self._grammar.matrix, text) or not holders.isdisjoint(self.words(segment)):
                holders.update(self.declared(segment))
                if not re.match(self._grammar.own_order, text):
                    yield segment
            if re.match(self._grammar.needs_packing, text):
                yield segment

    def _is_uncertain(self, segment: range) -> bool:
        """Whether a segment after a gap depends on a condition, or may be one of two branches."""
        if self.is_function(segment) or self._texts[segment.start] in ("namespace", "}"):
            return False
        is_repeated = any(self._declaration_counts[name] > 1 for name in self.declared(segment))
        trace = self.segments.tokens.trace
        is_traced = trace.between(segment.start, segment.stop)
        may_be_macro = not trace.deciding.keys().isdisjoint(self.words(segment))
        return bool(
            is_repeated or is_traced or may_be_macro or any(self._is_guarded[at] for at in segment)
        )

    @cached_property
    def _is_guarded(self) -> list[int]:
        """For each token, how many conditions decide it. One that removed text marks the next."""
        steps = [0] * (len(self._texts) + 1)
        for each in self._guarded:
            steps[each.start] += 1
            steps[max(each.stop, each.start + 1)] -= 1
        return list(accumulate(steps))

    @cached_property
    def _declaration_counts(self) -> Counter[str]:
        if not any(gap.is_conditional for _, gap in self.gaps):
            return Counter()
        return Counter(name for segment in self.segments for name in self.declared(segment))

    def _follow_names(self) -> None:
        """Add to `affected` each segment that names what a lost one declares."""
        for segment, error in self.lost.items():
            self.names.update(dict.fromkeys(self.declared(segment), error))
        users: dict[str, list[range]] = {}
        for segment in self.segments if self.names else ():
            words = self.words(segment)
            is_data = not self.is_function(segment) or "uniform" in words
            if is_data and words.isdisjoint(("namespace", "import", "#import")):
                for word in words:
                    users.setdefault(word, []).append(segment)
        pending = list(self.names)
        for name in pending:
            for segment in users.get(name, ()):
                if segment not in self.broken and segment not in self.affected:
                    self.affected[segment] = self.names[name]
                    new = sorted(self.declared(segment) - self.names.keys())
                    self.names.update(dict.fromkeys(new, self.names[name]))
                    pending += new
