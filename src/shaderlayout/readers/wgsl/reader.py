"""From WGSL source to a `Shader`."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from typing import TypeVar

from shaderlayout.diagnostics import Diagnostic, Error, InputError, Source, TextSpan, codes
from shaderlayout.diagnostics.wording import listed
from shaderlayout.readers.options import Options
from shaderlayout.readers.wgsl import naga, uniform_constraints
from shaderlayout.readers.wgsl.constants import Constants
from shaderlayout.readers.wgsl.entry_points import entry_point, is_entry_point
from shaderlayout.readers.wgsl.imports.dependencies import dependencies
from shaderlayout.readers.wgsl.imports.linker import Linker, MissingConstant, Symbol
from shaderlayout.readers.wgsl.lexicon import WGSL_LEXICON
from shaderlayout.readers.wgsl.module import (
    Definition,
    Function,
    Module,
    NamedValue,
    StructDefinition,
    Variable,
)
from shaderlayout.readers.wgsl.resolver import Program, Resolver
from shaderlayout.readers.wgsl.usage import Uses
from shaderlayout.readers.wgsl.variables import bind, is_buffer
from shaderlayout.shader.block import Block
from shaderlayout.shader.declaration import Declaration, NamedStruct
from shaderlayout.shader.entry_point import EntryPoint, Sampling, deferred_samplings
from shaderlayout.shader.member_usage import selected_names, used_members
from shaderlayout.shader.resource import Resource
from shaderlayout.shader.shader import Blocks, Shader
from shaderlayout.shader.specialization import Constant
from shaderlayout.shader.unreadable import Kind, Unreadable
from shaderlayout.syntax.includes import Headers
from shaderlayout.syntax.lexer import is_name
from shaderlayout.types.declared import Struct

_D = TypeVar("_D", bound=Definition)
_BUFFER = r"\bvar\s*<\s*(?:uniform|storage)\b"


def read(source: Source, options: Options, headers: Headers) -> Shader:
    """Read WGSL, with the declarations that it uses from the modules that it imports."""
    linker = Linker(source, options, headers)
    reader = _Reader(linker, options)
    structs, bound = reader.structs(), reader.variables()
    entries, constants = tuple(reader.entry_points(bound)), tuple(reader.overrides())
    blocks = [each for each in bound.values() if isinstance(each, Block)]
    resources = [each for each in bound.values() if isinstance(each, Resource)]
    if blocks or entries:
        structs |= reader.imported_structs()
    if entries:
        selected = reader.selected_members()
        blocks = [replace(b, used_members=used_members(b.declared, selected)) for b in blocks]
    for module in linker.modules:
        _check_assertions(module, reader.program.resolver(module).constants)
    linker.refuse_imported_defines()
    if not blocks and linker.root.guards:
        _note_inactive_buffers(source, linker.root)
    compiler = options.compiler_of("wgsl")
    warnings: list[Diagnostic] = []
    if any(field.align for each in structs.values() for field in each.type.fields):
        if compiler is None:
            warnings = naga.departures(blocks, structs)
        elif compiler == "naga":
            blocks, structs = naga.with_naga_layouts(blocks, structs)
    assumptions = tuple(map(naga.assuming_tint, warnings))
    if compiler != "tint" and uniform_constraints.FEATURE not in linker.extensions:
        warnings += uniform_constraints.violations(blocks)
    return Shader(
        path=source.path,
        language="wgsl",
        api="webgpu",
        blocks=Blocks(blocks),
        resources=tuple(resources),
        entry_points=entries,
        constants=constants,
        structs=structs,
        diagnostics=(*linker.root.diagnostics, *warnings),
        assumptions=assumptions,
        includes=linker.includes,
        unreadable=tuple(reader.unreadable),
    )


class _Reader:
    """Reads a shader's declarations: its file's own, and the imported ones that those use.

    Plain WGSL is complete, so an error in it ends the read. With imports or conditions, a
    declaration may lack something that the user's build supplies, so it alone becomes `unreadable`.
    """

    def __init__(self, linker: Linker, options: Options) -> None:
        self.program = Program(linker, options.constants)
        self.unreadable: list[Unreadable] = []
        self._is_for_naga = options.compiler == "naga"
        self._linker = linker
        self._uses = Uses(linker)
        self._is_plain = linker.root.is_plain
        self._own = self._all = _declared_in([linker.root])
        self._dependencies: Mapping[Symbol, set[str]] = {}
        if not self._is_plain:
            self._all = list(self._uses.reached_from(self._own))
            if linker.is_pasting:
                self._all = list(self._uses.reached_from(_declared_in(linker.joined)))
            self._dependencies = dependencies(self._all, self._uses)
            self.unreadable += (each for found in self._uses.missing.values() for each in found)
            self.unreadable += (
                Unreadable("import", "::".join(imported.path), error.diagnostic)
                for imported, error in linker.unjoined
            )

    def _of_kind(self, kind: type[_D], symbols: Iterable[Symbol]) -> Iterator[tuple[Resolver, _D]]:
        for symbol in symbols:
            if isinstance(definition := symbol.definition, kind):
                yield self.program.resolver(symbol.module), definition

    def _reading(
        self, kind: Kind, module: Module, definition: Definition
    ) -> AbstractContextManager[None]:
        if self._is_plain:
            return module.recovering(definition.at)
        return self._or_unreadable(kind, module, definition)

    @contextmanager
    def _or_unreadable(self, kind: Kind, module: Module, definition: Definition) -> Iterator[None]:
        try:
            with module.located(definition.at):
                yield
        except Error as error:
            if error.code.group == "limit":
                raise
            reason = error.diagnostic
            if isinstance(error, MissingConstant):
                unset = self._uses.unset_constants(Symbol(module, definition.name))
                if len(unset) > 1:
                    flags = " ".join(f"-D{name}=VALUE" for name in unset)
                    reason = replace(reason, help=f"give `{flags}`")
            self.unreadable.append(Unreadable(kind, definition.name, reason))

    def _depends_on(self, symbol: Symbol) -> tuple[str, ...]:
        return tuple(sorted(self._dependencies.get(symbol, ())))

    def structs(self, symbols: Iterable[Symbol] | None = None) -> dict[str, NamedStruct]:
        """The file's own structs, or those among `symbols`."""
        structs = {}
        for resolver, struct in self._of_kind(StructDefinition, symbols or self._own):
            with self._reading("struct", resolver.module, struct):
                resolved, span = resolver.defined(struct), resolver.module.span(struct.at)
                assert isinstance(resolved.type, Struct)
                depends_on = self._depends_on(Symbol(resolver.module, struct.name))
                declaration = Declaration(
                    resolved.name, span, resolved.members, depends_on=depends_on
                )
                locations = _locations(resolver, struct)
                structs[resolved.name] = NamedStruct(resolved.type, declaration, locations)
        return structs

    def imported_structs(self) -> dict[str, NamedStruct]:
        imported = self._all[len(self._own) :]
        return self.structs(imported) if imported else {}

    def variables(self) -> dict[Symbol, Block | Resource]:
        bound = {}
        for resolver, variable in self._of_kind(Variable, self._all):
            kind: Kind = "block" if is_buffer(variable) else "resource"
            with self._reading(kind, resolver.module, variable):
                symbol = Symbol(resolver.module, variable.name)
                found = bind(variable, resolver, self.unreadable, self._is_for_naga)
                if isinstance(found, Block) and (names := self._depends_on(symbol)):
                    found = replace(found, declaration=found.declaration._replace(depends_on=names))
                if found:
                    bound[symbol] = found
        return bound

    def entry_points(self, bound: Mapping[Symbol, Block | Resource]) -> Iterator[EntryPoint]:
        functions = list(self._of_kind(Function, self._own))
        # naga_oil's `override fn a::b` takes over calls in other modules, which is not followed.
        is_followed = not self._linker.unjoined and all(is_name(f.name) for _, f in functions)
        for resolver, function in functions:
            if is_entry_point(function):
                with self._reading("entry point", resolver.module, function):
                    symbol = Symbol(resolver.module, function.name)
                    reached = self._uses.reached_from([symbol])
                    is_known = is_followed and reached.keys().isdisjoint(self._uses.missing)
                    entry = entry_point(function, resolver, bound, reached if is_known else None)
                    found = _samplings(symbol, self._uses, bound) if is_known else None
                    yield replace(entry, samplings=found)

    def selected_members(self) -> set[str]:
        """The words that follow a `.` in the shader's functions."""
        names: set[str] = set()
        for resolver, function in self._of_kind(Function, self._all):
            names |= selected_names(resolver.module.tokens.texts, [function.body])
        return names

    def overrides(self) -> Iterator[Constant]:
        defaults = Program(self._linker, {}) if self.program.given else self.program
        owners: dict[int, str] = {}
        for resolver, definition in self._of_kind(NamedValue, self._all):
            if not definition.is_override:
                continue
            module, name, given = resolver.module, definition.name, resolver.constants
            with self._reading("constant", module, definition):
                id, value = given.override_id(definition), given.value_of(definition)
                if id is not None and owners.setdefault(id, name) != name:
                    message = f"`{name}` and `{owners[id]}` both have `@id({id})`"
                    raise module.error(codes.INVALID_ATTRIBUTE, message, definition.at)
                yield Constant(
                    name=name,
                    id=id,
                    scalar=str(value.type),
                    default=defaults.resolver(module).constants.value_of(definition).data,
                    value=value.data,
                    span=module.span(definition.at),
                )


def _samplings(
    entry: Symbol, uses: Uses, bound: Mapping[Symbol, Block | Resource]
) -> Iterable[Sampling]:
    def find() -> list[Sampling]:
        from shaderlayout.readers.wgsl.samplings import samplings

        return samplings(entry, uses, bound)

    return deferred_samplings((each for each in bound.values() if isinstance(each, Resource)), find)


def _declared_in(modules: Iterable[Module]) -> list[Symbol]:
    return [Symbol(module, name) for module in modules for name in module.definitions]


def _note_inactive_buffers(source: Source, module: Module) -> None:
    """Say why a file shows no block, if its conditions have removed them all."""
    if any(map(is_buffer, module.defined(Variable))):
        return
    if found := re.search(_BUFFER, WGSL_LEXICON.blank(source).text):
        message = "this file declares buffers only under conditions that are off"
        hint = f"set some with `-DNAME`; it tests {listed(sorted(module.tested)) or 'none by name'}"
        span = TextSpan(source, *found.span())
        module.diagnostics.add(Diagnostic("note", codes.INACTIVE_BUFFERS, message, span, help=hint))


def _check_assertions(module: Module, constants: Constants) -> None:
    """Warn of each false `const_assert`. One that cannot be evaluated is left to the compiler."""
    for positions in module.assertions:
        try:
            value = constants.evaluate(constants.parse(positions))
        except InputError:
            continue
        if value.data is False and not value.specialized:
            module.warn(codes.ASSERTION_FAILED, "this `const_assert` is false", positions.start)


def _locations(resolver: Resolver, struct: StructDefinition) -> tuple[int, ...]:
    """Each member's `@location`, if all have one that is known. A buffer needs none of them."""
    attributes = [each.attributes.get("location") for each in struct.members]
    try:
        found = tuple(resolver.constants.argument(each) for each in attributes if each)
    except Error:
        return ()
    return found if len(found) == len(attributes) else ()
