"""From a host file and a type's name to its layouts, through the reader for that file."""

from __future__ import annotations

from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, Protocol, cast, runtime_checkable

from shaderlayout.diagnostics import Error, Span, UsageError, codes
from shaderlayout.hosts.host_type import HostType, Sources, StructSummary, Toolchain
from shaderlayout.hosts.magic import ARCHIVE_MAGIC, ELF_MAGIC, OTHER_BINARIES, binary_content
from shaderlayout.shader.host_languages import host_language_of
from shaderlayout.system import disk
from shaderlayout.system.recording import Remembered, remember, shared

if TYPE_CHECKING:
    from shaderlayout.hosts.python.reader import Reader as PythonReader
    from shaderlayout.shader.attribute_tables import AttributeTable

_BUILT_FILE_READER = "dwarf"


class Reader(Protocol):
    """What the `reader.py` of each folder has. A reader holds its own caches."""

    def read(self, path: str, name: str, toolchain: Toolchain) -> list[HostType]:
        """One host type for each distinct layout. Raises an `Error` if a layout is not certain."""


class SourceReader(Reader, Protocol):
    """A reader that parses source, and so can list a file's structs without running it."""

    def structs(self, path: str, toolchain: Toolchain) -> list[StructSummary]:
        """Every struct that a file defines, even those that `read` refuses."""


@runtime_checkable
class TableReader(Protocol):
    """A reader of a language in which vertex attributes are listed in tables that it knows."""

    def attribute_tables(
        self, path: str, name: str, toolchain: Toolchain, host: HostType | None
    ) -> list[AttributeTable]:
        """The tables that belong to one layout of a type, or stand near it and belong to none.

        With no `host`, they are the tables of the file that have this name.
        """


class Request(NamedTuple):
    """A request for one type: the first of `names` that the file defines."""

    path: str
    names: Sequence[str]
    toolchain: Toolchain


class Hosts:
    """The host types of one workspace. It makes each reader once, on first use."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._readers: dict[str, Reader] = {}
        self._answers: dict[tuple[str, str, Toolchain], Remembered[list[HostType] | Error]] = {}
        self._tables: dict[object, Remembered[list[AttributeTable]]] = {}

    def structs(self, path: str, toolchain: Toolchain) -> list[StructSummary]:
        """The structs that a source file defines. Python files and built files list none."""
        language = host_language_of(path)
        if language is None or language.is_imported:
            return []
        with shared(_reader_folder(path)):
            return cast(SourceReader, self._reader(path)).structs(path, toolchain)

    def attribute_tables(
        self, path: str, name: str, toolchain: Toolchain, host: HostType | None
    ) -> list[AttributeTable]:
        """What a `TableReader` gives. A reader of any other kind has no tables."""
        if not isinstance(reader := self._reader(path), TableReader):
            return []

        def read() -> list[AttributeTable]:
            with shared(_reader_folder(path)):
                return reader.attribute_tables(path, name, toolchain, host)

        key = path, name, toolchain, host and host.layout
        if key not in self._tables:
            self._tables[key] = remember(read)
        return self._tables[key].use()

    def read(self, path: str, name: str, toolchain: Toolchain) -> list[HostType]:
        """One host type for each distinct layout that the type has."""
        key = path, name, toolchain
        if key not in self._answers:
            self._answers[key] = remember(lambda: self._answer(path, name, toolchain))
        if isinstance(answer := self._answers[key].use(), Error):
            raise answer
        return answer

    def _answer(self, path: str, name: str, toolchain: Toolchain) -> list[HostType] | Error:
        try:
            with shared(_reader_folder(path)):
                return self._reader(path).read(path, name, toolchain)
        except Error as error:
            error.__traceback__ = error.__context__ = None  # Their frames hold parsed files.
            return error.at(Span(path))

    def find(self, request: Request) -> tuple[str, list[HostType]]:
        """The name that a request's type is found by, and that type's layouts."""
        path, names, toolchain = request
        self.expect(request)
        for name in names:
            try:
                return name, self.read(path, name, toolchain)
            except Error as error:
                if name == names[-1] or error.code != codes.UNKNOWN_TYPE:
                    raise
        message, hint = "no type is named in this file", f"write `{path}:TYPE`"
        raise UsageError(codes.UNKNOWN_TYPE, message, Span(path), help=hint)

    def expect(self, request: Request) -> None:
        """Announce a request, so that one import of a Python file answers all that are for it."""
        language = host_language_of(request.path)
        if language and language.is_imported:
            cast("PythonReader", self._reader(request.path)).expect(request.path, request.names)

    def _reader(self, path: str) -> Reader:
        folder = _reader_folder(path)
        if folder not in self._readers:
            module = import_module(f"shaderlayout.hosts.{folder}.reader")
            self._readers[folder] = module.Reader(self._sources)
        return self._readers[folder]


def _reader_folder(path: str) -> str:
    language = host_language_of(path)
    return language.reader if language else _BUILT_FILE_READER


def is_built_file(path: str) -> bool:
    """Whether a file is a compiled object, library or program."""
    start = binary_content(path, 8) if disk.is_file(path) else b""
    return start.startswith((ELF_MAGIC, ARCHIVE_MAGIC, *OTHER_BINARIES))
