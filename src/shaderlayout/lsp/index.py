"""What the indexer hands to the analyzer. Files are named by their `Places.identity`."""

from __future__ import annotations

import pickle
from collections.abc import Mapping
from typing import Any, NamedTuple

from shaderlayout.hosts.host_type import Toolchain
from shaderlayout.lsp.diagnostics import Underline
from shaderlayout.lsp.places import Places
from shaderlayout.lsp.workspace import (
    Answer,
    AnsweredHosts,
    EditorWorkspace,
    HostQuestion,
    answers_from,
)
from shaderlayout.project.adoption.amending import with_listed
from shaderlayout.project.adoption.baseline import Baseline
from shaderlayout.project.discovery.checking import Discovery, check_host_file
from shaderlayout.project.discovery.records import Candidate, CheckedPair, ProjectResult
from shaderlayout.project.pairs import Pair


class Recheck(NamedTuple):
    """All that it takes to check one pair again after an edit."""

    pair: Candidate | Pair
    discovery: Discovery
    host_answers: Mapping[HostQuestion, Any]

    def run(self, workspace: EditorWorkspace, answer: Answer | None = None) -> CheckedPair:
        """The pair in another workspace. Its host is as it was, unless `answer` reads it anew."""
        workspace.hosts = AnsweredHosts(workspace, answer or answers_from(self.host_answers))
        if isinstance(self.pair, Pair):
            return with_listed(workspace, ProjectResult((), (), ()), [self.pair]).pairs[0]
        settings, ignore = self.discovery.settings, workspace.configuration.ignore
        checked = check_host_file(workspace, settings, Toolchain(), ignore, [self.pair])
        return self.discovery.result(checked).pairs[0]


class IndexedPair(NamedTuple):
    """A pair's underlines, and the files that they rest on.

    shader_files  the shaders that were checked, and the files that declare their side.
    includes      the files that those shaders include.
    host_files    the files that declare the host's side.
    recheck       a pickled `Recheck`, if one of `shader_files` is open. Most are never loaded.
    """

    underlines: list[Underline]
    shader_files: frozenset[str]
    includes: frozenset[str]
    host_files: frozenset[str]
    recheck: bytes | None = None

    def load_recheck(self) -> Recheck | None:
        return pickle.loads(self.recheck) if self.recheck else None


class Index(NamedTuple):
    """A project, as it was with `texts` open.

    unsaved     those of `texts` that differed from the disk.
    options     the pickled `Options` that the project's files give each shader.
    includers   for each header, a few shaders that between them give it all its layouts.
    underlines  those that belong to no pair: of the configuration, and of files that it lints.
    """

    texts: Mapping[str, str] = {}
    unsaved: frozenset[str] = frozenset()
    options: Mapping[str, bytes] = {}
    includers: Mapping[str, tuple[str, ...]] = {}
    pairs: tuple[IndexedPair, ...] = ()
    underlines: tuple[Underline, ...] = ()
    baseline: Baseline | None = None

    def edited_since(self, places: Places) -> set[str]:
        """The files whose text in the editor is no longer the one that was indexed."""
        now = open_texts(places)
        unsaved = set(map(places.identity, places.unsaved))
        edited = {file for file in now.keys() & self.texts.keys() if now[file] != self.texts[file]}
        return edited | (unsaved - self.texts.keys()) | (self.unsaved - now.keys())


def open_texts(places: Places) -> dict[str, str]:
    return {places.identity(path): places.documents[uri].text for uri, path in places.paths.items()}
