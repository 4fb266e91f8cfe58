"""Dropping the pairs that vertex structs make by mistake, with buffers or with other shaders."""

from collections import defaultdict
from collections.abc import Sequence

from shaderlayout.analysis.check.result import Finding
from shaderlayout.analysis.vertex.pairing import are_alike
from shaderlayout.project.discovery.evidence_code import HostFile
from shaderlayout.project.discovery.records import Candidate, CheckedPair, Place, Unpaired
from shaderlayout.project.discovery.vertices import spellings
from shaderlayout.project.pairs import FileTarget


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
    members = list(spellings(candidate.subject.members))
    is_subset = all(any(are_alike(each, name) for name in own) for each in members)
    return is_subset and len(spellings(own)) > len(members) + 1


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
        if isinstance(pair.outcome, Finding):  # A fault that is not proved left it with no verdict.
            faulty[-1] = {pair.outcome.shader.member} if "warning" in severities else set()
        elif (result := pair.result) is not None and result.shader.vertex_inputs:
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
