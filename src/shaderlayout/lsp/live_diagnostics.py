"""All diagnostics right after an edit, without waiting for the indexer."""

from __future__ import annotations

import os
from collections.abc import Iterator
from weakref import WeakKeyDictionary

from shaderlayout.analysis.lint.linting import lint_shader
from shaderlayout.analysis.lint.settings import Settings
from shaderlayout.analysis.lint.shared_structs import lint_placements, placements
from shaderlayout.diagnostics import Diagnostic, Error
from shaderlayout.lsp.diagnostics import Underline, distinct, pair_underlines, underlines
from shaderlayout.lsp.index import Index, IndexedPair
from shaderlayout.lsp.open_shaders import OpenShaders
from shaderlayout.shader.shader import Shader

_MOST_RECHECKED_FILES = 10

_linted: WeakKeyDictionary[Shader, dict[Settings, list[Diagnostic]]] = WeakKeyDictionary()


class LiveDiagnostics:
    """The underlines of one snapshot: the index's, brought up to date for the edited shaders."""

    def __init__(self, shaders: OpenShaders, index: Index) -> None:
        self.workspace, self.places = shaders.workspace, shaders.places
        self._shaders, self._index = shaders, index
        self._edited = index.edited_since(self.places)
        self.stale_uris: set[str] = set()  # The URIs of underlines that await the next index.
        self.underlines = self._all_underlines()

    def _all_underlines(self) -> list[Underline]:
        found = [each for uri in self.places.own for each in self._lint(uri)]
        if error := self.workspace.configuration_error:
            found += underlines(self.places, error, os.curdir, is_silenceable=False)
        rechecked: set[str] = set()
        for pair in self._index.pairs:
            found += self._pair_underlines(pair, rechecked)
        edited = set(map(self.places.uri, self._edited))
        for each in self._index.underlines:
            fixed = (self.places.uri(edit.path) for edit in each.edits)
            if edited.isdisjoint((each.location.uri, *fixed)):
                found.append(each)
        return distinct(found)

    def _lint(self, uri: str) -> Iterator[Underline]:
        """A document's findings. Of a closed shader that includes it, only those that lie in it."""
        settings, path = self.workspace.lint_settings, self.places.paths[uri]
        for _, shader in self._shaders.readings(uri):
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
        self.stale_uris.update(each.location.uri for each in pair.underlines)
        return []

    def awaiting_index(self) -> frozenset[str]:
        """The documents whose diagnostics wait for the next index. An edited shader's do not."""
        awaiting = set(self.stale_uris)
        for uri in self.places.own:
            path = self.places.paths[uri]
            file = self.places.identity(path)
            is_new = file in self._edited or file not in self._index.texts
            if is_new and self._shaders.readings(uri):
                awaiting.discard(uri)
            elif is_new and self.places.is_project:
                awaiting.add(uri)
        return frozenset(awaiting)


def _findings(shader: Shader, settings: Settings) -> list[Diagnostic]:
    """All that `lint` finds. It is kept while the shader is, which is until its files change."""
    known = _linted.setdefault(shader, {})
    if settings not in known:
        known[settings] = [
            *lint_shader(shader, settings),
            *lint_placements(placements(shader), settings),
        ]
    return known[settings]
