"""Which host structs feed which vertex entry points.

A struct is a candidate if it is called a vertex or an instance, or an attribute table measures it.
It pairs with an entry point whose shader is tied to its file, and whose inputs are named like its
members. Several structs may each feed a part. Pipelines are not followed, so two structs may have
the same claim to one input; `without_misfits` settles that after both are checked.
"""

import os
import re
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
from shaderlayout.project.discovery.host_index import HostStruct, blank_comments_and_literals
from shaderlayout.project.discovery.records import Candidate, CheckedPair, Place, Subject, Unpaired
from shaderlayout.project.discovery.subjects import ShaderSummary
from shaderlayout.project.pairs import FileTarget
from shaderlayout.project.workspace import Workspace
from shaderlayout.shader.shader import Shader
from shaderlayout.shader.vertex_layout import vertex_inputs

_VERTEX_WORDS = frozenset({"vertex", "vert", "vtx"})
_HOLDER_WORDS = frozenset("buffer buffers array arrays stream streams layout offsets".split())
_HAS_TABLE = re.compile("VertexBufferLayout|VertexInput(?:Attribute|Binding)Desc|StrideInBytes")
_CAPITALIZED = re.compile(r"\b[A-Z][a-z]\w*")
_RUST_ITEM = re.compile(r"\b(?:fn|const|(?<!')static)\s+(?!fn\b)(\w+)")
_BARE_TABLE = re.compile(r"VertexBufferLayout\s*\{\s*array_stride\s*:(?![^,]*(?:size_of|Self))")
_TYPE = r"(?:struct\s+)?(?:\w+::)*(\w+)"
_MEASURED_FOR_TABLE = re.compile(
    rf"\boffset_?of!?\s*\(\s*{_TYPE}"
    rf"|[sS]tride(?:InBytes)?\s*[:=][\w\s:]*\bsize_?of\s*(?:\(|::<)\s*{_TYPE}"
    rf"|\bsizeof\s*\(\s*{_TYPE}\s*\)\s*,\s*(?:VK_VERTEX_INPUT_RATE|vk::VertexInputRate)"
    r"|\bimpl\b[^{;]*?(\w+)\s*\{(?:(?!\bimpl\b)[\s\S]){0,2000}?"
    r"(?:->|\b[A-Z_]+:)\s*(?:wgpu::)?VertexBufferLayout<"
)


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


class TableEvidence(NamedTuple):
    """What a quick scan of one host file says of vertex types.

    measured   the types whose size or offsets its tables take, or whose `impl` has a table.
    mentioned  the words in its code that may be the names of types.
    bare       wgpu's tables whose stride is not the size of a type.
    """

    measured: frozenset[str] = frozenset()
    mentioned: frozenset[str] = frozenset()
    bare: tuple[Place, ...] = ()


def scan_tables(workspace: Workspace, path: str) -> TableEvidence:
    """The job for one host file near a vertex shader."""
    try:
        code = blank_comments_and_literals(workspace.files.source(path).text)
    except Error:
        return TableEvidence()
    mentioned = frozenset(_CAPITALIZED.findall(code))
    if not _HAS_TABLE.search(code):
        return TableEvidence(mentioned=mentioned)
    measured = (each[each.lastindex or 0] for each in _MEASURED_FOR_TABLE.finditer(code))
    bare = (
        Place(path, code.count("\n", 0, each.start()) + 1, items[-1])
        for each in _BARE_TABLE.finditer(code)
        if (items := _RUST_ITEM.findall(code, 0, each.start()))
    )
    by_name = {each.name: each for each in bare}
    return TableEvidence(frozenset(measured), mentioned, tuple(by_name.values()))


class _Claim(NamedTuple):
    """A host's claim to feed some of a subject's inputs. `is_used` if code ties the two."""

    subject: Subject
    host: Place
    inputs: frozenset[str]
    is_used: bool
    is_in_table: bool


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
        if len({_stem(each.subject) for each in claims}) == 1:
            yield from claims


def _stem(subject: Subject) -> str:
    """What is equal for one shader in two languages."""
    return os.path.basename(subject.shaders[0]).partition(".")[0]


def _is_called_a_vertex(struct: HostStruct) -> bool:
    words = set(split_words(struct.place.name))
    is_plain = struct.is_plain and not struct.is_doubtful
    return is_plain and bool(words & _VERTEX_WORDS) and not words & _HOLDER_WORDS


def _spellings(names: Sequence[str]) -> dict[str, set[str]]:
    """Each name with what it may go by: itself, and the value that it is a piece of."""
    found = {name: {name.rpartition(".")[2]} for name in names if not is_padding_name(name)}
    for stem, positions, suffixes in runs(names):
        for position in positions:
            found.get(names[position], set()).add(stem or "".join(suffixes))
    return found


def _inputs_named_like(struct: HostStruct, subject: Subject) -> frozenset[str]:
    """The inputs that have a namesake, if those are all of them or most of the struct's members."""
    members, inputs = _spellings(struct.members), _spellings(subject.members)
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


def without_vertex_structs(
    candidates: Sequence[Candidate], vertex_pairs: Sequence[Candidate], hosts: Sequence[HostFile]
) -> tuple[list[Candidate], list[Unpaired]]:
    """The buffers' pairs whose hosts are not only for vertices, and the blocks that lose theirs."""
    kept = [each for each in candidates if not _is_only_for_vertices(each, vertex_pairs, hosts)]
    paired = {use for each in kept for use in each.subject.declared_blocks}
    lost = {
        use: Unpaired(*use, f"`{each.host.name}` has some of its names, but is a vertex type")
        for each in candidates
        for use in each.subject.declared_blocks
        if use not in paired
    }
    return kept, list(lost.values())


def _is_only_for_vertices(
    candidate: Candidate, vertex_pairs: Sequence[Candidate], hosts: Sequence[HostFile]
) -> bool:
    """Whether a buffer's candidate is a vertex struct with its members and several more."""
    if candidate.paired_by == "header" or all(each.host != candidate.host for each in vertex_pairs):
        return False
    structs = (
        struct for each in hosts if each.path == candidate.host.path for struct in each.structs
    )
    own = next((each.members for each in structs if each.place == candidate.host), ())
    members = list(_spellings(candidate.subject.members))
    is_subset = all(any(are_alike(each, name) for name in own) for each in members)
    return is_subset and len(_spellings(own)) > len(members) + 1


def without_misfits(pairs: Sequence[CheckedPair]) -> list[CheckedPair]:
    """Drop each vertex pair with findings if both its sides fit others better.

    The struct must fit an entry point with as many inputs, and another struct must feed the
    inputs in question. So a fault on either side is still reported.
    """
    return _without_misfits(_without_misfits(pairs, {"error"}), {"error", "warning"})


def _without_misfits(pairs: Sequence[CheckedPair], severities: set[str]) -> list[CheckedPair]:
    most_inputs: dict[FileTarget, int] = defaultdict(int)
    fed: dict[Place, set[str]] = defaultdict(set)
    faulty: list[set[str | None]] = []
    for pair in pairs:
        faulty.append(set())
        if (result := pair.result) is not None and result.shader.vertex_inputs:
            faulty[-1] = {it.shader.member for it in result.findings if it.severity in severities}
            if not faulty[-1]:
                most_inputs[pair.host] = max(most_inputs[pair.host], len(pair.subject.members))
                fed[pair.subject.place].update(input for input, _ in result.paired_members)
    return [
        pair
        for pair, inputs in zip(pairs, faulty, strict=True)
        if not (inputs and inputs <= fed[pair.subject.place])
        or most_inputs[pair.host] < len(pair.subject.members)
    ]
