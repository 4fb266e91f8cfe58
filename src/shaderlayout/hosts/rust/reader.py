"""The entry point: the structs of a Rust file, and the layouts of one of them."""

import contextlib
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from shaderlayout.diagnostics import Diagnostic, Error, Span, codes, limits
from shaderlayout.diagnostics.wording import listed
from shaderlayout.hosts.host_type import HostType, Sources, StructSummary, Toolchain, shown_path
from shaderlayout.hosts.rust.attribute_tables import attribute_tables
from shaderlayout.hosts.rust.cargo import Package
from shaderlayout.hosts.rust.configurations import (
    Build,
    Configuration,
    Excluded,
    distinct,
    explore,
)
from shaderlayout.hosts.rust.crates import Crates
from shaderlayout.hosts.rust.encase import Encase
from shaderlayout.hosts.rust.evaluation import field_nodes
from shaderlayout.hosts.rust.flags import parse_flags
from shaderlayout.hosts.rust.macros import derives
from shaderlayout.hosts.rust.memory import Memory
from shaderlayout.hosts.rust.modules import Item, Scope
from shaderlayout.hosts.rust.names import Names
from shaderlayout.hosts.rust.resolved import ArrayOf, Named, RustType, Unknown
from shaderlayout.hosts.rust.selection import (
    Selection,
    name_in_file,
    select,
    select_as_built,
)
from shaderlayout.hosts.rust.targets import find_target, this_machine
from shaderlayout.rules.engine import compute_layout
from shaderlayout.rules.rule_sets import WGSL, C
from shaderlayout.shader.attribute_tables import AttributeTable
from shaderlayout.system.paths import absolute
from shaderlayout.types.layouts import Layout

ENCASE_ABI = "encase"
_UPLOAD_FLAGS = ("--upload=encase", "--upload=memory")
_RECORDS = ("struct_item", "union_item")


class SourceFacts(NamedTuple):
    """What the source says of a type in a built file, and debug information does not.

    `keyword` is `struct`, `union` or `enum`. `has_defined_layout` is `None` if the source cannot
    tell, as when a macro changes the type. `is_written` says that encase writes it.
    """

    keyword: str
    summary: StructSummary
    has_defined_layout: bool | None
    is_transparent: bool
    is_written: bool

    def span(self, field: str = "") -> Span:
        """The place of a field, or else of the type's name."""
        return dict(self.summary.members).get(field, self.summary.span)


class _Ways(NamedTuple):
    """Whether a type may be written by encase, and whether its memory may be copied."""

    has_defined_layout: bool
    is_written: bool
    is_copied: bool
    is_transparent: bool = False


class Reader:
    """Reads types from Rust source. It parses each file once, however many names lead there."""

    def __init__(self, sources: Sources) -> None:
        self._crates = Crates(sources)
        self._names = Names(self._crates)
        self._builds: dict[tuple[Package | None, str, tuple[str, ...]], Build] = {}

    def structs(self, path: str, toolchain: Toolchain) -> list[StructSummary]:
        """Every struct and union that the file defines, under any `cfg`, readable or not."""
        found: dict[str, StructSummary] = {}
        with _located(path):
            module = self._modules(path, toolchain)[0]
            for item in module.types_in_file:
                if item.kind in _RECORDS and item.file.path == module.file.path:
                    summary = _summary(item, module)
                    found.setdefault(summary.name, summary)
        return list(found.values())

    def read(self, path: str, name: str, toolchain: Toolchain) -> list[HostType]:
        """One host type for each distinct layout that the type may be uploaded with."""
        found: dict[Layout, HostType] = {}
        with _located(path):
            modules = self._modules(path, toolchain)
            exclusions = []
            for module in modules:
                try:
                    hosts = self._layouts(select(self._names, module, name), toolchain)
                except Excluded as excluded:
                    exclusions.append(excluded)
                    continue
                for host in hosts:
                    if found and module is not modules[0]:
                        crate = f"in {module.crate.root.file.source.path}"
                        host = host.in_configuration(crate, is_open=False)
                    found.setdefault(host.layout, host)
            if not found:
                raise exclusions[0]
        return list(found.values())

    def attribute_tables(
        self, path: str, name: str, toolchain: Toolchain, host: HostType | None
    ) -> list[AttributeTable]:
        """wgpu's vertex buffer layouts, in each configuration that gives the type this layout."""

        def tables(configuration: Configuration) -> list[AttributeTable]:
            memory = Memory(self._names, configuration)
            if host is None:
                return [
                    each for each in attribute_tables(memory, None, module) if each.name == name
                ]
            type = select(self._names, module, name).type(memory.evaluator)
            has_layout = compute_layout(memory.stored(type).type, C) == host.layout
            return attribute_tables(memory, type, module) if has_layout else []

        if host and host.is_serialized:
            return []
        with _located(path), contextlib.suppress(Excluded):
            module = self._modules(path, toolchain)[0]
            outcomes = explore(self._build(module, toolchain), tables)
            return [table for _, found in outcomes for table in found]
        return []

    def source_facts(self, root: str, name: str) -> SourceFacts | None:
        """For a type in debug information, with a name such as `game::gpu::Light<f32>`.

        `root` is the root file of the crate that was compiled. The result is `None` if the source
        does not show the type.
        """
        try:
            with _located(root):
                selection = self._select_as_built(root, name)
        except Error:
            return None
        item = selection.declarations[0]
        keyword, summary = item.kind.removesuffix("_item"), _summary(item, selection.module)
        try:
            with _located(root):
                build = self._build(selection.module, Toolchain())
                outcomes = [ways for _, ways in explore(build, partial(self._ways, selection))]
        except Error:
            derived = (trait for each in selection.declarations for trait, _ in derives(each))
            return SourceFacts(keyword, summary, None, False, "ShaderType" in derived)
        return SourceFacts(
            keyword,
            summary,
            has_defined_layout=all(ways.has_defined_layout for ways in outcomes),
            is_transparent=all(ways.is_transparent for ways in outcomes),
            is_written=any(ways.is_written for ways in outcomes),
        )

    def read_as_built(self, root: str, name: str, toolchain: Toolchain) -> list[HostType]:
        """Like `read`, for a type that `source_facts` has found."""
        with _located(root):
            return self._layouts(self._select_as_built(root, name), toolchain)

    def _select_as_built(self, root: str, name: str) -> Selection:
        """Look in the crate that the name starts with. A program and its library share a name."""
        own, crate_name = self._modules(root, Toolchain())[0], name.partition("::")[0]
        used = (crate for crate, _ in self._crates.external(own.crate, crate_name))
        roots = [each.root for each in used if not isinstance(each, str) and not each.is_stand_in]
        if not roots or own.crate.name == crate_name:
            roots.insert(0, own)
        for module in roots[:-1]:
            with contextlib.suppress(Error):
                return select_as_built(module, name)
        return select_as_built(roots[-1], name)

    def _ways(self, selection: Selection, configuration: Configuration) -> _Ways:
        memory = Memory(self._names, configuration)
        return _ways(memory, selection.type(memory.evaluator))

    def _modules(self, path: str, toolchain: Toolchain) -> list[Scope]:
        return self._crates.modules_of(path, parse_flags(toolchain.flags).edition)

    def _build(self, module: Scope, toolchain: Toolchain) -> Build:
        flags, package = parse_flags(toolchain.flags), module.crate.package
        triple = flags.target
        if package and not triple:
            triple = self._crates.manifests.default_target(absolute(module.file.path))
        key = package, triple or this_machine(), tuple(toolchain.flags)
        if key not in self._builds:
            self._builds[key] = Build(find_target(key[1]), flags, package)
        return self._builds[key]

    def _layouts(self, selection: Selection, toolchain: Toolchain) -> list[HostType]:
        build = self._build(selection.module, toolchain)
        try:
            outcomes = explore(build, lambda each: self._uploads(selection, each))
        except Excluded:
            if build.flags.is_test:
                raise
            # The type may belong to the crate's tests.
            return self._layouts(selection, toolchain._replace(flags=(*toolchain.flags, "--test")))
        return [
            host.in_configuration(words, is_open=True)
            for words, hosts in distinct(outcomes, lambda hosts: [host.layout for host in hosts])
            for host in hosts
        ]

    def _uploads(self, selection: Selection, configuration: Configuration) -> list[HostType]:
        """The layouts in one configuration: two if encase and a plain copy give different bytes."""
        memory = Memory(self._names, configuration)
        evaluator, upload = memory.evaluator, configuration.build.flags.upload
        encase, type = Encase(evaluator), selection.type(evaluator)
        ways = _ways(memory, type)
        is_written = ways.is_written and upload != "memory"
        hosts = []
        if is_written:
            written, declaration = encase.uploaded(type)
            layout = compute_layout(written, WGSL)
            hosts.append(HostType("rust", layout, declaration, abi=ENCASE_ABI, is_serialized=True))
        elif upload != "memory":
            encase.require_no_other_writer(type)
        if not is_written or (upload is None and ways.is_copied):
            stored, abi = memory.stored(type), evaluator.target.triple
            layout, enums = compute_layout(stored.type, C), frozenset(memory.enums)
            hosts.append(HostType("rust", layout, stored.declaration, enums, abi=abi))
        if len(hosts) == 2:
            first, second = (host.layout for host in hosts)
            if first.size == second.size and _is_gapless(first) and _is_gapless(second):
                del hosts[0]
            else:
                flagged = zip(hosts, _UPLOAD_FLAGS, strict=True)
                hosts = [host.in_configuration(flag, is_open=True) for host, flag in flagged]
        crates = tuple(sorted(evaluator.stand_ins - {"std"}))
        notes = tuple(_stand_in_notes(crates))
        return [host._replace(diagnostics=notes, stand_ins=crates) for host in hosts]


def _summary(item: Item, module: Scope) -> StructSummary:
    file = Span(item.file.source.path)
    fields = field_nodes(item.node.child_by_field_name("body"))
    members = tuple((name, item.file.span(place) or file) for name, place, _ in fields)
    return StructSummary(name_in_file(item, module), item.span or file, members)


def _ways(memory: Memory, type: RustType) -> _Ways:
    while isinstance(type, ArrayOf):
        type = type.element
    if isinstance(type, Unknown):
        raise type.error
    if not isinstance(type, Named):
        return _Ways(True, False, True)
    encase, repr = Encase(memory.evaluator), memory.repr(type)
    is_written = encase.writes(type)
    is_copied = not is_written or (repr.defines_layout and encase.is_plain_data(type))
    return _Ways(repr.defines_layout, is_written, is_copied, repr.is_transparent)


@contextlib.contextmanager
def _located(path: str) -> Iterator[None]:
    place = Span(shown_path(path))
    try:
        yield
    except Excluded as excluded:
        raise excluded.error.at(place) from None
    except RecursionError:
        raise limits.NESTING.error(place) from None
    except Error as error:
        raise error.at(place) from None


def _is_gapless(layout: Layout) -> bool:
    """Whether a layout has no padding. Two such layouts of the same fields have the same bytes."""
    return layout.data_size == layout.size


def _stand_in_notes(crates: tuple[str, ...]) -> Iterator[Diagnostic]:
    if crates:
        message = f"the types of {listed(crates)} are taken from a built-in table"
        yield Diagnostic("note", codes.STAND_IN, message)
