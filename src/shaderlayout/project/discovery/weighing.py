"""How much the evidence for a host struct weighs, and whether it is enough for a pair.

These are two questions. `score_of` ranks a subject's rivals, and `is_enough` keeps the best of a
bad lot from being paired. The closer the host's file is tied to the shader, and the more alike the
two types are named, the fewer names their members need to share.

A struct that has just been edited must not lose its pair. So a host's extra member counts against
it only if some shader has it beside another of the struct's members, and `before_last_edit` judges
a struct that lacks one name as if it still had it.
"""

from __future__ import annotations

from typing import NamedTuple

from shaderlayout.analysis.member_names import bare_name, split_words
from shaderlayout.project.discovery.evidence_folders import stem_of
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

# On the scale of `score_of`, where having all the shader's names counts 1.
_CLOSENESS_WEIGHTS = {
    Closeness.ELSEWHERE: 0.0,
    Closeness.ONE_SIDED: 0.03,
    Closeness.NEAREST_FOLDER: 0.3,
    Closeness.IMPORTED: 0.5,
    Closeness.NAMES_SHADER: 0.6,
}
_TWO_NAMES = 2 * CONTAINED  # The least that two shared names count.


class Rival(NamedTuple):
    """A host struct that may be a subject's, with the evidence for it.

    type_name      from 0 to 1, how alike the names of the two types are.
    file_name      the same for the host's type and the shader's file.
    is_bound       whether the code binds a buffer of it to the shader's variable.
    is_uploaded    whether its own file, or one that names the shader, takes its size.
    extra_members  how many members only the host has here, though another shader has them too.
    is_unique      whether no other host struct has its name, and no other subject that of this one.
    has_rare_name  whether it has a name of the shader's that no other host struct has.
    serves_others  whether code names the shader, and this struct's file names only other shaders.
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
    serves_others: bool
    score: float = 0

    @property
    def is_whole(self) -> bool:
        """Whether the two have the same names, apart from one that the host may have gained."""
        return self.names.of_shader == 1 and len(self.names.host_only) < 2

    @property
    def is_namesake(self) -> bool:
        """Whether the types have one name, which says more than `Uniforms` does."""
        return self.type_name == 1 and bool(telling_name(self.struct.place.name))

    @property
    def may_be_for_upload(self) -> bool:
        """Whether the code or the type's name says that it is uploaded."""
        return self.is_uploaded or is_named_as_buffer(self.struct.place.name)

    @property
    def is_surely_for_upload(self) -> bool:
        """Whether both the code and the type's name say that it is uploaded."""
        return self.is_uploaded and is_named_as_buffer(self.struct.place.name)

    @property
    def of_host(self) -> float:
        """The shared names as a fraction of the host's, allowing for members that it has gained."""
        shared = self.names.shared
        unshared = max(0, len(self.names.host_only) - 1)
        is_near = self.closeness >= Closeness.NEAREST_FOLDER
        is_tied = self.closeness >= Closeness.IMPORTED or (is_near and self.type_name > 0)
        is_tied |= self.is_namesake and self.is_unique
        is_coincidence = not self.names.has_same and unshared > shared
        is_for_upload = self.may_be_for_upload if shared > 1 else self.is_surely_for_upload
        is_for_upload |= self.is_namesake or (
            self.closeness == Closeness.NAMES_SHADER and self.has_rare_name
        )
        if is_tied and is_for_upload and not is_coincidence:
            unshared = min(unshared, self.extra_members)
        return shared / max(1, shared + unshared)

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
    )
    is_named = rival.closeness == Closeness.NAMES_SHADER
    tie_breakers = (
        1.5 * (bare_name(name) == bare_name(subject.place.name)),
        rival.file_name,
        rival.is_uploaded,
        is_named_as_buffer(name),
        not is_named and stem_of(path) == stem_of(subject.place.path),
        not rival.serves_others,
    )
    return score + 0.04 * sum(tie_breakers) + 0.0001 * shared


def before_last_edit(subject: Subject, rival: Rival) -> Rival | None:
    """The evidence as it was, if the host may just have lost or renamed one member.

    The fewer names are left, the more the type's name and place must speak for it.
    """
    shared, of_shader, host_only, shader_only, has_same = rival.names
    most_new = 2 if rival.is_namesake and shared else 1  # It may also have gained a member.
    if len(shader_only) != 1 or len(host_only) > most_new or rival.serves_others:
        return None
    is_near = rival.closeness >= Closeness.NEAREST_FOLDER
    is_named_alike = max(rival.type_name, rival.file_name) >= CONTAINED
    if not is_near and not (is_named_alike and rival.is_unique):
        return None
    if shared >= _TWO_NAMES:
        is_likely = is_named_alike or rival.may_be_for_upload
    elif shared:
        is_likely = is_named_alike or (has_same and rival.is_surely_for_upload)
    else:
        is_likely = rival.type_name == 1 or (is_named_alike and rival.is_surely_for_upload)
    if not is_likely:
        return None
    total = round(shared / of_shader) if shared else 1
    names = Overlap(shared + 1, min(1, (shared + 1) / total), (), (), has_same)
    earlier = rival._replace(names=names, extra_members=0)
    return earlier._replace(score=score_of(subject, earlier))


def is_enough(subject: Subject, rival: Rival) -> bool:
    """Whether the evidence would do for a pair, if no other struct had better."""
    if rival.is_bound:
        return True
    if not _looks_uploadable(rival) or _is_vertex_for_constants(subject, rival):
        return False
    own = data_names(subject.members)
    if len(own) == 1 and rival.extra_members and not rival.is_namesake:
        # One name is too little to tell a part of a struct from a coincidence, unless it is rare.
        is_named = rival.closeness == Closeness.NAMES_SHADER and not subject.is_push_constant
        return is_named and rival.may_be_for_upload and rival.has_rare_name
    if subject.wraps:  # Its one member is often called `data`, and the struct inside has a host.
        is_distinct = rival.type_name >= CONTAINED or any(map(telling_name, own))
        return rival.closeness > Closeness.ELSEWHERE and rival.is_whole and is_distinct
    if rival.closeness == Closeness.ELSEWHERE:
        return _is_enough_from_afar(rival)
    if rival.closeness == Closeness.NAMES_SHADER and _is_known_by_name(subject, rival):
        return True
    is_same_name = rival.is_namesake and rival.struct.place.name == subject.place.name
    is_near = rival.closeness > Closeness.ONE_SIDED
    if is_same_name or (rival.type_name == 1 and (is_near or not rival.extra_members)):
        return _is_enough_for_namesakes(rival)
    return _has_enough_names(subject, rival)


def _looks_uploadable(rival: Rival) -> bool:
    """A class, or a struct that holds a pointer, is seldom uploaded, so it needs more evidence."""
    has_two_names = rival.names.shared >= _TWO_NAMES
    if not rival.struct.is_plain and not (has_two_names and rival.is_whole):
        return False
    is_proven = rival.is_uploaded and has_two_names and rival.of_both > 0.7
    return is_proven or not rival.struct.is_doubtful


def _is_vertex_for_constants(subject: Subject, rival: Rival) -> bool:
    """A `QuadVertex` may be a buffer's element, but is no block of uniforms named like its own."""
    name = rival.struct.place.name
    is_vertex = split_words(name)[-1:] == ["vertex"] and not is_named_as_buffer(name)
    is_whole_block = not subject.is_element and not subject.holders
    return is_vertex and is_whole_block and not rival.type_name and not subject.is_push_constant


def _is_enough_from_afar(rival: Rival) -> bool:
    """With no tie between the files, it takes many names, or a type name that is unique."""
    # Each stage may declare its own copy of the type, or a part of it.
    is_copy = rival.names.of_shader == 1 and (rival.names.shared > 1 or not rival.extra_members)
    if is_copy and rival.is_namesake and rival.is_uploaded and rival.has_rare_name:
        return True
    if rival.is_namesake and rival.is_unique and rival.is_whole:
        is_long = len(split_words(telling_name(rival.struct.place.name))) > 1
        return is_long or rival.names.shared >= 3 or rival.has_rare_name
    return rival.of_both >= 0.75 and rival.names.shared >= (3 if rival.type_name == 1 else 5)


def _is_known_by_name(subject: Subject, rival: Rival) -> bool:
    """Whether a type's name does without its members', in code that names the shader."""
    if rival.struct.place.name == subject.place.name:
        return rival.is_namesake
    if not rival.is_surely_for_upload or subject.is_element:
        return False
    return rival.type_name == 1 or (rival.file_name >= CONTAINED and not subject.is_push_constant)


def _is_enough_for_namesakes(rival: Rival) -> bool:
    """Whether the members' names do for two types of one name. A stage may declare only a part."""
    is_named = rival.closeness == Closeness.NAMES_SHADER or rival.file_name >= CONTAINED
    is_part = is_named and rival.names.of_shader == 1
    return is_part or rival.of_both >= (0.3 if rival.closeness >= Closeness.IMPORTED else 0.5)


def _has_enough_names(subject: Subject, rival: Rival) -> bool:
    """Whether the members' names do for types whose own names are not the same."""
    shared, of_shader, host_only, shader_only, has_same = rival.names
    is_like = rival.type_name >= CONTAINED
    has_no_more = not rival.extra_members and len(host_only) - len(shader_only) < 2
    if is_like and has_same and has_no_more and of_shader >= 0.5:
        return shared > 1 or rival.may_be_for_upload or rival.closeness >= Closeness.IMPORTED
    if rival.closeness == Closeness.ONE_SIDED:
        return rival.of_both >= 0.75 and shared >= (2 if rival.type_name and has_no_more else 3)
    if _may_be_coincidence(subject, rival):
        return False
    is_named = rival.closeness == Closeness.NAMES_SHADER
    if is_named or (rival.closeness == Closeness.IMPORTED and rival.may_be_for_upload):
        # A stage may declare part of a buffer. Push constants often have no struct at all.
        may_be_part = not subject.is_push_constant and (is_named or not subject.is_element)
        is_part = may_be_part and of_shader >= 0.75 and shared >= _TWO_NAMES
        return is_part or (of_shader >= 0.5 and rival.of_host >= 0.6)
    if rival.is_surely_for_upload and rival.file_name == 1 and has_same:
        return rival.of_both >= 0.3
    if rival.closeness == Closeness.IMPORTED and rival.is_whole and rival.has_rare_name:
        return True
    return rival.of_both >= 0.7 and (shared >= _TWO_NAMES or rival.is_surely_for_upload)


def _may_be_coincidence(subject: Subject, rival: Rival) -> bool:
    """Whether a few names are only alike, or the only one is a single word such as `count`."""
    is_named_after_shader = rival.file_name > 0 and rival.may_be_for_upload
    has_all = rival.names.shared > _TWO_NAMES and not rival.names.shader_only
    if not (
        rival.names.has_same or has_all or rival.type_name >= CONTAINED or is_named_after_shader
    ):
        return True
    is_one_word = [len(split_words(each)) for each in data_names(subject.members)] == [1]
    if not is_one_word or rival.type_name or is_named_as_buffer(rival.struct.place.name):
        return False
    has_other_name = bool(telling_name(subject.place.name)) and not rival.file_name
    return has_other_name or not rival.is_uploaded
