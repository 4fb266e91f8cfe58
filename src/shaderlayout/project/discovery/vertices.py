"""Which host structs feed which vertex entry points.

A struct is a candidate if it is called a vertex or an instance, or an attribute table measures it.
It pairs with an entry point whose shader is tied to its file, and whose inputs are named like its
members. Several structs may each feed a part. Pipelines are not followed, so two structs may have
the same claim to one input; `vertex_pruning` settles that after both are checked.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from shaderlayout.analysis.member_names import is_padding_name, runs, split_words
from shaderlayout.analysis.vertex.pairing import are_alike, is_generic_semantic
from shaderlayout.analysis.vertex.selecting import STAGE_SUFFIX
from shaderlayout.diagnostics import Error
from shaderlayout.project.discovery.evidence_code import HostFile
from shaderlayout.project.discovery.evidence_places import Closeness, Neighbourhood
from shaderlayout.project.discovery.host_index import HostStruct
from shaderlayout.project.discovery.records import Candidate, Place, Subject
from shaderlayout.project.discovery.subjects import ShaderSummary
from shaderlayout.project.discovery.vertex_scan import TableEvidence
from shaderlayout.project.pairs import FileTarget
from shaderlayout.shader.shader import Shader
from shaderlayout.shader.vertex_layout import vertex_inputs

_VERTEX_WORDS = frozenset({"vertex", "vert", "vtx"})
_HOLDER_WORDS = frozenset("buffer buffers array arrays stream streams layout offsets".split())


def vertex_subjects(shader: Shader) -> Iterator[Subject]:
    """A subject for each vertex entry point whose inputs have names to pair by."""
    for entry in shader.entry_points:
        with suppress(Error):  # It is of another stage, or no attribute can feed it.
            inputs = vertex_inputs(entry)
            if not all(map(is_generic_semantic, inputs)):
                span = entry.span
                path = os.path.relpath(span.path if span else shader.path)
                suffix = STAGE_SUFFIX if shader.blocks.has_name(entry.name) else ""
                yield Subject(
                    place=Place(path, (span and span.line) or 0, entry.name),
                    members=tuple(inputs),
                    targets=(FileTarget(shader.path, entry.name + suffix),),
                    uses=(),
                    variables=(),
                    shaders=(shader.path,),
                )


class _Claim(NamedTuple):
    """A host's claim to feed some of a subject's inputs. `is_used` if code ties the two."""

    subject: Subject
    host: Place
    inputs: frozenset[str]
    is_used: bool
    is_in_table: bool

    @property
    def is_whole(self) -> bool:
        return len(self.inputs) == len(self.subject.members)


def find_vertex_pairs(
    summaries: Sequence[ShaderSummary],
    hosts: Sequence[HostFile],
    buffer_pairs: Sequence[Candidate],
    scan: Callable[[Sequence[str]], Iterable[TableEvidence]],
) -> list[Candidate]:
    """The pairs. `scan` runs `scan_tables` on some files."""
    subjects = {each.place: each for summary in summaries for each in summary.vertex_subjects}
    if not subjects:
        return []
    neighbourhood = Neighbourhood([each.path for each in summaries], hosts)
    ties = {
        each: {
            path: tie
            for path, tie in neighbourhood.ties(each.shaders[0]).items()
            if tie >= Closeness.NEAREST_FOLDER
        }
        for each in subjects.values()
    }
    near = sorted({path for each in ties.values() for path in each})
    evidence = dict(zip(near, scan(near), strict=True))
    structs = {each.path: each.structs for each in hosts}
    possible = {each: list(_claims(each, ties[each], evidence, structs)) for each in ties}
    claims = [claim for each in possible.values() for claim in _best_claims(each)]
    # A struct whose shaders the code names is not also for those that only lie beside it.
    used = {each.host for each in claims if each.is_used}
    claims = [each for each in claims if each.is_used or each.host not in used]
    # By folder alone, a struct with all of one entry point's names is not for others with more.
    settled = {each.host for each in claims if each.is_whole}
    claims = [e for e in claims if e.is_used or e.is_whole or e.host not in settled]
    claims += _claims_on_the_rest(possible, claims)
    # With no table, a struct that a buffer holds is one whose vertices the shader fetches itself.
    in_buffers = {each.host for each in buffer_pairs}
    return [_candidate(each) for each in claims if each.is_in_table or each.host not in in_buffers]


def _claims(
    subject: Subject,
    ties: Mapping[str, Closeness],
    evidence: Mapping[str, TableEvidence],
    structs: Mapping[str, Sequence[HostStruct]],
) -> Iterator[_Claim]:
    """A claim for each vertex struct and bare table of the code that names a shader.

    If no code does, they are the vertex structs in the nearest folder.
    """
    naming = [path for path in ties if ties[path] == Closeness.NAMES_SHADER]
    measured = frozenset().union(*(evidence[path].measured for path in ties))
    mentioned = frozenset().union(*(evidence[path].mentioned for path in naming))
    found = [
        struct
        for path, closeness in ties.items()
        for struct in structs[path]
        if not naming
        or path in naming
        or (closeness == Closeness.IMPORTED and struct.place.name in mentioned)
    ]
    # A Rust crate's root may export a struct from any file below it.
    absent = mentioned.difference(each.place.name for each in found)
    roots = tuple(
        os.path.dirname(path) + os.sep
        for path in ties
        if path.endswith("lib.rs") and path not in naming
    )
    below = (path for path in structs if path.startswith(roots)) if naming else ()
    found += (each for path in below for each in structs[path] if each.place.name in absent)
    for struct in found:
        if (is_in_table := struct.place.name in measured) or _is_called_a_vertex(struct):
            inputs = _inputs_named_like(struct, subject)
            yield _Claim(subject, struct.place, inputs, bool(naming), is_in_table)
    for path in naming:
        yield from (_Claim(subject, each, frozenset(), True, True) for each in evidence[path].bare)


def _claims_on_the_rest(
    possible: Mapping[Subject, Sequence[_Claim]], made: Sequence[_Claim]
) -> Iterator[_Claim]:
    """Where names pair a table with nothing, and one entry point of its code has inputs left."""
    taken = {each.host for each in made}
    by_host: dict[Place, list[_Claim]] = defaultdict(list)
    for subject, claims in possible.items():
        for each in claims:
            if each.is_used and each.is_in_table and each.host not in taken:
                # A namesake is another program's copy of the type.
                others = [
                    it for it in claims if it.host in taken and it.host.name != each.host.name
                ]
                if set(subject.members).difference(*(it.inputs for it in others)):
                    by_host[each.host].append(each)
    for claims in by_host.values():
        subjects = {each.subject for each in claims}
        is_one_per_file = len({each.shaders[0] for each in subjects}) == len(subjects)
        if is_one_per_file and len(set(map(_stem, subjects))) == 1:
            yield from claims


def _stem(subject: Subject) -> str:
    """What is equal for one shader in two languages."""
    return os.path.basename(subject.shaders[0]).partition(".")[0]


def _is_called_a_vertex(struct: HostStruct) -> bool:
    words = set(split_words(struct.place.name))
    is_plain = struct.is_plain and not struct.is_doubtful
    return is_plain and bool(words & _VERTEX_WORDS) and not words & _HOLDER_WORDS


def spellings(names: Sequence[str]) -> dict[str, set[str]]:
    """Each name with what it may go by: itself, and the value that it is a piece of."""
    found = {name: {name.rpartition(".")[2]} for name in names if not is_padding_name(name)}
    for stem, positions, suffixes in runs(names):
        for position in positions:
            found.get(names[position], set()).add(stem or "".join(suffixes))
    return found


def _inputs_named_like(struct: HostStruct, subject: Subject) -> frozenset[str]:
    """The inputs that have a namesake, if those are all of them or most of the struct's members."""
    members, inputs = spellings(struct.members), spellings(subject.members)
    pairs = [
        (member, input)
        for member in members
        for input in inputs
        if any(are_alike(one, other) for one in members[member] for other in inputs[input])
    ]
    fed = frozenset(input for _, input in pairs)
    is_most = 2 * len({member for member, _ in pairs}) >= len(members)
    return fed if is_most or len(fed) == len(inputs) else frozenset()


def _best_claims(claims: Sequence[_Claim]) -> Iterator[_Claim]:
    """Those of one subject's claims by name that no other outdoes.

    One input is too little where no code ties the two. Without a table, claims count only if
    together they leave at most one of several inputs out.
    """
    best = [
        each
        for each in claims
        if each.inputs and not any(each.inputs < other.inputs for other in claims)
    ]
    fed = frozenset().union(*(each.inputs for each in best))
    for each in best:
        left = len(each.subject.members) - len(fed)
        if (each.is_used and not left) if len(fed) == 1 else (left <= 1 or each.is_in_table):
            yield each


def _candidate(claim: _Claim) -> Candidate:
    subject = claim.subject
    why = f"the host has names like {len(claim.inputs)} of the {len(subject.members)} vertex inputs"
    if not claim.is_used:
        return Candidate(subject, claim.host, "members", f"{why}, in the nearest folder")
    if not claim.inputs:
        why = "no other type has names like some of the vertex inputs"
    return Candidate(
        subject, claim.host, "code", f"code that names the shader uses the host; {why}"
    )
