"""The structs of C# files, each with one layout for every configuration that changes it."""

import contextlib
import re
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

from shaderlayout.diagnostics import Diagnostic, Error, InputError, Span, codes, limits
from shaderlayout.diagnostics.wording import article, listed
from shaderlayout.hosts.csharp import libraries, nodes
from shaderlayout.hosts.csharp.configurations import (
    Answer,
    Configuration,
    Copying,
    Runtime,
    Symbol,
    describe,
    in_each_configuration,
    symbols_in,
)
from shaderlayout.hosts.csharp.fields import FieldFinder
from shaderlayout.hosts.csharp.layouts import Layouts, NotCopiedSoError
from shaderlayout.hosts.csharp.meanings import (
    LibraryType,
    SourceType,
)
from shaderlayout.hosts.csharp.names import Resolver
from shaderlayout.hosts.csharp.projects import Assembly, Workspace
from shaderlayout.hosts.csharp.selecting import TypeName
from shaderlayout.hosts.csharp.syntax import File, Part
from shaderlayout.hosts.host_type import HostType, Sources, StructSummary, Toolchain, shown_path
from shaderlayout.system.paths import absolute
from shaderlayout.types.layouts import Layout

LANGUAGE = "csharp"
_MAY_HAVE_STRUCTS = re.compile(r"struct\b|StructLayout")


class Reader:
    """Reads C# through `sources`. Each file is parsed at most once, and only if it is needed."""

    def __init__(self, sources: Sources) -> None:
        self._workspace = Workspace(sources)

    def structs(self, path: str, toolchain: Toolchain) -> list[StructSummary]:
        """Every struct of a file, and every class with a `StructLayout`, under any `#if`."""
        source = self._workspace.sources.source(absolute(path))
        if source and not _MAY_HAVE_STRUCTS.search(source.text):
            return []
        with _within_nesting_limit(path):
            file = self._workspace.file(absolute(path))
            tree = file.default_tree
        parts = sorted((p for each in tree.parts.values() for p in each), key=lambda p: p.position)
        types: dict[str, list[Part]] = defaultdict(list)
        for part in filter(_may_be_host_type, parts):
            types[part.full_name].append(part)
        summaries = [_summary(file, each) for each in types.values()]
        damaged = [StructSummary(nodes.identifier(n), file.span(n), ()) for n in tree.lost_structs]
        return summaries + damaged

    def read(self, path: str, name: str, toolchain: Toolchain) -> list[HostType]:
        """One `HostType` for each distinct layout. If any configuration has none, an `Error`."""
        with _within_nesting_limit(path):
            file = self._workspace.file(absolute(path))
            assembly = self._workspace.assembly_of(file.folder)
            reading = _Reading(self._workspace, assembly, file, TypeName(name, file))
            symbols, span = symbols_in(toolchain.flags), Span(shown_path(path))
            outcomes = list(in_each_configuration(reading.outcome, symbols, span))
        if not (found := [(answers, each) for answers, each in outcomes if each is not None]):
            raise reading.name.not_found()
        return _distinct(found)


@dataclass
class _Reading:
    """One type of one file, to be read in each configuration."""

    workspace: Workspace
    assembly: Assembly
    file: File
    name: TypeName

    def outcome(self, configuration: Configuration) -> HostType | Error | None:
        """`None` if the configuration does not have the type, or rules itself out by `#error`."""
        resolver = Resolver(self.workspace, configuration)
        errors = self.file.directives.errors
        if any(resolver.is_active(self.file, position, self.assembly) for position in errors):
            return None
        try:
            type = self.name.select(resolver, self.workspace, self.assembly)
            if type:
                return self._copied(type, resolver)
            library = self.name.library_type(resolver, self.assembly)
            layouts = Layouts(resolver, Copying.IN_MEMORY, self.assembly)
            return self._host_type(library, layouts) if library else None
        except Error as error:
            return error

    def _copied(self, type: SourceType, resolver: Resolver) -> HostType | None:
        """The layout in memory or the marshalled one, if the type allows only one of them."""
        if type.kind not in ("struct", "class"):
            message = f"`{type.name}` is {article(type.kind)} {type.kind}, not a struct"
            raise InputError(codes.UNSUPPORTED_HOST_TYPE, message, type.parts[0].span)
        in_memory = Layouts(resolver, Copying.IN_MEMORY, self.assembly)
        marshalled = Layouts(resolver, Copying.MARSHALLED, self.assembly)
        try:
            plain = self._host_type(type, in_memory)
        except NotCopiedSoError:
            resolver.configuration.settle(Copying.MARSHALLED)
            return self._host_type(type, marshalled)
        if in_memory.is_blittable or resolver.configuration.choose(Copying) is Copying.IN_MEMORY:
            return plain
        with contextlib.suppress(NotCopiedSoError):
            return self._host_type(type, marshalled)
        return None

    def _host_type(self, type: SourceType | LibraryType, layouts: Layouts) -> HostType:
        if isinstance(type, SourceType):
            layout, declaration = layouts.of_declared(type)
        else:
            layout, declaration = layouts.of_library(type, Span(shown_path(self.file.path)))
        abi = _abi(self.assembly.settings.runtimes or set(Runtime))
        enums, notes = frozenset(layouts.enums), tuple(_notes(layouts))
        stand_ins = {libraries.STRUCTS[name].library for name in layouts.library_types}
        return HostType(
            LANGUAGE,
            layout,
            declaration,
            enums,
            notes,
            abi=abi,
            stand_ins=tuple(sorted(stand_ins)),
            explicit_layouts=frozenset(layouts.explicit),
        )


def _notes(layouts: Layouts) -> Iterator[Diagnostic]:
    by_library = defaultdict(list)
    for name in layouts.library_types:
        by_library[libraries.STRUCTS[name].library].append(name.rpartition(".")[2])
    for library, names in by_library.items():
        message = f"a built-in table of {library}'s types gives the layout of {listed(names)}"
        yield Diagnostic("note", codes.STAND_IN, message)
    for type in layouts.lone_parts:
        message = f"`{type.name}` is `partial`, and is read from its only part in the project"
        yield Diagnostic("note", codes.ASSUMED_WHOLE_TYPE, message, type.parts[0].span)


def _distinct(outcomes: Sequence[tuple[list[Answer], HostType | Error]]) -> list[HostType]:
    """Each layout once, labelled with the answers that lead to it."""
    every = [answers for answers, _ in outcomes]
    groups: dict[Layout, tuple[HostType, list[list[Answer]]]] = {}
    for answers, outcome in outcomes:
        if isinstance(outcome, Error):
            raise _in_configurations(outcome, outcomes)
        groups.setdefault(outcome.layout, (outcome, []))[1].append(answers)
    found = []
    for host, own in groups.values():
        label = describe(own, every)
        if not label and all(Copying.MARSHALLED in answers for answers in own):
            label = Copying.MARSHALLED.value
        for runtime in Runtime:
            if all(runtime in answers for answers in own):
                host = host._replace(abi=_abi({runtime}))
        symbols = frozenset(
            frozenset(each.value for each in answers if isinstance(each, Symbol)) for answers in own
        )
        found.append(host._replace(configuration=label or None, open_choices=symbols))
    return found


def _in_configurations(
    error: Error, outcomes: Sequence[tuple[list[Answer], HostType | Error]]
) -> Error:
    """The error, with a note if only some configurations have it."""
    own = [
        answers for answers, each in outcomes if isinstance(each, Error) and str(each) == str(error)
    ]
    if not (label := describe(own, [answers for answers, _ in outcomes])):
        return error
    note = f"this is in the configuration `{label}`"
    if any(isinstance(answer, Symbol) for answer in own[0]):
        note += "; if no build has it, settle the symbols with `-DNAME` or `-UNAME` after `--`"
    old = error.diagnostic
    return type(error)(old.code, old.message, old.span, notes=(*old.notes, note), help=old.help)


def _abi(runtimes: Container[Runtime]) -> str:
    return f"{' and '.join(each.value for each in Runtime if each in runtimes)}, 64-bit"


def _may_be_host_type(part: Part) -> bool:
    attributes = nodes.children(part.node, "attribute_list") if part.kind == "class" else []
    return part.kind == "struct" or any("StructLayout" in nodes.text(each) for each in attributes)


def _summary(file: File, parts: Sequence[Part]) -> StructSummary:
    names = (field.name for field in FieldFinder(tuple(parts)).fields())
    members = tuple((nodes.identifier(name), file.span(name)) for name in names)
    return StructSummary(parts[0].full_name, parts[0].span, members)


@contextlib.contextmanager
def _within_nesting_limit(path: str) -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise limits.NESTING.error(Span(shown_path(path))) from None
