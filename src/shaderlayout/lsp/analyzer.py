"""The process that answers about open shaders. It parses no host, so it is never kept waiting."""

from __future__ import annotations

import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from shaderlayout.lsp import actions, hints, hover
from shaderlayout.lsp.diagnostics import merged_by_uri
from shaderlayout.lsp.documents import Json, Position, Range, Snapshot
from shaderlayout.lsp.index import Index
from shaderlayout.lsp.live_diagnostics import LiveDiagnostics
from shaderlayout.lsp.memory import Memory
from shaderlayout.lsp.open_shaders import OpenShaders
from shaderlayout.lsp.places import Places
from shaderlayout.lsp.project import HintSettings, Report
from shaderlayout.lsp.workspace import AnalyzerWorkspace
from shaderlayout.project.discovery.settings import ProjectSettings
from shaderlayout.system.recording import Recorder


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
    def _shaders(self, snapshot: Snapshot) -> Iterator[OpenShaders]:
        if not self._open <= snapshot.own:  # Let go of a closed document's shaders and headers.
            self._memory, self._languages = Memory(), {}
        self._open = snapshot.own
        places = Places(snapshot, self._folder_uri)
        with self._memory.seeing(places, Recorder()):
            workspace = AnalyzerWorkspace(places, self._memory)
            if places.is_project and self._settings is None:
                self._settings = ProjectSettings(workspace)
            yield OpenShaders(workspace, self._index, self._settings, self._languages)

    def hover(self, snapshot: Snapshot, uri: str, position: Position) -> Json | None:
        with self._shaders(snapshot) as shaders:
            return hover.shader_hover(shaders.workspace, shaders.declared(uri), uri, position)

    def hints(self, snapshot: Snapshot, uri: str, lines: Range, wanted: HintSettings) -> list[Json]:
        with self._shaders(snapshot) as shaders:
            return hints.inlay_hints(shaders.places, shaders.declared(uri), lines, wanted)

    def diagnostics(self, snapshot: Snapshot) -> Report:
        with self._shaders(snapshot) as shaders:
            live = LiveDiagnostics(shaders, self._index)
            return Report(merged_by_uri(live.underlines), live.awaiting_index())

    def actions(self, snapshot: Snapshot, uri: str, lines: Range) -> tuple[list[Json], bool]:
        """The fixes of `lint` and the comments that silence, and whether `check` may have a fix."""
        with self._shaders(snapshot) as shaders:
            live = LiveDiagnostics(shaders, self._index)
            here = [each for each in live.underlines if each.location.shares_a_line(uri, lines)]
            is_mismatch = any(each.is_mismatch for each in here)
            found = actions.text_actions(shaders.places, here, uri)
            return found, is_mismatch or uri in live.stale_uris

    def byte_map(self, snapshot: Snapshot, uri: str) -> str:
        from shaderlayout.lsp.byte_map import byte_map_page

        with self._shaders(snapshot) as shaders:
            settings = replace(shaders.workspace.lint_settings, with_edits=False)
            readings = [each for _, each in shaders.readings(uri)]
            return byte_map_page(shaders.places.paths[uri], readings, settings)
