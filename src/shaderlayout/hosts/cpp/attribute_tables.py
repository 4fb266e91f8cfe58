"""The Direct3D and Vulkan attribute tables that bear on one C or C++ type.

A table is split by buffer. A part belongs to the type that its `offsetof`s name, or else to the one
whose size is its stride, or else to the struct in whose body it stands.
"""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from shaderlayout.diagnostics import Error, Source
from shaderlayout.hosts.cpp.flags import Flags
from shaderlayout.hosts.cpp.project import HEADER_SUFFIXES, Project
from shaderlayout.hosts.cpp.table_syntax import MENTIONS_TABLE, Description, Listing, Scanner
from shaderlayout.hosts.cpp.table_values import (
    APPEND_ALIGNED,
    Values,
    measured_types,
    steps_per_instance,
    unreadable,
)
from shaderlayout.hosts.cpp.token_trees import Tokens, flattened, spelling, split, tokenize
from shaderlayout.hosts.host_type import HostType
from shaderlayout.shader.attribute_tables import AttributeTable, InputKey, NamedFiles, TableEntry
from shaderlayout.shader.languages import Api
from shaderlayout.shader.members import MemberInfo
from shaderlayout.system import disk
from shaderlayout.system.recording import note, shared
from shaderlayout.types.layouts import Member
from shaderlayout.types.numbers import round_up

_SIZES = {
    **{f"{sign}int{8 * size}_t": size for sign in ("", "u") for size in (1, 2, 4, 8)},
    **dict.fromkeys(("float", "int", "unsigned", "unsigned int", "FLOAT", "UINT", "INT"), 4),
    "double": 8,
    "short": 2,
    "unsigned short": 2,
    "char": 1,
    "unsigned char": 1,
}
_DYNAMIC_STRIDE = re.compile("VERTEX_INPUT_BINDING_STRIDE|eVertexInputBindingStride")


class TableReader:
    """`names` are the type's spellings, the fullest first. `size_of` measures another type.

    With no `host`, no name means the type, so only the tables that belong to none are found.
    """

    def __init__(
        self,
        project: Project,
        path: str,
        host: HostType | None,
        names: Sequence[str],
        size_of: Callable[[str, str], int],
    ) -> None:
        self._project, self._path, self._host = project, path, host
        self._names, self._other_size = names, size_of

    def tables(self) -> list[AttributeTable]:
        """The type's own tables, and those in its folder that belong to no type.

        Where several sources that share its header have tables, each is only for the shaders that
        its source names. If the type has a table beside it, they may as well use that one.
        """
        includers = list(self._project.possible_includers(self._path))
        with shared(None):
            for path in includers:
                note(disk.content, path)
        stem = os.path.splitext(self._path)[0]
        beside = [each for each in (self._path, *includers) if os.path.splitext(each)[0] == stem]
        tables = [table for path in beside for table in self._tables_in(path)]
        name = self._names[0].rpartition("::")[2]
        mentioning = (
            each for each in includers if each not in beside and self._project.text(each).has(name)
        )
        elsewhere: dict[str, list[AttributeTable]] = {}
        has_own_beside = any(each.is_own or each.problem for each in tables)
        for path in mentioning:
            is_in_folder = os.path.dirname(path) == os.path.dirname(self._path)
            found = self._tables_in(path) if is_in_folder or self._may_measure_type(path) else []
            if is_in_folder:
                tables += (each for each in found if not each.is_own)
            if own := [each for each in found if each.is_own]:
                elsewhere[path] = own
        for path, own in elsewhere.items():
            shaders = None
            if has_own_beside:
                shaders = NamedFiles()
            elif len(elsewhere) > 1 and (source := self._project.sources.source(path)):
                shaders = NamedFiles.of(source.text)
            tables += (each._replace(only_for=shaders) for each in own)
        return tables

    def _may_measure_type(self, path: str) -> bool:
        """Whether a file may take the type's size or offsets. This is quicker than reading it."""
        source = self._project.sources.source(path)
        text = source.text if source else ""
        names = set(re.findall(r"\b(?:sizeof|offsetof)\s*\(\s*(?:struct\s+)?([\w:]+)", text))
        names -= set(re.findall(r"\b(?:struct|class)\s+(\w+)\s*[:{]", text))
        return any(map(self._is_spelling, names))

    def _is_spelling(self, name: str) -> bool:
        return any(f"::{each}".endswith(f"::{name.lstrip(':')}") for each in self._names)

    def _tables_in(self, path: str) -> list[AttributeTable]:
        source = self._project.sources.source(path)
        return list(_FileTables(self, self._project, path, source).tables()) if source else []

    def is_named(self, name: str, listing: Listing) -> bool:
        """Whether a name, where a listing stands, means the type."""
        if self._host is None or not self._is_spelling(name):
            return False
        source, own = listing.span.source, self._host.declaration.span
        pattern = (
            rf"\b(?:struct|class)\s+(?:alignas\(\w+\)\s+)?({re.escape(name)})\s*(?://.*\s*)?[:{{]"
        )
        starts = [each.start(1) for each in re.finditer(pattern, source.text)]
        is_own_file = own is not None and own.path == source.path
        if not starts or (is_own_file and len(starts) == 1):
            return True
        nearest = max((each for each in starts if each < listing.span.start), default=starts[0])
        return is_own_file and own is not None and source.line_at(nearest) == own.line

    def size_of(self, name: str, listing: Listing, path: str) -> int:
        owner, _, member = name.rpartition("::")
        if member in _SIZES:
            return _SIZES[member]
        if host := self._host:
            if self.is_named(name, listing):
                return host.layout.size
            root = MemberInfo(Member("", host.layout, 0), host.declaration, host.language)
            for each in root.distinct_members[1:]:
                if each.parent is root and each.name == member and self.is_named(owner, listing):
                    return each.member.layout.size
                if each.declaration.type_name == name:
                    return each.element.size
        return self._other_size(path, name)

    def offset_of(self, name: str, member: str, listing: Listing) -> int:
        if self._host is None or not self.is_named(name, listing):
            raise unreadable(f"it also has offsets in `{name}`")
        return self._host.layout.locate(member).offset


class _FileTables:
    def __init__(self, reader: TableReader, project: Project, path: str, source: Source) -> None:
        self._reader, self._project, self._path, self._source = reader, project, path, source

    @cached_property
    def _sources(self) -> list[Source]:
        """The headers that the file may include, and then the file."""
        headers = [
            each
            for each in self._project.reachable([self._path], Flags())[1:]
            if each.lower().endswith(HEADER_SUFFIXES) and not self._project.is_vendored(each)
        ]
        with shared(None):
            for path in (*headers, self._path):
                note(disk.content, path)
        return [*filter(None, map(self._project.sources.source, headers)), self._source]

    def tables(self) -> Iterator[AttributeTable]:
        if not re.search(r"_FORMAT_|Format::e", self._source.text) and not MENTIONS_TABLE.search(
            self._source.text
        ):
            return
        self._scanner = Scanner()
        for source in self._sources:
            if source is self._source or MENTIONS_TABLE.search(source.text):
                self._scanner.scan(tokens := tokenize(source))
        listings = [each for each in self._scanner.listings if not each.is_copied]
        self._buffers = [each for each in listings if "stride" in each.kind.fields]
        attributes = _with_singles_joined(
            [
                each
                for each in listings
                if each.span.source is self._source
                and each not in self._buffers
                and (each.items or each.problem)
            ]
        )
        # Direct3D's stride is given far from the table, so only a file's only one is surely its.
        strides = list(_assigned(tokens, "StrideInBytes"))
        self._only_stride = strides[0] if len(strides) == len(attributes) == 1 else None
        self._zero_stride = next((it[0].span for it in strides if spelling(it) == "0"), None)
        self._bind_calls = list(_calls(tokens, "IASetVertexBuffers"))
        for listing in attributes:
            yield from self._parts(listing)

    def _values(self, listing: Listing) -> Values:
        return Values(
            self._sources,
            lambda name: self._reader.size_of(name, listing, self._path),
            lambda name, member: self._reader.offset_of(name, member, listing),
        )

    def _fields(self, item: Description) -> dict[str, Tokens]:
        """A description's fields, with a helper function's arguments in place of its parameters."""
        if not item.call:
            return item.fields
        helper = self._scanner.helpers.get(item.call[-2].text) if len(item.call) > 1 else None
        arguments = split(item.call[-1].inside)
        if helper is None or len(arguments) != len(helper.parameters):
            raise unreadable(f"`{spelling(item.call)[:80]}` is not a literal")
        given = dict(zip(helper.parameters, arguments, strict=True))
        fields = {name: given.get(spelling(value), value) for name, value in helper.fields.items()}
        return fields | item.fields

    def _parts(self, listing: Listing) -> Iterator[AttributeTable]:
        """A table for each of a listing's buffers, unless that is for another type."""
        is_vulkan, values = listing.kind.api == "vulkan", self._values(listing)
        api: Api = "vulkan" if is_vulkan else "direct3d"
        blank = AttributeTable(
            api, listing.name, listing.span, is_whole=True, zero_stride=self._zero_stride
        )
        by_buffer: dict[int, list[tuple[InputKey, Description]]] = defaultdict(list)
        try:
            if listing.problem:
                raise unreadable(listing.problem)
            for _, item in sorted(listing.items.items()):
                item = replace(item, fields=self._fields(item))
                buffer = _integer(values, item, "binding" if is_vulkan else "InputSlot")
                by_buffer[buffer].append((_key(values, item, is_vulkan), item))
        except Error as error:
            is_own = self._belongs(listing, list(listing.items.values()), ())
            if is_own is not False:
                yield blank._replace(is_own=bool(is_own), problem=error.diagnostic.message)
            return
        parts = []
        for slot, items in by_buffer.items():
            binding = self._binding(listing, slot) if is_vulkan else {}
            stride = binding.get("stride") if is_vulkan or len(by_buffer) > 1 else self._only_stride
            is_own = self._belongs(listing, [item for _, item in items], stride or ())
            entries, problem = _entries(values, items, binding, is_vulkan)
            has_buffer = self._is_described if is_vulkan else self._is_bound
            table = blank._replace(
                is_own=bool(is_own),
                entries=entries,
                problem=problem,
                slot=slot,
                has_buffer=has_buffer(listing, slot),
            )
            with suppress(Error):
                if stride or "inputRate" in binding:  # A stride that is left out is 0.
                    size = values.integer(stride) if stride else 0
                    if size or not _DYNAMIC_STRIDE.search(self._source.text):
                        place = (stride or binding["inputRate"])[0].span
                        table = table._replace(stride=size, stride_span=place)
            parts.append((table, is_own is False))
        for table, is_another_types in parts:
            if not is_another_types:
                siblings = tuple(each for each, _ in parts if each is not table)
                yield table._replace(
                    entries=() if table.problem else table.entries,
                    siblings=siblings,
                    other_keys=frozenset(key for it in siblings for key, _ in by_buffer[it.slot]),
                )

    def _belongs(
        self, listing: Listing, items: Sequence[Description], stride: Tokens
    ) -> bool | None:
        """Whether some attributes are the type's. It is `None` if the source names no type."""
        written = [each for item in items for each in (item.call, *item.fields.values())]
        names = [name for each in written for name in measured_types(each, "offsetof")]
        if not names and all(each.text not in "+*" for each in stride):
            names = list(measured_types(stride, "sizeof"))
        if names:
            return any(self._reader.is_named(name, listing) for name in names)
        structs = [each.struct for each in listing.blocks if each.struct]
        return True if structs and self._reader.is_named(structs[-1], listing) else None

    def _binding(self, listing: Listing, slot: int) -> dict[str, Tokens]:
        """The fields of the nearest description of a buffer, unless another is as likely meant."""
        found = []
        for buffer in self._buffers:
            is_read = buffer.span.source is self._source and not buffer.problem
            for item in buffer.items.values() if is_read else ():
                with suppress(Error):
                    fields = self._fields(item)
                    if self._slot_of(buffer, item) == slot and fields.keys() - {"binding"}:
                        distance = abs(buffer.span.start - listing.span.start)
                        is_before = buffer.span.start < listing.span.start
                        found.append(
                            ((_shared_depth(buffer, listing), is_before, -distance), fields)
                        )
        if not found:
            return {}
        (depth, _, _), fields = max(found, key=lambda each: each[0])
        rivals = {spelling(each.get("stride", ())) for rank, each in found if rank[0] == depth}
        return fields if len(rivals) == 1 or depth == len(listing.blocks) > 0 else {}

    def _slot_of(self, buffer: Listing, item: Description) -> int:
        return _integer(self._values(buffer), replace(item, fields=self._fields(item)), "binding")

    def _is_described(self, listing: Listing, slot: int) -> bool | None:
        """Whether the descriptions of buffers nearest to Vulkan's attributes have a binding."""
        own = [
            each
            for each in self._buffers
            if each.span.source is self._source and (each.items or each.problem or each.is_opaque)
        ]
        depth = max((_shared_depth(each, listing) for each in own), default=0)
        nearest = [each for each in own if _shared_depth(each, listing) == depth]
        if not nearest or any(each.problem or each.is_opaque for each in nearest):
            return None
        headers = [each for each in self._buffers if each.span.source is not self._source]
        try:
            if any(self._slot_of(it, item) == slot for it in nearest for item in it.items.values()):
                return True
            if any(self._slot_of(it, item) == slot for it in headers for item in it.items.values()):
                return None
        except Error:
            return None
        declared = {each.name for each in headers if not each.items} - self._scanner.helpers.keys()
        return False if declared.isdisjoint(re.findall(r"\w+", self._source.text)) else None

    def _is_bound(self, listing: Listing, slot: int) -> bool | None:
        """Whether one of the file's calls of `IASetVertexBuffers`, if it has any, fills a slot."""
        try:
            ranges = [tuple(map(self._values(listing).integer, each)) for each in self._bind_calls]
        except Error:
            return None
        return any(first <= slot < first + count for first, count in ranges) if ranges else None


def _shared_depth(one: Listing, other: Listing) -> int:
    return len(set(one.blocks) & set(other.blocks))


def _with_singles_joined(listings: Sequence[Listing]) -> list[Listing]:
    """Single descriptions in one block, which nothing is seen to collect, count as one table."""
    joined: dict[object, Listing] = {}
    for each in listings:
        first = joined.setdefault(each.blocks if each.is_single else each, each)
        if first is not each:
            first.items |= {len(first.items): item for item in each.items.values()}
            first.problem = first.problem or each.problem
    return list(joined.values())


def _assigned(tokens: Tokens, name: str) -> Iterator[Tokens]:
    """The values that are assigned to fields of this name."""
    for group in (tokens, *(each.inside for each in flattened(tokens))):
        for at, token in enumerate(group[:-2]):
            if token.text == name and group[at + 1].text == "=":
                yield from split(split(group[at + 2 :], ";")[0])[:1]


def _calls(tokens: Tokens, name: str) -> Iterator[Sequence[Tokens]]:
    """The first two arguments of each call of a function."""
    for group in (tokens, *(each.inside for each in flattened(tokens))):
        for token, following in pairwise(group):
            if token.text == name and len(arguments := split(following.inside)) >= 2:
                yield arguments[:2]


def _integer(values: Values, item: Description, field: str) -> int:
    return values.integer(item.fields[field]) if field in item.fields else 0


def _key(values: Values, item: Description, is_vulkan: bool) -> InputKey:
    if is_vulkan:
        return _integer(values, item, "location")
    name = values.string(item.fields.get("SemanticName", ()))
    return f"{name.upper()}{_integer(values, item, 'SemanticIndex')}"


def _entries(
    values: Values,
    items: Sequence[tuple[InputKey, Description]],
    binding: dict[str, Tokens],
    is_vulkan: bool,
) -> tuple[tuple[TableEntry, ...], str | None]:
    """One buffer's attributes that can be read, and why the first of the others cannot.

    `binding` has the fields of Vulkan's description of the buffer.
    """
    entries, problem, end = [], None, 0
    for key, item in items:
        try:
            format = values.format(item.fields.get("format" if is_vulkan else "Format", ()))
            offset = _integer(values, item, "offset" if is_vulkan else "AlignedByteOffset")
        except Error as error:
            problem = problem or error.diagnostic.message
            continue
        if offset == APPEND_ALIGNED and not is_vulkan:
            if problem:
                continue
            offset = round_up(end, min(4, format.size))
        end = offset + format.size
        step = binding.get("inputRate") or item.fields.get("InputSlotClass", ())
        entries.append(TableEntry(key, format, offset, item.span, steps_per_instance(step)))
    return tuple(entries), problem
