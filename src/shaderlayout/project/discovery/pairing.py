"""Which host structs belong to which block or struct of a shader.

No layout is consulted, and neither is the order of members: a pair that was chosen for matching
would vanish on the day that it broke. The evidence, strongest first:

1. One header declares both sides.
2. The code binds a buffer of the type to the shader's variable, by name.
3. The members' names overlap. The closer the host's file is tied to the shader, the less overlap
   is asked for. The names of the types, and whether the code uploads the type, break ties.
"""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from shaderlayout.diagnostics.wording import listed
from shaderlayout.project.discovery.evidence_code import HostFile
from shaderlayout.project.discovery.evidence_folders import stem_of
from shaderlayout.project.discovery.evidence_names import data_names
from shaderlayout.project.discovery.evidence_places import Closeness
from shaderlayout.project.discovery.records import Candidate, Place, Subject, Unpaired
from shaderlayout.project.discovery.rivals import Evidence
from shaderlayout.project.discovery.subjects import ShaderSummary, merge
from shaderlayout.project.discovery.weighing import Rival, before_last_edit, is_enough
from shaderlayout.readers.hlsl.bindables import GLOBALS

_MOST_TIED = 3
_MOST_COPIES = 16  # Of one type, in as many files.
_VECTOR_NAME = re.compile(r"\d[a-zA-Z]?$")  # `Vector3`, `glm::vec3`, `XMFLOAT4A`
_NUMBER_TYPES = ("float", "int", "uint")


def find_pairs(
    summaries: Sequence[ShaderSummary],
    hosts: Sequence[HostFile],
    is_forbidden: Callable[[Subject, Place], bool] = lambda subject, host: False,
) -> tuple[list[Candidate], list[Unpaired]]:
    """The pairs, and the blocks that are in none."""
    subjects = merge(summaries)
    evidence = Evidence(subjects, summaries, hosts)
    shared = {each.place for each in subjects if evidence.is_in_shared_header(each)}
    rivals = {
        subject.place: [e for e in evidence.rivals(subject) if _is_free(e, shared)]
        for subject in subjects
        if subject.members and subject.place not in shared
    }
    owners = _best_owners(subjects, rivals)
    found: dict[Place, list[Candidate]] = {}
    reasons = {}
    for subject in subjects:
        place = subject.place
        chosen, reasons[place] = _hosts(subject, evidence, rivals.get(place), owners)
        if forbidden := [each for each in chosen if is_forbidden(subject, each.host)]:
            allowed = [
                e for e in rivals.get(place, ()) if not is_forbidden(subject, e.struct.place)
            ]
            chosen = [each for each in chosen if each not in forbidden]
            chosen = chosen or _choose(subject, allowed, owners)[0]
            reasons[place] = f"the configuration forbids its pair with `{forbidden[0].host.name}`"
        if chosen:
            found[place] = chosen
    for each in _pairs_with_edited_structs(subjects, rivals, found):
        if not is_forbidden(each.subject, each.host):
            found.setdefault(each.subject.place, []).append(each)
    by_place = {each.place: each for each in subjects}
    candidates = [
        candidate
        for place, each in found.items()
        if place in shared or not _is_checked_in_holders(by_place[place], by_place, found)
        for candidate in each
    ]
    paired_blocks = {use for place in found for use in by_place[place].declared_blocks}
    unpaired = [
        Unpaired(*use, reasons[each.place])
        for each in subjects
        if each.place not in found and (each.element is None or each.element.is_padded)
        for use in each.declared_blocks
        if use not in paired_blocks and use.block != GLOBALS  # Its members are set one by one.
    ]
    return candidates, list(dict.fromkeys(unpaired))


def _is_free(rival: Rival, shared: set[Place]) -> bool:
    """A struct that shaders take from a shared header is not also one that they only resemble."""
    return rival.struct.place not in shared or rival.is_bound or rival.of_both >= 0.8


def _pairs_with_edited_structs(
    subjects: Sequence[Subject],
    rivals: dict[Place, list[Rival]],
    found: dict[Place, list[Candidate]],
) -> list[Candidate]:
    """The pairs that a struct would be in, had it not just lost or renamed a member.

    A struct that has all the names of one of its own subjects has lost none.
    """
    hosts = {place: {each.host for each in chosen} for place, chosen in found.items()}
    intact = {
        rival.struct.place
        for place, chosen in hosts.items()
        for rival in rivals.get(place, ())
        if rival.struct.place in chosen and not rival.names.shader_only
    }
    pairs = []
    for subject in subjects:
        now = {each.struct.place: each for each in rivals.get(subject.place, ())}
        edited = (before_last_edit(subject, each) for at, each in now.items() if at not in intact)
        if earlier := {each.struct.place: each for each in edited if each}:
            ranked = sorted((now | earlier).values(), key=lambda each: -each.score)
            chosen = {each.host for each in _choose(subject, ranked, {})[0]}
            known = [now[each] for each in hosts.get(subject.place, ()) if each in now]
            for place in sorted(chosen.intersection(earlier)):
                if all(_may_join(earlier[place], each) for each in known):
                    pairs.append(_candidate(subject, now[place]))
    return pairs


def _may_join(edited: Rival, host: Rival) -> bool:
    """Whether an edited struct is as close as a subject's host, and likelier if in its file."""
    if edited.struct.place.path == host.struct.place.path:
        return edited.struct != host.struct and edited.score > host.score
    return edited.closeness >= host.closeness


_Owners = dict[tuple[str | None, Place], float]


def _best_owners(subjects: Iterable[Subject], rivals: dict[Place, list[Rival]]) -> _Owners:
    """For each shader and host struct, the best overlap of a subject whose first choice it is.

    In place of a shader, `None` stands for all of them.
    """
    owners: _Owners = defaultdict(float)
    for subject in subjects:
        enough = [each for each in rivals.get(subject.place, ()) if is_enough(subject, each)]
        for best in enough[:1]:
            for shader in (*subject.shaders, None):
                key = shader, best.struct.place
                owners[key] = max(owners[key], best.names.shared)
    return owners


def _belongs_to_another(rival: Rival, subject: Subject, owners: _Owners) -> bool:
    """Whether a struct fits only in part, and fits another block better.

    That block must be in the same shader, unless the struct's tie to this one is weak.
    """
    if rival.is_bound or rival.is_whole:
        return False
    is_by_folder = rival.closeness <= Closeness.NEAREST_FOLDER and rival.names.of_shader < 0.65
    if is_by_folder or rival.serves_others or rival.names.of_shader < 0.5:
        return owners.get((None, rival.struct.place), 0) > rival.names.shared
    best = max(owners.get((shader, rival.struct.place), 0) for shader in subject.shaders)
    return best > rival.names.shared and rival.type_name < 1


def _hosts(
    subject: Subject, evidence: Evidence, rivals: list[Rival] | None, owners: _Owners
) -> tuple[list[Candidate], str]:
    """A subject's pairs, or else the reason that it has none."""
    place = subject.place
    if subject.element:
        return _hosts_of_numbers(subject, subject.element.is_scalar, evidence)
    if rivals is None:
        return [Candidate(subject, place, "header", f"`{place.path}` declares both")], ""
    chosen, reason = _choose(subject, rivals, owners)
    why = "the host's code names the shader, and uploads a type that is named like the struct"
    library = () if chosen else evidence.library_types(subject)
    return chosen or [Candidate(subject, each, "code", why) for each in library], reason


def _hosts_of_numbers(
    subject: Subject, is_scalar: bool, evidence: Evidence
) -> tuple[list[Candidate], str]:
    """The same for an array of numbers or vectors, which has no names to compare.

    Either side may spell vectors out as numbers, so a number is paired only with a number.
    """
    places = {each.name: each for each in sorted(evidence.element_types(subject), reverse=True)}
    if len(places) > 1:
        return [], f"the code fills buffers of this name with {listed(sorted(places))}"
    for name, place in places.items():
        if name in _NUMBER_TYPES if is_scalar else place.line or _VECTOR_NAME.search(name):
            why = f"the code fills a buffer of this name with `{name}`"
            return [Candidate(subject, place, "code", why)], ""
    return [], "its elements are padded, and no code plainly says which type fills it"


def _choose(subject: Subject, every: list[Rival], owners: _Owners) -> tuple[list[Candidate], str]:
    """The pairs with the best of a subject's rivals, or else the reason that none will do."""
    enough = [each for each in every if is_enough(subject, each)]
    rivals = [each for each in enough if not _belongs_to_another(each, subject, owners)]
    if not rivals:
        return [], _why_none(every, enough)
    best = rivals[0]
    tied = [each for each in rivals if best.score - each.score < 1e-6]
    is_one_kind = len({each.struct.place.name for each in tied}) == 1
    is_whole = all(each.is_whole or (is_one_kind and each.names.of_shader == 1) for each in tied)
    is_certain = best.closeness == Closeness.NAMES_SHADER and (is_one_kind or is_whole)
    most = _MOST_COPIES if is_one_kind and best.type_name == 1 else _MOST_TIED
    if len(tied) > 1 and not (is_certain or (is_whole and len(tied) <= most)):
        names = listed(map(_spelled, tied))
        return [], f"the evidence is the same for {names}"
    # Each program that loads the shader may have its own copy of the type.
    chosen = tied
    for each in rivals[len(tied) :]:
        is_namesake = each.struct.place.name == best.struct.place.name
        fewest = 2 if each.type_name == 1 else 3
        is_twin = each.is_whole and each.is_uploaded and each.names.shared >= fewest
        is_loader = (each.is_bound and each.is_whole) or each.closeness == Closeness.NAMES_SHADER
        path = each.struct.place.path
        others = [other.struct.place.path for other in chosen]
        is_apart = all(os.path.dirname(path) != os.path.dirname(other) for other in others)
        if each.type_name == 1:  # One folder may hold a renderer for each API.
            is_apart |= stem_of(path) not in map(stem_of, others)
        if is_loader and (
            (is_namesake and path != best.struct.place.path) or (is_twin and is_apart)
        ):
            chosen.append(each)
    return [_candidate(subject, each) for each in chosen], ""


def _why_none(rivals: Sequence[Rival], enough: Sequence[Rival]) -> str:
    if enough:
        return f"the likeliest type, `{_spelled(enough[0])}`, fits another block better"
    near = (each for each in rivals if each.closeness > Closeness.ELSEWHERE)
    alike = (e for e in near if e.of_both >= 0.5 and e.names.shared >= (2 if e.type_name else 4))
    best = next(alike, None)
    if best is None:
        return "no host type near it has members with these names"
    if best.struct.is_doubtful:
        cause = "nothing shows that it is uploaded as it is"
    elif not best.struct.is_plain:
        cause = "it holds a pointer, a handle or a container"
    else:
        cause = "too few of their names are alike"
    return f"the likeliest type is `{_spelled(best)}`, but {cause}"


def _spelled(rival: Rival) -> str:
    return f"{rival.struct.place.path}:{rival.struct.place.name}"


def _candidate(subject: Subject, rival: Rival) -> Candidate:
    place = rival.struct.place
    if rival.is_bound:
        why = f"the code binds a buffer of `{place.name}` to the shader's variable by its name"
        return Candidate(subject, place, "code", why)
    total = len(data_names(subject.members))
    alike = total - len(rival.names.shader_only)
    why = f"the host has names like {alike} of the shader's {total}"
    if rival.type_name == 1:
        why = f"the types are named alike, and {why}"
    if rival.closeness == Closeness.NAMES_SHADER:
        return Candidate(subject, place, "code", f"the host's code names the shader; {why}")
    if rival.closeness == Closeness.IMPORTED:
        why = f"code that names the shader uses the host's file; {why}"
        return Candidate(subject, place, "code", why)
    if rival.closeness == Closeness.NEAREST_FOLDER:
        why += ", in the nearest folder"
    return Candidate(subject, place, "members", why)


def _is_checked_in_holders(
    subject: Subject, subjects: dict[Place, Subject], found: dict[Place, list[Candidate]]
) -> bool:
    """Whether a struct is only ever a member of others that have hosts, which check it too."""
    seen, waiting = {subject.place}, [subject]
    while waiting:
        inner = waiting.pop()
        if inner.uses or not inner.holders:
            return False
        for place in set(inner.holders) - seen:
            seen.add(place)
            if place not in subjects:
                return False
            if place not in found:
                waiting.append(subjects[place])
    return True
