"""A `Workspace` for one snapshot, which keeps what it reads for the next."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

from shaderlayout.analysis.lint.settings import Settings
from shaderlayout.diagnostics import Diagnostic, Error, InputError, Span, codes
from shaderlayout.hosts.host_type import HostType, Sources, StructSummary, Toolchain
from shaderlayout.hosts.reading import Hosts, Request
from shaderlayout.lsp.memory import Memory, value_of
from shaderlayout.lsp.places import Places
from shaderlayout.project.config import Configuration, find_configuration
from shaderlayout.project.discovery.cache import digest
from shaderlayout.project.workspace import Workspace
from shaderlayout.readers.options import Options
from shaderlayout.shader.attribute_tables import AttributeTable
from shaderlayout.shader.host_languages import host_language_of
from shaderlayout.shader.shader import Shader
from shaderlayout.syntax.includes import Headers
from shaderlayout.syntax.lexer import LexedFile, Lexicon
from shaderlayout.syntax.recovery.segments import place_of

_T = TypeVar("_T")


class EditorWorkspace(Workspace):
    """Reads on past the errors in a shader that is being edited, and imports no Python host.

    If the configuration cannot be read, `configuration_error` says why, and there is none.
    """

    configuration: Configuration

    def __init__(self, places: Places, memory: Memory) -> None:
        super().__init__(overlays=places.unsaved)
        self.places, self.memory = places, memory
        self.hosts = AnsweredHosts(self)
        self.configuration, self.lint_settings = Configuration(), Settings()
        self.configuration_error: Diagnostic | None = None
        try:
            if places.is_project:
                found = memory.get("configuration", lambda: find_configuration(self))
                self.lint_settings = Settings(found.lint_ignore, found.lint_apis)
                self.configuration = found
        except Error as error:
            self.configuration_error = error.diagnostic

    def read(self, path: str, options: Options | None = None) -> Shader:
        """A shader to check. A saved one with an error is refused, as on the command line."""
        options = options or self.options_for(path)
        if self.places.unsaved_text(path) is None:
            try:
                shader = self._read_saved(path, options)
                if not any(self._is_in_unsaved_text(each.error) for each in shader.unreadable):
                    return shader
            except Error as error:
                if not self._is_in_unsaved_text(error.diagnostic):
                    raise
        return _without_errors(self.read_past_errors(path, options))

    def _is_in_unsaved_text(self, error: Diagnostic) -> bool:
        place = place_of(error.span)
        return place is not None and self.places.unsaved_text(place.path) is not None

    def is_half_typed(self, path: str, options: Options) -> bool:
        """Whether a shader has an error while it, or a file that it includes, is unsaved."""
        with suppress(Error):
            shader = self.read_past_errors(path, options)
            is_unsaved = any(map(self.places.unsaved_text, (path, *shader.includes)))
            return is_unsaved and has_errors(shader)
        return False

    def release_caches(self, answer: Answer) -> None:
        """Free the shaders and parsed hosts that it holds. What `memory` keeps stays."""
        self._empty_caches()
        self.hosts = AnsweredHosts(self, answer)

    def _read_saved(self, path: str, options: Options) -> Shader:
        return super().read(path, options)

    def read_past_errors(self, path: str, options: Options) -> Shader:
        return super().read(path, replace(options, recover=True))


def has_errors(shader: Shader) -> bool:
    return any(each.severity == "error" for each in shader.diagnostics)


def _without_errors(shader: Shader) -> Shader:
    """An error elsewhere in the file is no verdict on a block that it does not touch."""
    return replace(
        shader,
        diagnostics=tuple(each for each in shader.diagnostics if each.severity != "error"),
        alternatives={key: _without_errors(each) for key, each in shader.alternatives.items()},
    )


class AnalyzerWorkspace(EditorWorkspace):
    """Keeps shaders, headers and modules. There are few, since they belong to open documents."""

    def __init__(self, places: Places, memory: Memory) -> None:
        super().__init__(places, memory)
        self._headers = _KeptHeaders(self)

    def _read_saved(self, path: str, options: Options) -> Shader:
        shader = self.read_past_errors(path, options)
        return super()._read_saved(path, options) if has_errors(shader) else shader

    def read_past_errors(self, path: str, options: Options) -> Shader:
        options = replace(options, layouts_only=False)  # One reading serves `lint` and `check`.
        read = partial(super().read_past_errors, path, options)
        return self.memory.get(("shader", path, digest(options)), read)


class _KeptHeaders(Headers):
    def __init__(self, workspace: EditorWorkspace) -> None:
        super().__init__(workspace.files)
        self._memory = workspace.memory

    def lexed(self, path: str, lexicon: Lexicon) -> LexedFile:
        return self._memory.get(("header", path, lexicon), partial(super().lexed, path, lexicon))

    def module(self, key: Hashable, parse: Callable[[], _T]) -> _T:
        return parse() if self.screen else self._memory.get(("module", key), parse)


class HostQuestion(NamedTuple):
    """A call of one of the methods of `Hosts`."""

    method: str
    path: str
    arguments: tuple[Hashable, ...]


Answer = Callable[[HostQuestion, Callable[[], Any]], Any]


def read_anew(_: HostQuestion, read: Callable[[], Any]) -> Any:
    return read()


class AnsweredHosts(Hosts):
    """Hands each question to `answer`, with the call that would put it to the real reader."""

    def __init__(self, workspace: Workspace, answer: Answer = read_anew) -> None:
        super().__init__(Sources(workspace.files))
        self._ask = answer

    def structs(self, path: str, toolchain: Toolchain) -> list[StructSummary]:
        question = HostQuestion("structs", path, (toolchain,))
        return list(self._ask(question, partial(super().structs, path, toolchain)))

    def read(self, path: str, name: str, toolchain: Toolchain) -> list[HostType]:
        if is_imported(path):
            message = "the editor does not check a Python host, since that would run it"
            hint = "run `shaderlayout check`"
            raise InputError(codes.HOST_IMPORT_ERROR, message, Span(path), help=hint)
        question = HostQuestion("read", path, (name, toolchain))
        return list(self._ask(question, partial(super().read, path, name, toolchain)))

    def attribute_tables(
        self, path: str, name: str, toolchain: Toolchain, host: HostType | None
    ) -> list[AttributeTable]:
        question = HostQuestion("attribute_tables", path, (name, toolchain, host and host.layout))
        read = partial(super().attribute_tables, path, name, toolchain, host)
        return list(self._ask(question, read))

    def expect(self, request: Request) -> None:
        """Only an import would need to know of requests ahead."""


def answers_from(outcomes: Mapping[HostQuestion, Any]) -> Answer:
    """Answer from what the indexer has read, and never parse a host."""

    def answer(question: HostQuestion, _: object) -> Any:
        unread = InputError(codes.UNKNOWN_TYPE, "the host has not been read yet")
        return value_of(outcomes.get(question, unread))

    return answer


def is_imported(path: str) -> bool:
    language = host_language_of(path)
    return language is not None and language.is_imported
