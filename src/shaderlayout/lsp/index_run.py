"""One run of `check .` with the editor's unsaved text, and the `Index` that it gives."""

from __future__ import annotations

import os
import pickle
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from typing import Any

from shaderlayout.analysis.lint.linting import lint_shader
from shaderlayout.analysis.lint.shared_structs import Placement, lint_placements, placements
from shaderlayout.diagnostics import Diagnostic, Error, InputError, Span, codes
from shaderlayout.hosts.host_type import Toolchain
from shaderlayout.lsp import navigation
from shaderlayout.lsp.diagnostics import Underline, pair_underlines, underlines
from shaderlayout.lsp.index import Index, IndexedPair, Recheck, open_texts
from shaderlayout.lsp.memory import Memory, RememberedJobs
from shaderlayout.lsp.places import Places
from shaderlayout.lsp.watching import Watcher
from shaderlayout.lsp.workers import blaming_crash_on
from shaderlayout.lsp.workspace import (
    AnsweredHosts,
    EditorWorkspace,
    HostQuestion,
    is_imported,
)
from shaderlayout.project.adoption.amending import with_checked, with_listed
from shaderlayout.project.adoption.baseline import Baseline
from shaderlayout.project.adoption.expectations import with_expectations
from shaderlayout.project.adoption.running import without_accepted
from shaderlayout.project.config.finding import find_baseline
from shaderlayout.project.discovery.checking import (
    Discovery,
    check_host_file,
    discover,
    settings_of,
)
from shaderlayout.project.discovery.records import (
    Candidate,
    CheckedPair,
    ProjectResult,
)
from shaderlayout.project.discovery.subjects import merge
from shaderlayout.project.finding_shaders import find_shaders
from shaderlayout.project.pairs import Pair
from shaderlayout.shader.host_languages import host_language_of
from shaderlayout.system import disk
from shaderlayout.system.recording import note, note_unrepeatable

SLOW_DISCOVERY = 0.7  # Seconds of processor time.
_MOST_INCLUDERS = 6


class IndexRun:
    """One pass over the project, during which its files are taken not to change.

    Finding a large project's pairs takes seconds. So a run that is given an `earlier` one may be
    *provisional*: it checks the pairs which that one found.
    """

    def __init__(
        self,
        places: Places,
        memory: Memory,
        crashed: Mapping[str, str],
        earlier: IndexRun | None = None,
    ) -> None:
        start = time.process_time()
        self.watcher = Watcher()
        self._found: Discovery
        self._was_slow: bool
        self._memory, self._crashed, self._jobs = memory, crashed, RememberedJobs(memory)
        self._checked: list[tuple[Candidate, CheckedPair]] = []
        self.pairs: list[CheckedPair] = []
        self._origins: dict[int, Candidate | Pair] = {}  # By the `id` of each of `pairs`.
        self.baseline: Baseline | None = None
        with memory.seeing(places, self.watcher):
            self.workspace = workspace = EditorWorkspace(places, memory)
            workspace.hosts = AnsweredHosts(workspace, self._answer)
            self.is_provisional = False
            if (
                earlier
                and earlier._was_slow
                and earlier.workspace.configuration == workspace.configuration
            ):
                self.is_provisional, self._found = True, earlier._found
            else:
                self._found = discover(workspace, os.curdir, self._jobs)
                if earlier and places.unsaved:
                    self._keep_half_typed_pairs(earlier._found)
            self._was_slow = self.is_provisional or time.process_time() - start > SLOW_DISCOVERY
            self._waiting = list(self._found.by_host_file)
            self._errors = list(filter(None, [workspace.configuration_error]))
            try:
                if path := find_baseline(os.curdir):
                    self.baseline = Baseline.read(workspace, path)
            except Error as error:
                self._errors.append(error.diagnostic)
        self._includes = {places.identity(it.path): it.includes for it in self._found.summaries}

    def _keep_half_typed_pairs(self, earlier: Discovery) -> None:
        """Keep the pairs that an error hides, so that each is checked as soon as that is mended.

        Meanwhile their hosts are not paired with the next best thing.
        """
        old, new = (list(chain.from_iterable(it.by_host_file)) for it in (earlier, self._found))
        old_names, new_names = (set(map(_names, each)) for each in (old, new))
        workspace, options_for = self.workspace, self._found.settings.options_for
        is_half_typed = cache(lambda path: workspace.is_half_typed(path, options_for(path)))
        hidden = [
            each
            for each in old
            if _names(each) not in new_names
            and any(is_half_typed(target.path) for target in each.subject.targets)
        ]
        hosts = {(each.host.path, each.host.name) for each in hidden}
        by_file: dict[str, list[Candidate]] = {}
        for each in (*new, *hidden):
            if _names(each) in old_names or (each.host.path, each.host.name) not in hosts:
                by_file.setdefault(each.host.path, []).append(each)
        self._found = self._found._replace(by_host_file=list(by_file.values()))

    def holds_for(self, places: Places) -> bool:
        """Whether its files still have the texts that it has read."""
        return places.unsaved == self.workspace.places.unsaved and not self.watcher.sees_change()

    def advance(self, places: Places, earlier: Index, seconds: float) -> Index:
        """Check more pairs. Those that must wait keep their underlines of an earlier index."""
        self.workspace.places = places
        with self._memory.seeing(places, self.watcher):
            self._check(seconds)
            index = self._index()
        if self.is_complete:
            self.workspace.release_caches(self._answer)
        waiting = {places.identity(group[0].host.path) for group in self._waiting}
        edited = earlier.edited_since(places)
        kept = (
            pair._replace(recheck=None)
            for pair in earlier.pairs
            if waiting & pair.host_files and not edited & (pair.host_files | pair.shader_files)
        )
        return index._replace(pairs=(*index.pairs, *kept))

    def recheck(self, pair: CheckedPair) -> Recheck:
        """What it takes to check one of `pairs` again."""
        places = self.workspace.places
        host = places.identity(pair.host.path)
        answers = self._memory.outcomes(
            lambda key: isinstance(key, HostQuestion) and places.identity(key.path) == host
        )
        settings = self._found.settings.limited_to(_shaders(pair))
        found = Discovery(settings, self._found.uses_direct3d11)
        return Recheck(self._origins[id(pair)], found, answers)

    @property
    def is_complete(self) -> bool:
        return not self._waiting

    def _answer(self, question: HostQuestion, read: Callable[[], Any]) -> Any:
        def read_unless_it_crashed() -> Any:
            note(disk.content, question.path)
            content = self.watcher.ask(disk.content, question.path).answer
            if self._crashed.get(question.path) == content:
                note_unrepeatable()
                message = "the parser crashed on this file, so it is skipped until it changes"
                raise InputError(codes.INTERNAL_ERROR, message, Span(question.path))
            with blaming_crash_on((question.path, content)):
                return read()

        return self._memory.get(question, read_unless_it_crashed)

    def _check(self, seconds: float) -> None:
        """Check the pairs of open files, and then the others for about this much processor time."""
        workspace, settings = self.workspace, self._found.settings
        ignore = workspace.configuration.ignore
        job = partial(check_host_file, workspace, settings, Toolchain(), ignore)

        def check_next() -> None:
            group = self._waiting.pop(0)
            (checked,) = self._jobs.map(
                job, [group], "checking", lambda it: (settings_of(settings, it), ignore)
            )
            self._checked += zip(group, checked, strict=True)

        self._waiting.sort(key=self._is_open, reverse=True)
        while self._waiting and self._is_open(self._waiting[0]):
            check_next()
        start = time.process_time()
        while self._waiting and time.process_time() - start < seconds:
            check_next()

    def _is_open(self, group: Sequence[Candidate]) -> bool:
        paths = ((it.host.path, it.subject.place.path, *it.subject.shaders) for it in group)
        return any(map(self.workspace.places.document, chain.from_iterable(paths)))

    def _index(self) -> Index:
        places, configuration = self.workspace.places, self.workspace.configuration
        self._checked.sort(key=lambda each: (each[0].subject.place, each[0].host))
        project = self._found.result(pair for _, pair in self._checked)
        self._origins = {
            id(pair): each for pair, (each, _) in zip(project.pairs, self._checked, strict=True)
        }
        listed = self._jobs.map(partial(self._check_listed), configuration.pairs, "listed")
        self._origins.update(zip(map(id, listed), configuration.pairs, strict=True))
        project = with_checked(project, listed)
        self.pairs = sorted(project.pairs, key=lambda pair: not pair.subject.holders)
        shaders = [each.path for each in self._found.summaries]
        index = Index(
            open_texts(places),
            frozenset(map(places.identity, places.unsaved)),
            {
                places.identity(path): pickle.dumps(self._found.settings.found_for(path).options)
                for path in (*shaders, *(places.paths[uri] for uri in places.own))
            },
            self._includers(),
            tuple(map(self._indexed, self.pairs)),
            (*self._project_underlines(project), *self._linted()),
            self.baseline,
        )
        if self.is_complete and not self.is_provisional:
            self._jobs.save()
        return index

    def _check_listed(self, pair: Pair) -> CheckedPair:
        return with_listed(self.workspace, ProjectResult((), (), ()), [pair]).pairs[0]

    def _indexed(self, pair: CheckedPair) -> IndexedPair:
        places = self.workspace.places
        shaders = _shaders(pair)
        shader_files, host_files = {*shaders, pair.subject.place.path}, {pair.host.path}
        if (result := pair.result) is not None:
            shader_files |= navigation.declaring_files(result.shader)
            host_files |= navigation.declaring_files(result.host)
            # A vertex struct's attribute table may be in yet another file.
            spans = (each.span for each in result.findings if each.span)
            host_files |= {it.path for it in spans if host_language_of(it.path)}
        includes = (self._includes.get(places.identity(path), ()) for path in shaders)
        recheck = None
        if any(map(places.document, shader_files)):
            with suppress(RecursionError):  # A type may be nested too deeply to pickle.
                recheck = pickle.dumps(self.recheck(pair))
        return IndexedPair(
            pair_underlines(self.workspace, pair, self.baseline),
            frozenset(map(places.identity, shader_files)),
            frozenset(map(places.identity, chain.from_iterable(includes))),
            frozenset(map(places.identity, host_files)),
            recheck,
        )

    def _includers(self) -> dict[str, tuple[str, ...]]:
        identity = self.workspace.places.identity
        found: dict[str, dict[str, None]] = {}
        for subject in merge(self._found.summaries):
            paths = dict.fromkeys(each.path for each in subject.targets)
            found.setdefault(identity(subject.place.path), {}).update(paths)
        for summary in self._found.summaries:
            for header in summary.includes:
                found.setdefault(identity(header), {summary.path: None})
        return {file: tuple(paths)[:_MOST_INCLUDERS] for file, paths in found.items()}

    def _project_underlines(self, project: ProjectResult) -> Iterator[Underline]:
        """The faults of the configuration and the baseline, and how the project departs from them.

        That is known only once every pair is checked, which one with a Python host never is.
        """
        configuration = self.workspace.configuration
        found = list(self._errors)
        if self.is_complete and not any(is_imported(each.host.path) for each in project.pairs):
            if configuration.expectations is not None:
                project = with_expectations(project, configuration.expectations, configuration.path)
            ignore = configuration.ignore
            project = without_accepted(self.workspace, project, os.curdir, self.baseline, ignore)
            found += project.diagnostics
        for each in found:
            yield from underlines(self.workspace.places, each, os.curdir, is_silenceable=False)

    def _linted(self) -> Iterator[Underline]:
        """The findings of a bare `lint`, which covers the files that the configuration lists."""
        workspace, settings = self.workspace, self._found.settings
        try:
            paths = find_shaders(workspace.configuration.lint_files).paths
        except Error as error:
            paths = []
            yield from underlines(
                workspace.places, error.diagnostic, os.curdir, is_silenceable=False
            )
        results = self._jobs.map(
            partial(self._lint),
            paths,
            "linting",
            lambda path: (settings.options_for(path), workspace.lint_settings),
        )
        for path, (found, _) in zip(paths, results, strict=True):
            for each in found:
                yield from underlines(workspace.places, each, path)
        placed = chain.from_iterable(each for _, each in results)
        for each in lint_placements(placed, workspace.lint_settings):
            yield from underlines(workspace.places, each, os.curdir)

    def _lint(self, path: str) -> tuple[list[Diagnostic], list[Placement]]:
        options = replace(self._found.settings.options_for(path), first_reading_only=True)
        try:
            shader = self.workspace.read_past_errors(path, options)
        except Error as error:
            return [error.diagnostic], []
        return lint_shader(shader, self.workspace.lint_settings), placements(shader)


def _names(pair: Candidate) -> tuple[str, ...]:
    """What tells a pair from the others, whichever lines its sides move to."""
    return pair.subject.place.path, pair.subject.place.name, pair.host.path, pair.host.name


def _shaders(pair: CheckedPair) -> set[str]:
    return {each.path for each in (pair.target, *pair.subject.targets)}
