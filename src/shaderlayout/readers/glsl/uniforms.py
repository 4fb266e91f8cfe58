"""Uniforms outside blocks, and the other facts that OpenGL's linker compares between stages."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from shaderlayout.diagnostics import Error, codes
from shaderlayout.readers.glsl.declarations import BlockDef, StructDef, Variable
from shaderlayout.readers.glsl.resolver import Resolver
from shaderlayout.readers.glsl.type_names import builtin_type
from shaderlayout.shader.glsl_unit import GlslUnit, LooseUniform, MemberQualifiers
from shaderlayout.syntax.values import numbers, scalar_of
from shaderlayout.types.declared import Array, Opaque, Type
from shaderlayout.types.numbers import Number

_PRECISIONS = frozenset(("highp", "mediump", "lowp"))
_MEMORY_QUALIFIERS = frozenset(("coherent", "volatile", "restrict", "readonly", "writeonly"))
_LOW_BY_DEFAULT = ("sampler2D", "samplerCube", "samplerExternalOES")


def read_glsl_unit(resolver: Resolver) -> GlslUnit:
    """What OpenGL's linker compares. For Vulkan, no uniform is listed if all are opaque types."""
    unit, dialect = resolver.unit, resolver.unit.dialect
    version = dialect.version if dialect.version_stated else None
    output_modes = frozenset(
        mode
        for item in unit.defaults
        if item.qualifiers.storage == "out"
        for mode in item.qualifiers.layout
    )
    facts = GlslUnit(
        version=version,
        es=dialect.es,
        output_modes=output_modes,
        passes_through="GL_NV_geometry_shader_passthrough" in dialect.extensions,
    )
    if dialect.compiler == "vulkan" and not unit.loose_uniforms:
        return facts
    return facts._replace(
        uniforms=tuple(_UniformReader(resolver).read()),
        block_qualifiers={
            block.name: _memory_qualifiers(block)
            for block in unit.globals
            if isinstance(block, BlockDef) and block.qualifiers.storage == "buffer"
        },
    )


def _memory_qualifiers(block: BlockDef) -> MemberQualifiers:
    return {
        member.name: _MEMORY_QUALIFIERS & (block.qualifiers.words | member.qualifiers.words)
        for member in block.members
    }


class _UniformReader:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._unit = resolver.unit
        self._of_structs: dict[StructDef, MemberQualifiers] = {}

    def read(self) -> Iterator[LooseUniform]:
        number = self._resolver.number
        for variable in self._unit.uniforms:
            qualifiers, code = variable.qualifiers, variable.initializer
            try:
                type = self._type(variable)
                location, offset = number(qualifiers, "location"), number(qualifiers, "offset")
            except Error as error:
                # No layout depends on it, so the shader is still read.
                message = f"the uniform `{variable.name}` is left out: {error.diagnostic.message}"
                self._unit.warn(codes.NOT_CONSTANT, message, variable.at)
                continue
            texts = self._unit.tokens.texts
            yield LooseUniform(
                name=variable.name,
                type=type,
                location=location,
                offset=offset,
                initializer=" ".join(texts[code.start : code.stop]) if code else None,
                value=self._value(variable),
                qualifiers=self._qualifiers(variable, variable.name),
                span=self._unit.span(variable.at),
            )

    def _type(self, variable: Variable) -> Type:
        type = self._resolver.type_of(variable)
        if isinstance(type, Array) and type.length is None:
            return Array(type.element, self._resolver.implicit_length(variable.name, None))
        return type

    def _value(self, variable: Variable) -> tuple[Number, ...] | None:
        if variable.initializer:
            with suppress(Error):
                return tuple(numbers(self._resolver.value_of(variable).data))
        return None

    def _qualifiers(self, variable: Variable, name: str) -> MemberQualifiers:
        """The qualifiers of a variable or, as `Struct.member`, of the members inside it."""
        struct = variable.type.definition or self._unit.structs.get(variable.type.name)
        if struct is None:
            memory = _MEMORY_QUALIFIERS & variable.qualifiers.words
            precision = self._precision(variable) if self._unit.dialect.es else None
            return {name: memory | {precision} if precision else memory}
        if self._unit.dialect.es and struct not in self._of_structs:
            found: dict[str, frozenset[str]] = {}
            for member in struct.members:
                found |= self._qualifiers(member, f"{struct.name}.{member.name}")
            self._of_structs[struct] = found
        return self._of_structs.get(struct, {})

    def _precision(self, variable: Variable) -> str | None:
        """The stated precision, or else the default for the type where the variable is declared."""
        if stated := _PRECISIONS & variable.qualifiers.words:
            return min(stated)
        type = builtin_type(variable.type.name)
        if type is None:
            return None
        base = type.name if isinstance(type, Opaque) else scalar_of(type).kind
        base = "int" if base == "uint" else base
        texts = self._unit.tokens.texts
        for at in reversed(self._precision_statements):
            if at + 2 < variable.at and texts[at + 2] == base:
                return texts[at + 1]
        if base in _LOW_BY_DEFAULT:
            return "lowp"
        if self._unit.stage == "fragment":
            return {"int": "mediump", "atomic_uint": "highp"}.get(base)
        return "highp" if base in ("int", "float", "atomic_uint") else None

    @cached_property
    def _precision_statements(self) -> list[int]:
        """The position of each `precision` statement outside the functions."""
        found = [at for at, text in enumerate(self._unit.tokens.texts) if text == "precision"]
        local = set(self._unit.mentions("precision"))
        return [at for at in found if at not in local]
