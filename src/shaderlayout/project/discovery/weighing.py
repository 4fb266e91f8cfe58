"""How much the evidence for a host struct weighs, and whether it is enough for a pair.

A struct that has just gained a member must not lose to a rival for it. So a host's extra member
counts against it only if some shader has it beside another of the struct's members.
"""

from __future__ import annotations

from typing import NamedTuple

from shaderlayout.analysis.member_names import split_words
from shaderlayout.project.discovery.evidence_folders import shared_depth, stem_of
from shaderlayout.project.discovery.evidence_names import (
    CONTAINED,
    Overlap,
    data_names,
    is_named_as_buffer,
    telling_name,
)
from shaderlayout.project.discovery.evidence_places import Closeness
from shaderlayout.project.discovery.host_index import HostStruct
from shaderlayout.project.discovery.records import Subject

_CLOSENESS_WEIGHTS = {
    Closeness.ELSEWHERE: 0.0,
    Closeness.ONE_SIDED: 0.03,
    Closeness.NEAREST_FOLDER: 0.3,
    Closeness.IMPORTED: 0.5,
    Closeness.NAMES_SHADER: 0.6,
}


class Rival(NamedTuple):
    """A host struct that may be a subject's, with the evidence for it.

    type_name      from 0 to 1, how alike the names of the two types are.
    file_name      the same for the host's type and the shader's file.
    is_bound       whether the code binds a buffer of it to the shader's variable.
    is_uploaded    whether its own file, or one that names the shader, takes its size.
    extra_members  how many members only the host has here, though another shader has them too.
    is_unique      whether no other host struct has its name, and no other subject that of this one.
    has_rare_name  whether it has a name of the shader's that no other host struct has.
    """

    struct: HostStruct
    closeness: Closeness
    names: Overlap
    type_name: float
    file_name: float
    is_bound: bool
    is_uploaded: bool
    extra_members: int
    is_unique: bool
    has_rare_name: bool
    score: float = 0

    @property
    def is_whole(self) -> bool:
        """Whether the two have the same names, apart from one that the host may have gained."""
        return self.names.of_shader == 1 and len(self.names.host_only) < 2

    @property
    def lacks_one(self) -> bool:
        """Whether the two have the same names, apart from one that the host may have lost."""
        names = self.names
        return names.shared > 0 and len(names.shader_only) == 1 and not names.host_only

    @property
    def is_for_upload(self) -> bool:
        return self.is_uploaded or is_named_as_buffer(self.struct.place.name)

    @property
    def is_marked(self) -> bool:
        """Whether both the code and the type's name say that it is uploaded."""
        return self.is_uploaded and is_named_as_buffer(self.struct.place.name)

    @property
    def of_host(self) -> float:
        """The shared names as a fraction of the host's, allowing for members that it has gained."""
        counted = max(0, len(self.names.host_only) - 1)
        is_near = self.closeness >= Closeness.NEAREST_FOLDER
        is_tied = self.closeness >= Closeness.IMPORTED or (is_near and self.type_name > 0)
        if not self.names.has_same and counted > self.names.shared:
            is_tied = False  # A few like names among many others are a coincidence.
        if is_tied and (self.is_for_upload if self.names.shared > 1 else self.is_marked):
            counted = min(counted, self.extra_members)
        return self.names.shared / max(1, self.names.shared + counted)

    @property
    def of_both(self) -> float:
        return min(self.names.of_shader, self.of_host)


def score_of(subject: Subject, rival: Rival) -> float:
    """A number that is greatest for the likeliest of a subject's rivals."""
    path, _, name = rival.struct.place
    shared = rival.names.shared
    score = (
        3 * rival.is_bound
        + rival.names.of_shader
        + _CLOSENESS_WEIGHTS[rival.closeness]
        + 0.3 * shared / max(1, shared + rival.extra_members)
        + 0.2 * rival.type_name
        + 0.1 * rival.struct.is_plain
        - 0.2 * rival.struct.is_doubtful
        + 0.05 * (name.lower() == subject.place.name.lower())
        + 0.04 * rival.file_name
        + 0.03 * rival.is_uploaded
        + 0.04 * is_named_as_buffer(name)
        + 0.0001 * shared
    )
    if rival.closeness < Closeness.NAMES_SHADER:
        score += 0.03 * (stem_of(path) == stem_of(subject.place.path))
        score += 0.002 * shared_depth(path, subject.place.path)
    return score


def is_enough(subject: Subject, rival: Rival) -> bool:
    """Whether the evidence would do for a pair, if no other struct had better."""
    if rival.is_bound:
        return True
    shared, name = rival.names.shared, rival.struct.place.name
    if not rival.struct.is_plain and not (shared >= 2 and rival.is_whole):
        return False
    if rival.struct.is_doubtful and not (
        rival.is_uploaded and min(shared / 2, rival.of_both) > 0.7
    ):
        return False
    is_telling = rival.type_name == 1 and bool(telling_name(name))
    own = data_names(subject.members)
    if len(own) == 1 and rival.extra_members and not is_telling:
        # One name is too little to tell a part of a struct from a coincidence, unless it is rare.
        is_named = rival.closeness == Closeness.NAMES_SHADER and not subject.is_push_constant
        return is_named and rival.is_for_upload and rival.has_rare_name
    if subject.wraps:
        is_distinct = rival.type_name >= CONTAINED or any(map(telling_name, own))
        return rival.closeness > Closeness.ELSEWHERE and rival.is_whole and is_distinct
    if rival.closeness == Closeness.ELSEWHERE:
        if is_telling and rival.is_unique and rival.is_whole and "_" in telling_name(name):
            return True
        return rival.of_both >= 0.75 and shared >= (3 if rival.type_name == 1 else 5)
    if rival.closeness == Closeness.NAMES_SHADER and _is_known_by_name(subject, rival):
        return True
    if rival.lacks_one and rival.type_name >= CONTAINED and rival.is_for_upload:
        return True
    if rival.type_name == 1 and (rival.closeness > Closeness.ONE_SIDED or not rival.extra_members):
        is_named = rival.closeness == Closeness.NAMES_SHADER or rival.file_name >= CONTAINED
        is_part = is_named and rival.names.of_shader == 1
        return is_part or rival.of_both >= (0.3 if rival.closeness >= Closeness.IMPORTED else 0.5)
    return _has_enough_names(subject, rival)


def _is_known_by_name(subject: Subject, rival: Rival) -> bool:
    """Whether a type's name does without its members', in code that names the shader."""
    name = rival.struct.place.name
    if name == subject.place.name:
        return bool(telling_name(name))
    if not rival.is_marked or subject.is_element:
        return False
    return rival.type_name == 1 or (rival.file_name >= CONTAINED and not subject.is_push_constant)


def _has_enough_names(subject: Subject, rival: Rival) -> bool:
    """Whether the members' names do for types whose own names are not the same."""
    shared, of_shader, host_only, shader_only, has_same = rival.names
    is_like = rival.type_name >= CONTAINED
    is_marked = rival.is_marked
    has_no_more = not rival.extra_members and len(host_only) - len(shader_only) < 2
    if is_like and has_same and has_no_more and of_shader >= 0.5:
        return shared > 1 or rival.is_for_upload or rival.closeness >= Closeness.IMPORTED
    if rival.closeness == Closeness.ONE_SIDED:
        return rival.of_both >= 0.75 and shared >= (2 if rival.type_name and has_no_more else 3)
    if not (has_same or is_like or (rival.file_name and rival.is_for_upload)):
        return False
    is_one_word = [len(split_words(each)) for each in data_names(subject.members)] == [1]
    if is_one_word and not _may_rest_on_one_word(subject, rival):
        return False
    is_named = rival.closeness == Closeness.NAMES_SHADER
    if is_named or (rival.closeness == Closeness.IMPORTED and rival.is_for_upload):
        if of_shader >= 0.5 and rival.of_host >= 0.6:
            return True
        # A stage may declare part of a buffer. Push constants often have no struct at all.
        if subject.is_push_constant or (subject.is_element and not is_named):
            return False
        return (of_shader >= 0.75 and shared >= 1.5) or (
            is_named and is_marked and of_shader >= 0.5
        )
    if is_marked and rival.file_name == 1 and has_same:
        return rival.of_both >= 0.5
    return rival.of_both >= 0.7 and (shared >= 1.5 or is_marked)


def _may_rest_on_one_word(subject: Subject, rival: Rival) -> bool:
    """Many structs have a `count`, so it takes more than `sizeof` to outweigh unlike type names."""
    if rival.type_name or is_named_as_buffer(rival.struct.place.name):
        return True
    return rival.is_uploaded and (rival.file_name > 0 or not telling_name(subject.place.name))
