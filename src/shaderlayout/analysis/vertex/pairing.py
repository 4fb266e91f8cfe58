"""Which of a host's numbers are meant for which input: by names, and then by order.

Either side may spell one value in pieces, as `model_0` to `model_3` or `x`, `y` and `z` do.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import Generic, NamedTuple, TypeVar

from shaderlayout.analysis.check.result import Side
from shaderlayout.analysis.member_names import likeness, runs, split_words
from shaderlayout.analysis.vertex.fields import Field, Numbers
from shaderlayout.shader.entry_point import Slot, split_semantic
from shaderlayout.shader.members import MemberInfo
from shaderlayout.types.declared import Scalar

_T = TypeVar("_T")

# What inputs' names start with only to say that they are inputs.
_INPUT_PREFIXES = frozenset("in input a attr attrib attribute v vs vert vertex".split())
_SYNONYMS = {
    **dict.fromkeys(("tex", "texc", "texcoord", "tc", "st"), "uv"),
    **dict.fromkeys(("xy", "xyz", "xyzw"), "position"),
    **dict.fromkeys(("rgb", "rgba"), "color"),
    **dict.fromkeys(("quat", "quaternion", "orientation"), "rotation"),
    "binormal": "bitangent",
}
_SAME, _CONTAINED = 2, 1


@dataclass(frozen=True, eq=False)
class Input:
    """What one attribute feeds: a whole scalar or vector, or one vector of a matrix or an array."""

    node: MemberInfo
    slot: Slot
    width: int

    @property
    def scalar(self) -> Scalar:
        return Scalar(self.slot.scalar)

    @property
    def name(self) -> str:
        return self.node.name + "".join(f"[{index}]" for index in self.slot.indices)

    @property
    def parameter(self) -> str | None:
        """The struct parameter that it is a member of."""
        variable = self.slot.variable
        return variable if self.slot.name.startswith(f"{variable}.") else None


class Match(NamedTuple):
    """Some inputs and the fields that are meant for them.

    `shares` has the numbers for each input, and is empty if they cannot be shared out.
    """

    inputs: tuple[Input, ...]
    fields: tuple[Field, ...]
    shares: tuple[Numbers, ...]


@dataclass(frozen=True)
class _Value(Generic[_T]):
    """A member, or several that spell one value, with the names that it goes by."""

    names: tuple[str, ...]
    parts: tuple[_T, ...]


def inputs_of(shader: Side) -> list[Input]:
    members = zip(shader.root.children, shader.vertex_inputs, strict=True)
    return [Input(node, slot, each.width) for node, each in members for slot in each.slots]


def match_by_name(
    inputs: Sequence[Input], fields: Sequence[Field], preferred: Sequence[Input] = ()
) -> list[Match]:
    """The matches that names make. Of two inputs with a like name, a `preferred` one wins."""
    ranked = []
    for shader in _with_runs(_input_values(inputs)):
        for host in _with_runs(_field_values(fields)):
            if strength := _strength(shader.names, host.names):
                match = _match(shader.parts, host.parts)
                is_preferred = any(each in preferred for each in shader.parts)
                is_exact = _width(match.inputs) == _count(match.fields)
                is_single = len({each.node for each in shader.parts}) == len(host.parts) == 1
                if match.shares or (is_single and strength == _SAME):
                    rank = is_preferred, bool(match.shares), strength, is_exact, is_single
                    ranked.append((rank, match))
    taken: set[Input | Field] = set()
    matches = []
    for _, match in sorted(ranked, key=lambda each: each[0], reverse=True):
        if taken.isdisjoint(match.inputs) and taken.isdisjoint(match.fields):
            taken.update(match.inputs, match.fields)
            matches.append(match)
    return matches


def are_alike(first: str, second: str) -> bool:
    """Whether two names of inputs or fields may be for the same data."""
    return bool(_strength([first], [second]))


def name_strength(input: Input, field: Field) -> int:
    """A number that is greater for names that are more alike, and 0 if they are not."""
    return _strength(_input_names(input), field.names)


def match_by_order(
    inputs: Sequence[Input], fields: Sequence[Field], named: Sequence[Match]
) -> tuple[list[Match], bool]:
    """Matches for what names have left, and whether they account for all of it on both sides."""
    taken = {part for match in named for part in (*match.inputs, *match.fields)}
    wanting = _input_values([each for each in inputs if each not in taken])
    spare = _field_values([each for each in fields if each not in taken])
    if not wanting or not spare:
        return [], False
    for shader in (wanting, _merged(wanting)):
        for host in (spare, _merged(spare)):
            pairs = [_match(one.parts, other.parts) for one, other in zip(shader, host)]  # noqa: B905
            if len(shader) == len(host) and all(each.shares for each in pairs):
                return pairs, True
    whole = _match(_parts(wanting), _parts(spare))
    if _width(whole.inputs) == _count(whole.fields):
        return [whole], True
    if len(wanting) == len(spare):
        return [
            _match(one.parts, other.parts) for one, other in zip(wanting, spare, strict=True)
        ], True
    if len(spare) == 1 and _count(whole.fields) > max(4, _width(whole.inputs)) and not named:
        return [whole._replace(shares=_in_turn(whole.inputs, whole.fields[0].numbers))], False
    return list(_following(inputs, fields, named)), False


def _following(
    inputs: Sequence[Input], fields: Sequence[Field], named: Sequence[Match]
) -> Iterator[Match]:
    """Give each input that is left the field after that of the input before it, if that is free."""
    last_field = {each: match.fields[-1] for match in named for each in match.inputs}
    taken = {each for match in named for each in match.fields}
    position = 0
    for value in _input_values(inputs):
        if field := last_field.get(value.parts[0]):
            position = fields.index(field) + 1
        elif position < len(fields) and fields[position] not in taken:
            taken.add(fields[position])
            yield _match(value.parts, (fields[position],))
            position += 1


def parts_to_try(inputs: Sequence[Input], fields: Sequence[Field]) -> Iterator[Sequence[Input]]:
    """The sets of inputs that one buffer may be for: all, or those of one struct parameter.

    Where names say nothing, so may the first or the last few, if they are as many as the fields.
    """
    yield inputs
    for parameter in dict.fromkeys(each.parameter for each in inputs):
        yield [each for each in inputs if each.parameter == parameter]
    values = _input_values(inputs)
    if len(values) > len(fields) and not match_by_name(inputs, fields):
        for cut in range(1, len(values)):
            for part in (values[:cut], values[cut:]):
                if len(part) == len(fields) or _width(_parts(part)) == _count(fields):
                    yield _parts(part)


def _match(inputs: Sequence[Input], fields: Sequence[Field]) -> Match:
    return Match(tuple(inputs), tuple(fields), _shares(inputs, fields))


def _shares(inputs: Sequence[Input], fields: Sequence[Field]) -> tuple[Numbers, ...]:
    rows = tuple(row for field in fields for row in field.rows)
    numbers = tuple(number for row in rows for number in row)
    if len(numbers) == _width(inputs):
        return _in_turn(inputs, numbers)
    if len(inputs) == 1:
        return (numbers,) if len(numbers) <= 4 else ()
    if len(rows) >= len(inputs) and all(1 < len(row) <= 4 for row in rows):
        return rows[: len(inputs)]
    each, rest = divmod(len(numbers), len(inputs))
    if each in (3, 4) and not rest:
        return tuple(numbers[at : at + each] for at in range(0, len(numbers), each))
    return ()


def _in_turn(inputs: Sequence[Input], numbers: Numbers) -> tuple[Numbers, ...]:
    ends = accumulate(each.width for each in inputs)
    return tuple(numbers[end - each.width : end] for each, end in zip(inputs, ends, strict=True))


def _width(inputs: Sequence[Input]) -> int:
    return sum(each.width for each in inputs)


def _count(fields: Sequence[Field]) -> int:
    return sum(len(each.numbers) for each in fields)


def _parts(values: Sequence[_Value[_T]]) -> list[_T]:
    return [part for value in values for part in value.parts]


def _input_values(inputs: Sequence[Input]) -> list[_Value[Input]]:
    by_member: dict[MemberInfo, list[Input]] = {}
    for each in inputs:
        by_member.setdefault(each.node, []).append(each)
    return [_Value(_input_names(each[0]), tuple(each)) for each in by_member.values()]


def _field_values(fields: Sequence[Field]) -> list[_Value[Field]]:
    return [_Value(each.names, (each,)) for each in fields]


def _input_names(input: Input) -> tuple[str, ...]:
    """Its name, and its semantic if that says what it holds."""
    if not input.slot.name:
        return ("",)
    name, semantic = input.node.name.rpartition(".")[2], input.slot.semantic
    if semantic and is_generic_semantic(semantic):
        return ("",) if name == semantic else (name,)  # DXC's SPIR-V keeps only the semantic.
    return (name, semantic) if semantic else (name,)


def is_generic_semantic(semantic: str) -> bool:
    """Whether a semantic is `TEXCOORD`, which people use for anything."""
    return split_semantic(semantic)[0] == "TEXCOORD"


def _runs(values: Sequence[_Value[_T]]) -> Iterator[tuple[tuple[int, ...], _Value[_T]]]:
    for stem, positions, suffixes in runs([each.names[0] for each in values]):
        parts = _parts([values[position] for position in positions])
        yield positions, _Value((stem or "".join(suffixes),), tuple(parts))


def _with_runs(values: Sequence[_Value[_T]]) -> list[_Value[_T]]:
    return [*values, *(run for _, run in _runs(values))]


def _merged(values: Sequence[_Value[_T]]) -> list[_Value[_T]]:
    """The values, with each run in the place of its pieces."""
    merged = dict(enumerate(values))
    for positions, run in _runs(values):
        if all(merged.get(position) is values[position] for position in positions):
            merged = {at: each for at, each in merged.items() if at not in positions}
            merged[positions[0]] = run
    return [merged[at] for at in sorted(merged)]


def _strength(shader: Sequence[str], host: Sequence[str]) -> int:
    """How alike the most alike of two values' names are. It is 0 if they are not."""
    found = [likeness(_plain_name(one), _plain_name(other)) for one in shader for other in host]
    if any(each.is_same for each in found):
        return _SAME
    return _CONTAINED if any(each.is_contained and not each.is_doubtful for each in found) else 0


@lru_cache(maxsize=4096)
def _plain_name(name: str) -> str:
    """A name without what attributes' names add to it: `inTexCoord0` is `tex_coord`."""
    words = split_words(name)
    if len(words) > 1 and words[0] in _INPUT_PREFIXES and not words[1].isdigit():
        del words[0]
    if words[1:] and words[-1] == "0":
        del words[-1]
    return _SYNONYMS.get("".join(words), "_".join(words))
