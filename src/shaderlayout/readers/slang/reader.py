"""Slang source to a `Shader`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from shaderlayout.diagnostics import Diagnostic, Diagnostics, Error, Source, Span, codes
from shaderlayout.readers.hlsl.assumptions import Report
from shaderlayout.readers.hlsl.bindables import GLOBALS, Bindable
from shaderlayout.readers.hlsl.blocks import BlockMaker
from shaderlayout.readers.hlsl.builtin_types import RESOURCES
from shaderlayout.readers.hlsl.model import Function, Object, Record
from shaderlayout.readers.hlsl.usage import KeptCode, names_reached
from shaderlayout.readers.options import Options
from shaderlayout.readers.slang.accesses import accessed_buffers
from shaderlayout.readers.slang.bindings import Bindings
from shaderlayout.readers.slang.blocks import BlockLayouts
from shaderlayout.readers.slang.entry_points import SlangEntryPoints, is_uniform
from shaderlayout.readers.slang.modules import Program
from shaderlayout.readers.slang.parameters import Parameters
from shaderlayout.readers.slang.resolver import Resolver
from shaderlayout.readers.slang.target import target_of
from shaderlayout.shader.assumptions import Assumption, Choice
from shaderlayout.shader.block import Block, ReachedBy
from shaderlayout.shader.declaration import NamedStruct
from shaderlayout.shader.dependencies import block_with_macros
from shaderlayout.shader.entry_point import EntryPoint
from shaderlayout.shader.member_usage import used_members
from shaderlayout.shader.resource import Resource
from shaderlayout.shader.shader import Blocks, Shader
from shaderlayout.shader.specialization import Constant, given_value
from shaderlayout.shader.unreadable import Kind, Unreadable
from shaderlayout.syntax.includes import Headers
from shaderlayout.syntax.macro_trace import Dependencies
from shaderlayout.types.declared import Scalar

_DIRECT3D = Choice("-target dxil", flags=("-target", "dxil"))


def read(source: Source, options: Options, headers: Headers) -> Shader:
    return _Reader(source, options, headers).shader()


class _Reader:
    def __init__(self, source: Source, options: Options, headers: Headers) -> None:
        self._path = source.path
        self._options = options
        self._target = target_of(options)
        self._program = Program(source, options, headers)
        self._report = Report(self._program.tokens, Diagnostics(), options)
        self._resolver = Resolver(self._program, self._target, self._report)
        self._parameters = Parameters(self._target)
        self._unreadable: dict[tuple[Kind, str], Unreadable] = {}

    @contextmanager
    def _reading(self, kind: Kind, name: str, at: int) -> Iterator[None]:
        """A context in which an error makes only this declaration unreadable."""
        try:
            with self._report.located(at):
                yield
        except Error as error:
            if error.code.group == "limit":
                raise
            self._unreadable.setdefault((kind, name), Unreadable(kind, name, error.diagnostic))

    def shader(self) -> Shader:
        parameters = self._parameters
        failures = [error for module in self._program.modules for error in module.failures]
        if failures:  # The missing module may have globals of its own.
            self._unreadable["block", GLOBALS] = Unreadable(
                "block", GLOBALS, failures[0].diagnostic
            )
        for variable in self._resolver.globals():
            parameters.add_global(variable)
        entries = self._entry_points()
        Bindings(self._resolver, self._options).bind(parameters.groups, is_whole=not failures)
        blocks = self._blocks(has_code=bool(entries))
        resources = self._resources()
        assumptions = tuple(self._assumed_target())
        return Shader(
            path=self._path,
            language="slang",
            api=self._target.api,
            blocks=Blocks(blocks.values()),
            resources=tuple(resources.values()),
            entry_points=tuple(self._with_uses(*each, blocks, resources) for each in entries),
            constants=tuple(self._constants()),
            structs={each.type.name: each for each in self._structs()},
            includes=tuple(self._program.includes),
            assumptions=assumptions,
            diagnostics=(
                *(each.warning for each in assumptions),
                *self._program.diagnostics,
                *self._report.diagnostics,
            ),
            unreadable=tuple(self._unreadable.values()),
        )

    def _assumed_target(self) -> Iterator[Assumption]:
        """SPIR-V, if no flag names a target. A shader with pointers can have no other."""
        if self._target.is_assumed and not self._resolver.lowering.pointed_to:
            found = Diagnostic(
                "note",  # Every Slang file has it, so as a warning it would drown the others.
                codes.ASSUMED_TARGET,
                "no target is given, so this is read for SPIR-V",
                Span(self._path, 1, 1),
                help="give `-target spirv` for Vulkan, or `-target dxil` for Direct3D",
            )
            yield Assumption(found, (_DIRECT3D,))

    def _entry_points(self) -> list[tuple[Function, EntryPoint]]:
        reader = SlangEntryPoints(self._resolver, self._target, self._options, self._path)
        found = []
        for candidate in reader.candidates():
            function, stage = candidate.function, candidate.stage
            with self._reading("entry point", function.result.name, function.result.at):
                parameters = self._resolver.parameters_of(function)
                if uniforms := [each for each in parameters if is_uniform(each)]:
                    self._parameters.add_entry_point(function.result, stage, uniforms)
                found.append((function, reader.entry_point(candidate)))
        return found

    def _blocks(self, *, has_code: bool) -> dict[Bindable, Block]:
        layouts, found = BlockLayouts(self._resolver, self._target), dict[Bindable, Block]()
        accessed = list(accessed_buffers(self._resolver))
        for buffers in (filter(_is_buffer, self._parameters.found), accessed, layouts.pointed_to()):
            for buffer in buffers:
                if ("block", buffer.name) not in self._unreadable:
                    with self._reading("block", buffer.name, buffer.variable.at):
                        found[buffer] = layouts.block(buffer)
        for buffer in filter(found.__contains__, accessed):
            way: ReachedBy = "raw_buffer" if buffer.role else "descriptor_heap"
            found[buffer] = replace(found[buffer], reached_by=way, register=None)
        tokens = self._program.tokens
        if tokens.trace:
            macros = Dependencies(tokens.texts, tokens.trace, self._resolver.looked_up)
            for buffer, block in found.items():
                at = _positions(buffer)
                found[buffer] = block_with_macros(block, macros, at, has_default_packing=False)
        if not has_code:
            return found
        texts, code = self._resolver.texts, self._resolver.code
        words = set[str]().union(
            *(texts[p.start : p.stop] for parts in code.values() for p in parts)
        )
        return {
            buffer: replace(block, used_members=used_members(block.declared, words))
            for buffer, block in found.items()
        }

    def _resources(self) -> dict[Bindable, Resource]:
        maker = BlockMaker(self._resolver.lowering, self._resolver.constants.string)
        found = {}
        for each in self._parameters.found:
            if not _is_buffer(each):
                with self._reading("resource", each.name, each.variable.at):
                    resource = maker.resource(each)
                    if "Shadow" in each.type.name.partition("<")[0]:
                        resource = replace(resource, comparison=True)
                    found[each] = resource
        return found

    def _with_uses(
        self,
        function: Function,
        entry: EntryPoint,
        blocks: Mapping[Bindable, Block],
        resources: Mapping[Bindable, Resource],
    ) -> EntryPoint:
        """An entry point with the buffers and resources that its code names."""
        names = {each: _names(each) for each in (*blocks, *resources)}
        wanted = {name for each in names.values() for name in each}
        reached = names_reached(function, wanted, self._resolver)

        def used(bindables: Iterable[Bindable]) -> frozenset[int]:
            return frozenset(
                index
                for index, each in enumerate(bindables)
                if each.role == "buffer_reference"
                or (each in blocks and blocks[each].reached_by)
                or each.variable.at == function.result.at
                or not reached.isdisjoint(names[each])
            )

        return replace(
            entry,
            used_blocks=used(blocks),
            used_resources=used(resources),
            samplings=KeptCode(self._resolver).samplings(entry.name, list(resources.values())),
        )

    def _structs(self) -> Iterator[NamedStruct]:
        lowering = self._resolver.lowering
        for record in self._resolver.records:
            if record.name and record.has_data:
                with self._reading("struct", record.name, record.at):
                    yield NamedStruct(
                        lowering.struct(record), lowering.declaration(record, record.at)
                    )

    def _constants(self) -> Iterator[Constant]:
        """The specialization constants. One that states no id takes the lowest that is free."""
        constants, variables = self._resolver.constants, self._parameters.constants
        ids = {
            each: constants.integer(attribute)
            for each in variables
            if (attribute := each.attributes.get("vk::constant_id"))
        }
        stated = set(ids.values())
        free = (id for id in range(len(variables)) if id not in stated)
        for variable in variables:
            id = ids[variable] if variable in ids else next(free)
            scalar = self._resolver.lowering.declared(variable.type)
            if not isinstance(scalar, Scalar):
                message = f"the specialization constant `{variable.name}` must be a scalar"
                raise self._report.error(codes.INVALID_TYPE, message, variable.at)
            default = self._resolver.default_of(variable)
            given = given_value(self._options.constants, variable.name, id, scalar)
            yield Constant(
                name=variable.name,
                id=id,
                scalar=scalar.name,
                default=default,
                value=default if given is None else given,
                span=self._report.span(variable.at),
            )


def _is_buffer(bindable: Bindable) -> bool:
    """Whether a bindable becomes a block, and not a resource."""
    known = RESOURCES.get(bindable.keyword)
    return bindable.keyword != "counter" and (known is None or known.kind is None)


def _positions(buffer: Bindable) -> list[int]:
    """Where the names that declare a buffer's contents are."""
    match buffer.type:
        case Record(is_buffer=True) as record:
            return [member.at for member in record.members]
        case Record() as record:
            return [record.at]
    return [buffer.variable.at]


def _names(bindable: Bindable) -> list[str]:
    """The names by which code reaches a global. Those of a cbuffer's members are global too."""
    match bindable.variable.type:
        case Object(_, _, (Record(is_buffer=True) as record,)):
            return [member.name for member in record.members]
        case Record(is_buffer=True) as record if bindable.name == GLOBALS:
            return [member.name for member in record.members]
    return [bindable.variable.name]
