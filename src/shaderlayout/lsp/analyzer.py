"""The process that answers about open shaders. It parses no host, so it is never kept waiting."""

from __future__ import annotations

import os
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, cached_property
from weakref import WeakKeyDictionary

from shaderlayout.analysis.lint.linting import lint_shader
from shaderlayout.analysis.lint.settings import Settings
from shaderlayout.analysis.lint.shared_structs import lint_placements, placements
from shaderlayout.diagnostics import Diagnostic, Error, Span
from shaderlayout.diagnostics.failures import unexpected_failure
from shaderlayout.lsp import actions, hints, hover
from shaderlayout.lsp.declarations import Declared, declared_in
from shaderlayout.lsp.diagnostics import (
    Underline,
    distinct,
    merged_by_uri,
    pair_underlines,
    underlines,
)
from shaderlayout.lsp.documents import Json, Position, Range, Snapshot
from shaderlayout.lsp.index import Index, IndexedPair
from shaderlayout.lsp.memory import Memory
from shaderlayout.lsp.places import Places
from shaderlayout.lsp.project import HintSettings, Report
from shaderlayout.lsp.workspace import AnalyzerWorkspace, has_errors
from shaderlayout.project.discovery.settings import ProjectSettings
from shaderlayout.project.discovery.settings_builds import beneath
from shaderlayout.project.permuted_checks import under_permutation
from shaderlayout.readers.containers import is_container
from shaderlayout.readers.detection import is_shader_name, looks_like_a_shader
from shaderlayout.readers.options import Options
from shaderlayout.shader.languages import LANGUAGES
from shaderlayout.shader.permutations import spell_permutation
from shaderlayout.shader.shader import Shader
from shaderlayout.system.recording import Recorder, recording

_MOST_PERMUTATIONS = 8
_MOST_RECHECKED_FILES = 10
_CHARACTERS_INSPECTED = 1 << 14
_NEVER_SHADERS = (".toml", ".json", ".md", ".txt")

_linted: WeakKeyDictionary[Shader, dict[Settings, list[Diagnostic]]] = WeakKeyDictionary()


class Analyzer:
    """With no `folder_uri`, it serves documents that belong to no project."""

    def __init__(self, folder_uri: str | None) -> None:
        self._folder_uri = folder_uri
        self._memory = Memory()
        self._index = Index()
        self._settings: ProjectSettings | None = None
        self._languages: dict[str, str] = {}  # By path, that of the last text with no error.
        self._open: frozenset[str] = frozenset()

    def take_index(self, index: bytes) -> None:
        self._index, self._settings = pickle.loads(index), None

    @contextmanager
    def _analysis(self, snapshot: Snapshot) -> Iterator[_Analysis]:
        if not self._open <= snapshot.own:  # Let go of a closed document's shaders and headers.
            self._memory, self._languages = Memory(), {}
        self._open = snapshot.own
        places, is_project = Places(snapshot, self._folder_uri), self._folder_uri is not None
        with self._memory.seeing(places, Recorder()):
            workspace = AnalyzerWorkspace(places, self._memory, is_project=is_project)
            if is_project and self._settings is None:
                self._settings = ProjectSettings(workspace)
            yield _Analysis(workspace, self._index, self._settings, self._languages)

    def hover(self, snapshot: Snapshot, uri: str, position: Position) -> Json | None:
        with self._analysis(snapshot) as analysis:
            return hover.shader_hover(analysis.workspace, analysis.declared(uri), uri, position)

    def hints(self, snapshot: Snapshot, uri: str, lines: Range, wanted: HintSettings) -> list[Json]:
        with self._analysis(snapshot) as analysis:
            return hints.inlay_hints(analysis.places, analysis.declared(uri), lines, wanted)

    def diagnostics(self, snapshot: Snapshot) -> Report:
        with self._analysis(snapshot) as analysis:
            return Report(merged_by_uri(analysis.underlines), analysis.awaiting_index())

    def actions(self, snapshot: Snapshot, uri: str, lines: Range) -> tuple[list[Json], bool]:
        """The fixes of `lint` and the comments that silence, and whether `check` may have a fix."""
        with self._analysis(snapshot) as analysis:
            here = [each for each in analysis.underlines if each.location.shares_a_line(uri, lines)]
            is_mismatch = any(each.is_mismatch for each in here)
            found = actions.text_actions(analysis.places, here, uri)
            return found, is_mismatch or uri in analysis.had_faults

    def byte_map(self, snapshot: Snapshot, uri: str) -> str:
        from shaderlayout.lsp.byte_map import byte_map_page

        with self._analysis(snapshot) as analysis:
            settings = replace(analysis.workspace.lint_settings, with_edits=False)
            readings = [each for _, each in analysis.readings(uri)]
            return byte_map_page(analysis.places.paths[uri], readings, settings)


class _Analysis:
    """What is known of the open shaders in one snapshot."""

    def __init__(
        self,
        workspace: AnalyzerWorkspace,
        index: Index,
        settings: ProjectSettings | None,
        languages: dict[str, str],
    ) -> None:
        self.workspace, self.places = workspace, workspace.places
        self._index, self._settings, self._languages = index, settings, languages
        self._edited = index.edited_since(self.places)
        self._read_under_permutations = cache(self._permuted)
        self.had_faults: set[str] = set()  # The URIs of underlines that await the next index.

    def declared(self, uri: str) -> list[Declared]:
        shaders = [(label, each) for label, each in self.readings(uri) if isinstance(each, Shader)]
        return declared_in(self.places, shaders, uri)

    def readings(self, uri: str) -> list[tuple[str, Shader | Error]]:
        """A document as a shader, and the shaders that include it, under each permutation.

        A header need not make sense alone, so then it counts alone only if it has no error.
        """
        file = self.places.identity(self.places.paths[uri])
        open_shaders = (self.places.paths[each] for each in self._open_shaders)
        paths = dict.fromkeys((*open_shaders, *self._index.includers.get(file, ())))
        including = [
            (label, shader)
            for path in paths
            if self.places.identity(path) != file
            for label, shader in self._read_under_permutations(path)
            if isinstance(shader, Shader) and file in map(self.places.identity, shader.includes)
        ]
        is_shader = uri in self._open_shaders
        alone = self._read_under_permutations(self.places.paths[uri]) if is_shader else []
        if including and not all(_is_whole(each) for _, each in alone):
            alone = []
        return [*including, *alone]

    @cached_property
    def _open_shaders(self) -> list[str]:
        return list(filter(self._is_shader, self.places.own))

    def _is_shader(self, uri: str) -> bool:
        path, document = self.places.paths[uri], self.places.documents[uri]
        if is_shader_name(path) or is_container(path, self.workspace.files):
            return True
        if self.workspace.host_language(path) or path.lower().endswith(_NEVER_SHADERS):
            return False
        start = document.text[:_CHARACTERS_INSPECTED].encode(errors="replace")
        return document.language_id in LANGUAGES or looks_like_a_shader(start)

    def _permuted(self, path: str) -> list[tuple[str, Shader | Error]]:
        """A shader under each of its permutations, with the words for each."""
        options = self._options(path)
        return [
            (
                spell_permutation(each) if each else "",
                self._read(path, under_permutation(options, each)),
            )
            for each in options.permutations[:_MOST_PERMUTATIONS] or [()]
        ]

    def _options(self, path: str) -> Options:
        """Before there is an index, the build's flags are looked for here, as numbers need them."""
        options = self.workspace.options_for(path)
        if found := self._index.options.get(self.places.identity(path)):
            options = beneath(pickle.loads(found), options)
        elif self._settings:
            with recording(None):
                options = beneath(self._settings.found_for(path).options, options)
        return options

    def _read(self, path: str, options: Options) -> Shader | Error:
        """Half-typed text may not show its language. Then it has the last one, or the editor's."""
        shader, document = self._attempt(path, options), self.places.document(path)
        if document is None or options.language or is_container(path, self.workspace.files):
            return shader
        shown = self.workspace.language(path, options)
        if shown and isinstance(shader, Shader) and not has_errors(shader):
            self._languages[path] = shown.name
        language = LANGUAGES.get(self._languages.get(path, "" if shown else document.language_id))
        if language is None or language is shown:
            return shader
        return self._attempt(path, replace(options, language=language.name))

    def _attempt(self, path: str, options: Options) -> Shader | Error:
        try:
            return self.workspace.read_past_errors(path, options)
        except Error as error:
            return error
        except Exception as error:  # A fault of ours in one file must not lose the others.
            failure = unexpected_failure(error, Span(path))
            return Error(failure.code, failure.message, failure.span)

    @cached_property
    def underlines(self) -> list[Underline]:
        found = [each for uri in self.places.own for each in self._lint(uri)]
        if error := self.workspace.configuration_error:
            found += underlines(self.places, error, os.curdir, is_silenceable=False)
        rechecked: set[str] = set()
        for pair in self._index.pairs:
            found += self._pair_underlines(pair, rechecked)
        edited = set(map(self.places.uri, self._edited))
        found += (each for each in self._index.underlines if each.location.uri not in edited)
        return distinct(found)

    def _lint(self, uri: str) -> Iterator[Underline]:
        """A document's findings. Of a closed shader that includes it, only those that lie in it."""
        settings, path = self.workspace.lint_settings, self.places.paths[uri]
        for _, shader in self.readings(uri):
            if isinstance(shader, Error):
                yield from underlines(self.places, shader.diagnostic, path, is_silenceable=False)
                continue
            errors = {each.code for each in shader.diagnostics if each.severity == "error"}
            for diagnostic in _findings(shader, settings):
                is_silenceable = diagnostic.code not in errors
                for each in underlines(
                    self.places, diagnostic, shader.path, is_silenceable=is_silenceable
                ):
                    if shader.path == path or each.location.uri == uri:
                        yield each

    def _pair_underlines(self, pair: IndexedPair, rechecked: set[str]) -> list[Underline]:
        """A pair's underlines as indexed or as checked anew, or none while they are not known."""
        if self._edited.isdisjoint(pair.host_files):
            if self._edited.isdisjoint(pair.shader_files | pair.includes):
                return pair.underlines
            is_cheap = len(rechecked | pair.shader_files) <= _MOST_RECHECKED_FILES
            if is_cheap and (recheck := pair.load_recheck()):
                rechecked |= pair.shader_files
                checked = recheck.run(self.workspace)
                return pair_underlines(self.workspace, checked, self._index.baseline)
            if self._edited.isdisjoint(pair.shader_files):
                return pair.underlines
        self.had_faults.update(each.location.uri for each in pair.underlines)
        return []

    def awaiting_index(self) -> frozenset[str]:
        """The documents whose diagnostics wait for the next index. An edited shader's do not."""
        _ = self.underlines
        awaiting = set(self.had_faults)
        for uri in self.places.own:
            path = self.places.paths[uri]
            file = self.places.identity(path)
            is_new = file in self._edited or file not in self._index.texts
            if is_new and self.readings(uri):
                awaiting.discard(uri)
            elif is_new and self._settings:
                awaiting.add(uri)
        return frozenset(awaiting)


def _is_whole(shader: Shader | Error) -> bool:
    if isinstance(shader, Error):
        return False
    return all(
        each.severity != "error" for each in (*shader.diagnostics, *shader.unreadable_diagnostics)
    )


def _findings(shader: Shader, settings: Settings) -> list[Diagnostic]:
    """All that `lint` finds. It is kept while the shader is, which is until its files change."""
    known = _linted.setdefault(shader, {})
    if settings not in known:
        known[settings] = [
            *lint_shader(shader, settings),
            *lint_placements(placements(shader), settings),
        ]
    return known[settings]
