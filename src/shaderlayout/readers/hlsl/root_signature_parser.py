"""The language of root signatures, and the rules that DXC holds a whole signature to.

    signature: (clause (',' clause)* ','?)?
    clause:    keyword '(' argument (',' argument)* ')'
    argument:  clause | keyword '=' value ('|' value)* | value ('|' value)*

Keywords ignore case, and registers do not. The errors here have no place; the caller gives one.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from shaderlayout.diagnostics import InputError, codes
from shaderlayout.diagnostics.wording import did_you_mean
from shaderlayout.shader.root_signature import (
    DENY_FLAGS,
    RANGE_TYPES,
    REGISTER_COUNT,
    VISIBILITIES,
    Letter,
    RegisterRange,
    RootParameter,
    RootSignature,
)
from shaderlayout.shader.stages import Stage

_TOKEN = re.compile(r"[(),=|]|[^ (),=|]+")
_REGISTER = re.compile(r"([btus])([0-9]{1,10})")
_INTEGER = re.compile(r"\+?[0-9]{1,10}")
_FLOAT = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?[fF]?")
_END = ""
_APPEND = "DESCRIPTOR_RANGE_OFFSET_APPEND"

_LETTERS = {keyword: letter for letter, keyword in RANGE_TYPES.items()}
_STAGES: dict[str, Stage | None] = {
    "SHADER_VISIBILITY_ALL": None,
    **{f"SHADER_VISIBILITY_{name}": stage for stage, name in VISIBILITIES.items()},
}
_LOCAL = "LOCAL_ROOT_SIGNATURE"
_ROOT_FLAGS = (
    *("ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT", "ALLOW_STREAM_OUTPUT", _LOCAL, *DENY_FLAGS.values()),
    *("CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED", "SAMPLER_HEAP_DIRECTLY_INDEXED"),
)
_DATA_FLAGS = ("DATA_VOLATILE", "DATA_STATIC", "DATA_STATIC_WHILE_SET_AT_EXECUTE")
_RANGE_FLAGS = (
    *_DATA_FLAGS,
    *("DESCRIPTORS_VOLATILE", "DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS"),
)
_FILTERS = """ANISOTROPIC MIN_MAG_MIP_POINT MIN_MAG_MIP_LINEAR MIN_MAG_POINT_MIP_LINEAR
    MIN_MAG_LINEAR_MIP_POINT MIN_POINT_MAG_MIP_LINEAR MIN_LINEAR_MAG_MIP_POINT
    MIN_POINT_MAG_LINEAR_MIP_POINT MIN_LINEAR_MAG_POINT_MIP_LINEAR"""
_REDUCTIONS = ("", "COMPARISON_", "MINIMUM_", "MAXIMUM_")
_ADDRESS_MODES = "WRAP MIRROR CLAMP BORDER MIRROR_ONCE"
_COMPARISONS = "NEVER LESS EQUAL LESS_EQUAL GREATER NOT_EQUAL GREATER_EQUAL ALWAYS"
_COLORS = "TRANSPARENT_BLACK OPAQUE_BLACK OPAQUE_WHITE OPAQUE_BLACK_UINT OPAQUE_WHITE_UINT"
_SAMPLER_CHOICES = {
    "filter": [f"FILTER_{a}{b}" for a, b in product(_REDUCTIONS, _FILTERS.split())],
    **{
        f"address{axis}": [f"TEXTURE_ADDRESS_{m}" for m in _ADDRESS_MODES.split()] for axis in "UVW"
    },
    "comparisonFunc": [f"COMPARISON_{each}" for each in _COMPARISONS.split()],
    "borderColor": [f"STATIC_BORDER_COLOR_{each}" for each in _COLORS.split()],
}
_FLOAT_MAX = 3.4028234663852886e38
_SAMPLER_BOUNDS = {
    "mipLODBias": (-16.0, 15.99),
    "maxAnisotropy": (0.0, 16.0),
    **dict.fromkeys(("minLOD", "maxLOD"), (-_FLOAT_MAX, _FLOAT_MAX)),
}
_RANGE_SETTINGS = ("space", "flags", "numDescriptors", "offset")
# The settings of each clause that may stand at the top level.
_SETTINGS = {
    "RootFlags": (),
    "RootConstants": ("space", "visibility", "num32BitConstants"),
    **dict.fromkeys(("CBV", "SRV", "UAV"), ("space", "visibility", "flags")),
    "DescriptorTable": ("visibility",),
    "StaticSampler": ("space", "visibility", *_SAMPLER_CHOICES, *_SAMPLER_BOUNDS),
}
_FIRST_RESERVED_SPACE = 0xFFFFFFF0
_MOST_WORDS = 64
_WORDS = {"table": 1, "descriptor": 2}


def _invalid(problem: str, hint: str | None = None) -> InputError:
    return InputError(codes.INVALID_ROOT_SIGNATURE, f"in this root signature, {problem}", help=hint)


def _unexpected(text: str, expected: str, hint: str | None = None) -> InputError:
    found = "the end" if text == _END else f"`{text[:80]}`"
    return _invalid(f"{expected} is expected, not {found}", hint)


def _keyword(text: str, choices: Collection[str], expected: str) -> str:
    if found := next((each for each in choices if each.lower() == text.lower()), None):
        return found
    raise _unexpected(text, expected, did_you_mean(text[:80], choices))


def _integer(text: str) -> int:
    if not _INTEGER.fullmatch(text) or int(text) >= REGISTER_COUNT:
        raise _unexpected(text, "a 32-bit decimal number")
    return int(text)


def _flags(words: Sequence[str], choices: Collection[str]) -> tuple[str, ...]:
    if list(words) == ["0"]:
        return ()
    return tuple(sorted({_keyword(word, choices, "a flag") for word in words}))


class _Clause(NamedTuple):
    """`bare` has the arguments that are neither settings nor clauses: a register, or flags."""

    keyword: str
    bare: list[list[str]]
    settings: dict[str, list[str]]
    clauses: list["_Clause"]

    def setting(self, name: str, default: str) -> str:
        first, *others = self.settings.get(name, [default])
        if others:
            raise _invalid(f"`{name}` takes one value")
        return first

    @property
    def visibility(self) -> Stage | None:
        word = self.setting("visibility", "SHADER_VISIBILITY_ALL")
        return _STAGES[_keyword(word, _STAGES, "a visibility")]


class _Parser:
    def __init__(self, text: str) -> None:
        self._left = [_END, _END, *reversed(_TOKEN.findall(text))]

    def _take(self) -> str:
        return self._left.pop() if self._left[-1] != _END else _END

    def _accept(self, text: str) -> bool:
        return self._left[-1] == text and self._take() == text

    def _expect(self, text: str) -> None:
        if not self._accept(text):
            raise _unexpected(self._left[-1], f"`{text}`")

    def signature(self) -> list[_Clause]:
        found = []
        while not self._accept(_END):
            keyword = _keyword(self._take(), _SETTINGS, "a root parameter")
            found.append(self._clause(keyword, _SETTINGS[keyword]))
            if not self._accept(_END):
                self._expect(",")
        return found

    def _clause(self, keyword: str, settings: Collection[str]) -> _Clause:
        clause = _Clause(keyword, [], {}, [])
        self._expect("(")
        while True:
            if self._left[-2] == "=":
                name = _keyword(self._take(), settings, f"a setting of `{keyword}`")
                if name in clause.settings:
                    raise _invalid(f"`{keyword}` has `{name}` twice")
                self._take()
                clause.settings[name] = self._values()
            elif keyword == "DescriptorTable":
                inner = _keyword(self._take(), _LETTERS, "a range")
                clause.clauses.append(self._clause(inner, _RANGE_SETTINGS))
            else:
                clause.bare.append(self._values())
            if self._accept(")"):
                return clause
            if not self._accept(","):
                raise _unexpected(self._left[-1], "`,` or `)`")

    def _values(self) -> list[str]:
        found = [self._take()]
        while self._accept("|"):
            found.append(self._take())
        return found


def parse_root_signature(text: str, is_local: bool) -> RootSignature:
    """The signature that a text describes. An `Error` is raised if Direct3D would refuse it."""
    clauses = _Parser(text).signature()
    stated = [words for each in clauses if each.keyword == "RootFlags" for words in each.bare]
    if len(stated) > 1:
        raise _invalid("the root flags are given twice", "join them with `|`")
    flags = _flags(stated[0], _ROOT_FLAGS) if stated else ()
    if _LOCAL in flags and not is_local:
        raise _invalid(f"`{_LOCAL}` is set, but it is a global one")
    parts = [_parameter(each) for each in clauses if each.keyword != "RootFlags"]
    signature = RootSignature(
        is_local=is_local,
        flags=flags,
        parameters=tuple(each for each in parts if each.kind != "static_sampler"),
        static_samplers=tuple(each for each in parts if each.kind == "static_sampler"),
    )
    _check_overlaps(signature)
    words = sum(_WORDS.get(each.kind, each.constants or 0) for each in signature.parameters)
    if words > _MOST_WORDS and not is_local:
        problem = f"the parameters take {words} 32-bit words, and Direct3D 12 allows {_MOST_WORDS}"
        raise _invalid(problem, "a table takes one word, and a root descriptor two")
    return signature


def _parameter(clause: _Clause) -> RootParameter:
    visibility = clause.visibility
    match clause.keyword:
        case "DescriptorTable":
            ranges = [_range(each, _LETTERS[each.keyword], _RANGE_FLAGS) for each in clause.clauses]
            _check_table(ranges)
            return RootParameter(kind="table", ranges=tuple(ranges), visibility=visibility)
        case "RootConstants":
            if "num32BitConstants" not in clause.settings:
                raise _invalid("`RootConstants` lacks `num32BitConstants`")
            return RootParameter(
                kind="constants",
                ranges=(_range(clause, "b"),),
                visibility=visibility,
                constants=_integer(clause.setting("num32BitConstants", "")),
            )
        case "StaticSampler":
            return RootParameter(
                kind="static_sampler",
                ranges=(_range(clause, "s"),),
                visibility=visibility,
                state=tuple(_sampler_state(clause)),
            )
    ranges = [_range(clause, _LETTERS[clause.keyword], _DATA_FLAGS)]
    return RootParameter(kind="descriptor", ranges=tuple(ranges), visibility=visibility)


def _range(clause: _Clause, letter: Letter, known_flags: Collection[str] = ()) -> RegisterRange:
    written = ", ".join(" | ".join(words) for words in clause.bare)
    register = _REGISTER.fullmatch(written)
    if not register or register[1] != letter:
        raise _unexpected(written or ")", f"one `{letter}` register for `{clause.keyword}`")
    count, offset = clause.setting("numDescriptors", "1"), clause.setting("offset", _APPEND)
    is_unbounded = count.lower() == "unbounded" or _integer(count) == REGISTER_COUNT - 1
    is_appended = offset.upper() == _APPEND or _integer(offset) == REGISTER_COUNT - 1
    found = RegisterRange(
        letter=letter,
        first=_integer(register[2]),
        space=_integer(clause.setting("space", "0")),
        count=None if is_unbounded else int(count),
        offset=None if is_appended else int(offset),
        flags=_flags(clause.settings.get("flags", ["0"]), known_flags),
    )
    data_flags = set(found.flags).intersection(_DATA_FLAGS)
    if len(data_flags) > (0 if letter == "s" else 1):
        raise _invalid(f"{found} has too many `DATA_` flags")
    if {"DATA_STATIC", "DESCRIPTORS_VOLATILE"}.issubset(found.flags):
        raise _invalid(f"{found} has both `DATA_STATIC` and `DESCRIPTORS_VOLATILE`")
    if found.space >= _FIRST_RESERVED_SPACE:
        raise _invalid(f"space {found.space} is reserved for the system")
    if found.count == 0 or found.end > REGISTER_COUNT:
        raise _invalid(f"{letter}{found.first} cannot have {found.count} descriptors")
    return found


def _sampler_state(clause: _Clause) -> Iterable[tuple[str, str]]:
    for name in sorted(clause.settings):
        value = clause.setting(name, "")
        if name in _SAMPLER_CHOICES:
            yield name, _keyword(value, _SAMPLER_CHOICES[name], f"a value of `{name}`")
        elif name in _SAMPLER_BOUNDS:
            least, most = _SAMPLER_BOUNDS[name]
            if name == "maxAnisotropy":
                _integer(value)
            if not _FLOAT.fullmatch(value) or not least <= float(value.rstrip("fF")) <= most:
                raise _unexpected(value, f"a `{name}` from {least:g} to {most:g}")
            yield name, value.rstrip("fF")


def _check_table(ranges: Sequence[RegisterRange]) -> None:
    if len({each.letter == "s" for each in ranges}) > 1:
        raise _invalid("a table has both samplers and other resources")
    end = 0
    for each in ranges:
        start = end if each.offset is None else each.offset
        if start + (each.count or 1) > REGISTER_COUNT:
            hint = "after an unbounded range, give it an `offset`"
            raise _invalid(f"{each} lies past the end of its table", hint)
        end = REGISTER_COUNT if each.count is None else start + each.count


def _check_overlaps(signature: RootSignature) -> None:
    for stage in VISIBILITIES:
        seen = [each for owner, each in signature.ranges if owner.visibility in (None, stage)]
        seen.sort(key=lambda each: (each.letter, each.space, each.first))
        for low, high in pairwise(seen):
            if (low.letter, low.space) == (high.letter, high.space) and high.first < low.end:
                raise _invalid(f"two ranges overlap: {low}, and {high}")
