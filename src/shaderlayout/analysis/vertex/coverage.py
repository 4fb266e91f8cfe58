"""The inputs that one vertex buffer does not feed.

Such an input is fine where the source shows another buffer for it, and an error where it shows that
there is none. Otherwise the type may as well lack a member, and the pair has no verdict.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

from shaderlayout.analysis.member_names import is_padding_name, split_words
from shaderlayout.analysis.vertex.findings import Findings, key_words
from shaderlayout.analysis.vertex.pair import NearbyStruct, VertexPair
from shaderlayout.analysis.vertex.pairing import Input, are_alike
from shaderlayout.analysis.vertex.tables import key_of
from shaderlayout.diagnostics import codes
from shaderlayout.diagnostics.wording import counted, listed
from shaderlayout.shader.attribute_tables import AttributeTable

_INSTANCE_WORDS = frozenset("i inst instance instanced".split())
_MATRIX_WORDS = frozenset("model world transform matrix mat".split())
_VERTEX_TYPE_WORDS = frozenset("vertex vert vtx instance inst attribute attributes stream".split())


def report_unfed(
    pair: VertexPair,
    findings: Findings,
    fed: Sequence[Input],
    unfed: Sequence[Input],
    table: AttributeTable | None = None,
) -> None:
    api = table.api if table else pair.shader.api
    if api in ("vulkan", "opengl") and fed:
        unfed = [each for each in unfed if each.slot.used is not False]
    if not fed or (table and table.is_whole):
        missing = unexplained = list(unfed)
    else:
        unexplained = [each for each in unfed if not _has_other_buffer(pair, each, fed)]
        missing = list(_surely_missing(pair, fed, unexplained))
    for _, (input, *_) in groupby(missing, key=lambda each: each.node):
        key = key_of(input, table) if table else None
        if table and key is not None:
            message = f"the table has no attribute for `{input.name}`, at {key_words(key)}"
            code = codes.MISSING_ATTRIBUTE
        else:
            message = f"`{pair.host.name}` has no member for the input `{input.node.name}`"
            code = codes.MISSING_MEMBER
        findings.add(code, message, input, None, in_table=table and table.span, folds=True)
    if doubtful := [each for each in unexplained if each not in missing]:
        message = _uncovered(pair, doubtful, "no other buffer is seen to feed")
        findings.add(codes.UNCOVERED_INPUT, message, doubtful[0], None, is_proved=False)
    if others := [each for each in unfed if each not in unexplained]:
        message = _uncovered(pair, others, "another buffer must feed")
        findings.add(codes.UNCOVERED_INPUT, message, others[0], None, severity="note")


def _uncovered(pair: VertexPair, inputs: Sequence[Input], clause: str) -> str:
    names = list(dict.fromkeys(each.node.name for each in inputs))
    count = counted(len(names), "input")
    return f"`{pair.host.name}` does not cover {count}, which {clause}: {listed(names)}"


def _surely_missing(
    pair: VertexPair, fed: Sequence[Input], unexplained: Sequence[Input]
) -> Iterator[Input]:
    """Those that lie among the fed inputs, or are all that a struct parameter lacks.

    The latter may still be another buffer's if the host is an instance, or another struct has it.
    """
    positions = [pair.inputs.index(each) for each in fed]
    is_only_one = len({each.node for each in unexplained}) == 1
    is_instance = "instance" in split_words(pair.host.name) or any(map(_seems_per_instance, fed))
    for each in unexplained:
        is_elsewhere = is_instance or any(
            _has(it, each) and not _has(it, fed[0]) for it in pair.structs
        )
        is_between = min(positions) < pair.inputs.index(each) < max(positions)
        if is_between or (is_only_one and each.parameter and not is_elsewhere):
            yield each


def _has_other_buffer(pair: VertexPair, input: Input, fed: Sequence[Input]) -> bool:
    """Whether the shader or the host's source shows that another buffer is for an input."""
    if input.parameter not in {each.parameter for each in fed}:
        return True
    position = pair.inputs.index(input)
    if all(map(_is_named_per_instance, fed)):
        if not _is_named_per_instance(input) and position < pair.inputs.index(fed[0]):
            return True
    elif _is_named_per_instance(input):
        return True
    elif not any(map(_seems_per_instance, fed)):
        # An instance's inputs come together, so those after the first of them count too.
        since_fed = pair.inputs[max(map(pair.inputs.index, fed)) + 1 : position + 1]
        if any(map(_seems_per_instance, (input, *since_fed))):
            return True
    return any(_feeds_instead(pair, each, input, fed) for each in pair.structs)


def _feeds_instead(
    pair: VertexPair, struct: NearbyStruct, input: Input, fed: Sequence[Input]
) -> bool:
    """Whether another struct is a vertex buffer's that has this input, and not the first fed one.

    One name in common is too little for a struct of any name, since many have a `color`.
    """
    if not _has(struct, input) or _has(struct, fed[0]):
        return False
    if not _VERTEX_TYPE_WORDS.isdisjoint(split_words(struct.name.rpartition("::")[2])):
        return True
    members = [name for name in struct.members if not is_padding_name(name)]
    return len({each.node for each in pair.inputs if _has(struct, each)}) >= max(2, len(members))


def _has(struct: NearbyStruct, input: Input) -> bool:
    return any(are_alike(input.node.name, name) for name in struct.members)


def _is_named_per_instance(input: Input) -> bool:
    words = split_words(f"{input.node.name} {input.slot.semantic or ''}")
    return not _INSTANCE_WORDS.isdisjoint(words)


def _seems_per_instance(input: Input) -> bool:
    """Whether it is named so, or is a vector of a matrix, as `model_0` is."""
    words = split_words(input.node.name)
    is_piece = bool(words) and words[-1].isdigit() and not _MATRIX_WORDS.isdisjoint(words)
    return _is_named_per_instance(input) or input.slot.matrix is not None or is_piece
