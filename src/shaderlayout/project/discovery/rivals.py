"""The host structs that may be a subject's, each with the evidence for it."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from shaderlayout.analysis.member_names import name_key, split_words
from shaderlayout.project.discovery.evidence_code import HostFile
from shaderlayout.project.discovery.evidence_folders import nearest
from shaderlayout.project.discovery.evidence_names import (
    best_overlap,
    data_names,
    name_likeness,
    overlap,
    without_type_name,
)
from shaderlayout.project.discovery.evidence_places import Closeness, Neighbourhood
from shaderlayout.project.discovery.evidence_uploads import UploadIndex
from shaderlayout.project.discovery.host_index import HostStruct
from shaderlayout.project.discovery.records import Place, Subject
from shaderlayout.project.discovery.subjects import ShaderSummary
from shaderlayout.project.discovery.weighing import Rival, score_of

_MOST_COMPARED_LOOSELY = 80  # Of more structs, only those that share a whole name are compared.
_MOST_FILE_NAMES = 3
_Names = tuple[str, ...]


class Evidence:
    """The host structs of a project, indexed for finding those that may be a subject's."""

    def __init__(
        self,
        subjects: Sequence[Subject],
        summaries: Sequence[ShaderSummary],
        hosts: Sequence[HostFile],
    ) -> None:
        self._hosts = {each.path: each for each in hosts}
        self._places = Neighbourhood([each.path for each in summaries], hosts)
        self._named_beside = cache(self._places.named_beside)
        self._subject_names = Counter(each.place.name for each in subjects)
        self._only_in_shaders = self._headers_only_in_shaders(summaries)
        self._subjects_with: dict[str, set[Place]] = defaultdict(set)
        for subject in subjects:
            for name in () if self.is_in_shared_header(subject) else subject.members:
                self._subjects_with[name_key(name)].add(subject.place)
        self._names_in_use = cache(self._find_names_in_use)
        self._uploads = UploadIndex({each.path: each.uploads for each in hosts})
        self._by_member: dict[str, list[HostStruct]] = defaultdict(list)
        self._by_name: dict[str, list[HostStruct]] = defaultdict(list)
        self._members = cache(self._find_members)
        self._measured_in_unit = cache(lambda path: self._measured(self._places.unit(path)))
        structs = [struct for host in hosts for struct in self._structs(host.path)]
        for struct in structs:
            self._by_name[struct.place.name].append(struct)
            for key in set(map(name_key, data_names(struct.members))):
                self._by_member[key].append(struct)

    def _headers_only_in_shaders(self, summaries: Sequence[ShaderSummary]) -> set[str]:
        """The files that have a host's suffix, though shaders include them and no host does."""
        included = {path for each in summaries for path in each.includes if path in self._hosts}
        unreached = {path for path in included if not self._hosts[path].tests_for_cplusplus}
        waiting = [path for path in self._hosts if path not in unreached]
        while waiting and unreached:
            reached = unreached.intersection(self._places.imported_by(waiting.pop()))
            unreached -= reached
            waiting += reached
        return unreached

    def _structs(self, path: str) -> tuple[HostStruct, ...]:
        return () if path in self._only_in_shaders else self._hosts[path].structs

    def is_in_shared_header(self, subject: Subject) -> bool:
        """Whether a host compiles the file that declares a subject, and sees a struct there."""
        path, line, name = subject.place
        if path not in self._hosts or path in self._only_in_shaders or path in subject.shaders:
            return False
        host = self._hosts[path]
        return line in host.macro_lines or any(each.place.name == name for each in host.structs)

    def rivals(self, subject: Subject) -> list[Rival]:
        """The structs with any evidence to be a subject's, the best first."""
        ties = self._ties(subject)
        typed = self._uploads.bound_types(subject, ties, _naming(ties))
        bound = {struct for each in typed if (struct := self._struct_named(each.name, each.path))}
        uploaded = self._measured(_naming(ties))
        rivals = (
            self._rival(subject, each, ties, each in bound, uploaded)
            for each in {*bound, *self._worth_comparing(subject, ties)}
            if not self._is_for_other_shaders(each, subject)
        )
        scored = (each._replace(score=score_of(subject, each)) for each in rivals)
        return sorted(scored, key=lambda each: (-each.score, each.struct.place))

    def element_types(self, subject: Subject) -> set[Place]:
        """The types that code uploads to an array of numbers, each under a file that knows it."""
        ties = self._ties(subject)
        found = set(self._uploads.bound_types(subject, ties, _naming(ties)))
        found = found or set(self._uploads.copied_types(subject, _naming(ties)))
        structs = {each: self._struct_named(each.name, each.path) for each in found}
        return {struct.place if struct else each for each, struct in structs.items()}

    def library_types(self, subject: Subject) -> Iterator[Place]:
        """The types from outside the project that are uploaded, and have a struct's whole name.

        That is how `VkDrawIndirectCommand` is found for `DrawIndirectCommand`.
        """
        words = set(split_words(subject.place.name))
        for path in _naming(self._ties(subject)) if len(words) > 1 else ():
            for name in () if path.endswith(".rs") else self._hosts[path].uploads.measured:
                is_library_type = name[0].isupper() and name not in self._by_name
                if is_library_type and not name.isupper() and words <= set(split_words(name)):
                    yield Place(path, 0, name)

    def _is_for_other_shaders(self, struct: HostStruct, subject: Subject) -> bool:
        """Whether a struct is local to a function that names shaders, but none of a subject's."""
        named = self._named_beside(struct.place)
        is_elsewhere = bool(named) and named.isdisjoint(subject.shaders)
        return is_elsewhere and any(map(self._places.is_named, subject.shaders))

    def _ties(self, subject: Subject) -> dict[str, Closeness]:
        ties: dict[str, Closeness] = {}
        # A program need not fill a buffer that its shader only includes with a header.
        has_named_reader = any(map(self._places.is_named, subject.readers))
        shaders = {*(subject.readers if has_named_reader else subject.shaders), subject.place.path}
        named = set(filter(self._places.is_named, shaders))
        for shader in shaders:
            for path, closeness in self._places.ties(shader).items():
                if closeness > Closeness.ONE_SIDED or shader in named or not named:
                    ties[path] = max(closeness, ties.get(path, closeness))
        return ties

    def _measured(self, paths: Iterable[str]) -> set[str]:
        return {name for path in paths for name in self._hosts[path].uploads.measured}

    def _struct_named(self, name: str, seen_from: str) -> HostStruct | None:
        namesakes = self._by_name.get(name, [])
        return next(iter(nearest(namesakes, seen_from, lambda each: each.place.path)), None)

    def _find_members(self, struct: HostStruct) -> tuple[_Names, dict[str, _Names]]:
        """A struct's names with its bases', and the names in each member that is a struct."""
        path = struct.place.path
        bases = filter(None, (self._struct_named(name, path) for name in struct.bases))
        nested = {
            name: data_names(inner.members)
            for name, type_name in zip(struct.members, struct.member_types, strict=False)
            if (inner := self._struct_named(type_name, path))
        }
        return data_names((*(e for base in bases for e in base.members), *struct.members)), nested

    def _find_names_in_use(self, struct: HostStruct) -> set[str]:
        """A struct's names that some subject has together with another of them."""
        own = self._members(struct)[0]
        having = {name: self._subjects_with.get(name_key(name), ()) for name in own}
        counts = Counter(place for places in having.values() for place in places)
        return {name for name, places in having.items() if any(counts[e] > 1 for e in places)}

    def _worth_comparing(
        self, subject: Subject, ties: dict[str, Closeness]
    ) -> Iterator[HostStruct]:
        keys = set(map(name_key, data_names(subject.members)))
        counts = Counter(each for key in keys for each in self._by_member.get(key, ()))
        for struct, count in counts.items():
            if count * (4 if struct.place.path in ties else 2) >= len(keys):
                yield struct
        for level in set(ties.values()):
            paths = [path for path, closeness in ties.items() if closeness == level]
            if len(paths) <= _MOST_COMPARED_LOOSELY:
                structs = [e for path in paths for e in self._structs(path) if not e.is_doubtful]
                if len(structs) <= _MOST_COMPARED_LOOSELY:
                    yield from structs

    def _rival(
        self,
        subject: Subject,
        struct: HostStruct,
        ties: dict[str, Closeness],
        is_bound: bool,
        uploaded: set[str],
    ) -> Rival:
        path, _, name = struct.place
        closeness = ties.get(path, Closeness.ELSEWHERE)
        if closeness < Closeness.IMPORTED:
            uploaded = set()
        own = data_names(subject.members)
        members, nested = self._members(struct)
        names = best_overlap(own, members, nested)
        if names.of_shader < 1 and (bare := without_type_name(members, name)) != members:
            others = overlap(without_type_name(own, name), bare)
            names = max(names, others, key=lambda each: each.of_shader)
        is_namesake = name.lower() == subject.place.name.lower()
        stems = [os.path.basename(e).partition(".")[0] for e in subject.shaders[:_MOST_FILE_NAMES]]
        return Rival(
            struct,
            closeness,
            names,
            type_name=is_namesake or name_likeness(name, (subject.place.name, *subject.variables)),
            file_name=name_likeness(name, stems),
            is_bound=is_bound,
            is_uploaded=name in uploaded or name in self._measured_in_unit(path),
            extra_members=len(self._names_in_use(struct).intersection(names.host_only)),
            is_unique=len(self._by_name[name]) == self._subject_names[subject.place.name] == 1,
            has_rare_name=any(self._by_member.get(name_key(each)) == [struct] for each in own),
            serves_others=closeness < Closeness.IMPORTED
            and self._places.names_a_shader(path)
            and any(map(self._places.is_named, subject.shaders)),
        )


def _naming(ties: dict[str, Closeness]) -> list[str]:
    return sorted(path for path, each in ties.items() if each == Closeness.NAMES_SHADER)
