"""Which open documents are shaders, and how each is read."""

from __future__ import annotations

import pickle
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property

from shaderlayout.diagnostics import Error, Span, codes
from shaderlayout.diagnostics.failures import unexpected_failure
from shaderlayout.lsp.declarations import Declared, declared_in
from shaderlayout.lsp.index import Index
from shaderlayout.lsp.workspace import AnalyzerWorkspace, has_errors
from shaderlayout.project.discovery.settings import ProjectSettings
from shaderlayout.project.discovery.settings_builds import beneath
from shaderlayout.project.permuted_checks import under_permutation
from shaderlayout.readers.containers import is_container
from shaderlayout.readers.detection import (
    is_data_file,
    is_shader_name,
    looks_like_a_shader,
    stage_from_name,
)
from shaderlayout.readers.options import Options
from shaderlayout.shader.languages import LANGUAGES
from shaderlayout.shader.permutations import spell_permutation
from shaderlayout.shader.shader import Shader
from shaderlayout.system.recording import recording

_MOST_PERMUTATIONS = 8
_MOST_INCLUDERS_BEFORE_INDEX = 3
_CHARACTERS_INSPECTED = 1 << 14
_NEVER_SHADERS = (".toml", ".json", ".md", ".txt")
_MAY_BE_SUPPLIED = (
    codes.ERROR_DIRECTIVE,
    codes.INCLUDE_NOT_FOUND,
    codes.NOT_CONSTANT,
    codes.SYNTAX_DIRECTIVE,
    codes.SYNTAX_ERROR,  # A macro may be missing. A real one is found through the importer.
    codes.UNKNOWN_NAME,
    codes.UNKNOWN_TYPE,
    codes.UNSUPPORTED_PREPROCESSOR,
    codes.UNSUPPORTED_TEMPLATE,
)


class OpenShaders:
    """The shaders of one snapshot.

    settings   finds the build's flags for a shader that the index lacks. `None` outside a project.
    languages  has, by path, the language of the last text with no error. It outlives the snapshot.
    """

    def __init__(
        self,
        workspace: AnalyzerWorkspace,
        index: Index,
        settings: ProjectSettings | None,
        languages: dict[str, str],
    ) -> None:
        self.workspace, self.places = workspace, workspace.places
        self._index, self._settings, self._languages = index, settings, languages
        self._read_under_permutations = cache(self._permuted)

    def declared(self, uri: str) -> list[Declared]:
        shaders = [(label, each) for label, each in self.readings(uri) if isinstance(each, Shader)]
        return declared_in(self.places, shaders, uri)

    def readings(self, uri: str) -> list[tuple[str, Shader | Error]]:
        """The shaders that include a document, or else itself, under each permutation.

        A module counts by itself too, since an import may read only a part of it.
        """
        file = self.places.identity(self.places.paths[uri])
        open_shaders = (self.places.paths[each] for each in self._open_shaders)
        paths = dict.fromkeys((*open_shaders, *self._includers(self.places.paths[uri])))
        including = [
            (label, shader)
            for path in paths
            if self.places.identity(path) != file
            for label, shader in self._read_under_permutations(path)
            if isinstance(shader, Shader) and file in map(self.places.identity, shader.includes)
        ]
        is_module = all(LANGUAGES[each.language].has_modules for _, each in including)
        if uri not in self._open_shaders or not is_module:
            return [*including]
        alone = self._read_under_permutations(self.places.paths[uri])
        return [
            *including,
            *(each for each in alone if not including or self._stands_alone(each[1])),
        ]

    def _stands_alone(self, module: Shader | Error) -> bool:
        """Whether a module's errors are its own, and not for want of what an importer supplies."""
        if isinstance(module, Error):
            return False
        if has_errors(module) and module.path in self._languages:  # An earlier text had none.
            return True
        found = (*module.diagnostics, *module.unreadable_diagnostics)
        return not any(each.severity == "error" and each.code in _MAY_BE_SUPPLIED for each in found)

    def _includers(self, path: str) -> Sequence[str]:
        """Before there is an index they are looked for here, as a header alone may mislead."""
        if self._index.options or self._settings is None or stage_from_name(path):
            return self._index.includers.get(self.places.identity(path), ())
        with recording(None):
            return self._settings.includers_of(path)[:_MOST_INCLUDERS_BEFORE_INDEX]

    @cached_property
    def _open_shaders(self) -> list[str]:
        return list(filter(self._is_shader, self.places.own))

    def _is_shader(self, uri: str) -> bool:
        path, document = self.places.paths[uri], self.places.documents[uri]
        if is_data_file(path, self.workspace.files):
            return False
        is_f_sharp = document.language_id == "fsharp"  # Editors say so of any `.fs` file.
        if (is_shader_name(path) and not is_f_sharp) or is_container(path, self.workspace.files):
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
