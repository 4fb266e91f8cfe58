"""HLSL source to a `Shader`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from shaderlayout.diagnostics.errors import Error
from shaderlayout.diagnostics.source import Source, TextSpan
from shaderlayout.readers.hlsl.bindables import Bindables
from shaderlayout.readers.hlsl.blocks import BlockMaker, has_layout
from shaderlayout.readers.hlsl.descriptors import Descriptors
from shaderlayout.readers.hlsl.entry_points import EntryPoints
from shaderlayout.readers.hlsl.lowering import Lowering
from shaderlayout.readers.hlsl.model import Record, Variable
from shaderlayout.readers.hlsl.parser import Parser
from shaderlayout.readers.hlsl.preprocessing import HlslPreprocessor, MatrixPragmas
from shaderlayout.readers.hlsl.registers import bind_to_registers
from shaderlayout.readers.hlsl.target import PROFILES, target_of
from shaderlayout.readers.hlsl.usage import names_reached
from shaderlayout.readers.options import Options
from shaderlayout.shader.declaration import NamedStruct
from shaderlayout.shader.shader import Blocks, Shader
from shaderlayout.shader.specialization import Constant, given_value
from shaderlayout.syntax.files import Headers
from shaderlayout.types.declared import Scalar


def read(source: Source, options: Options, headers: Headers) -> Shader:
    target = target_of(options)
    preprocessor = HlslPreprocessor(target, options, headers)
    tokens = preprocessor.run(source)
    parser = Parser(tokens, target, MatrixPragmas(preprocessor.pragmas, preprocessor.warnings))
    try:
        parser.parse_file()
        shader = _shader(parser, options, source.path)
    except Error as error:
        raise _with_spelling_hint(error, parser) from None
    return replace(
        shader,
        includes=tuple(preprocessor.includes),
        diagnostics=(*preprocessor.warnings, *parser.lowering.report.warnings),
    )


def _shader(parser: Parser, options: Options, path: str) -> Shader:
    lowering, target = parser.lowering, parser.target
    bindables = Bindables(lowering, options.has("-fspv-flatten-resource-arrays"))
    for item in parser.globals:
        bindables.add(item)
    entries = dict(EntryPoints(parser, options, path).read())

    def names_used() -> set[str] | None:
        if len(entries) != 1 or target.profile == "lib":
            return None
        ((function, entry),) = entries.items()
        return names_reached(function, parser) if entry.stage in PROFILES.values() else None

    bound = bindables.found
    if target.spirv:
        bound = Descriptors(parser, options).bind(bound)
    else:
        bind_to_registers(bound, names_used, target, options, lowering.report)
    maker = BlockMaker(lowering)
    blocks = [maker.block(each) for each in bound if has_layout(each)]
    return Shader(
        path=path,
        language="hlsl",
        api="vulkan" if target.spirv else "direct3d",
        blocks=Blocks([*blocks, *maker.pointed_to()]),
        resources=tuple(maker.resource(each) for each in bound if not has_layout(each)),
        entry_points=tuple(entries.values()),
        constants=tuple(_constant(each, parser, options) for each in bindables.constants),
        structs={each.type.name: each for each in _structs(parser.records, lowering)},
    )


def _structs(records: list[Record], lowering: Lowering) -> Iterator[NamedStruct]:
    """Those that a block needs have been lowered by now, so a fault here moves no byte."""
    for record in records:
        if not record.name or not record.has_data:
            continue
        try:
            yield NamedStruct(lowering.struct(record), lowering.declaration(record, record.at))
        except Error as error:
            if not record.arguments:
                message = f"the struct `{record.name}` is left out"
                lowering.report.warn(error.code, message, record.at, note=error.diagnostic.message)


def _constant(variable: Variable, parser: Parser, options: Options) -> Constant:
    report = parser.lowering.report
    scalar = parser.lowering.declared(variable.type)
    if not isinstance(scalar, Scalar) or variable not in parser.initializers:
        message = f"the specialization constant `{variable.name}` must be a scalar with a default"
        raise report.error("invalid-type", message, variable.at)
    id = parser.integer(variable.attributes["vk::constant_id"])
    default = parser.constant_value(parser.initializers[variable]).data
    given = given_value(options.constants, variable.name, id, scalar)
    return Constant(
        name=variable.name,
        id=id,
        scalar=scalar.name,
        default=default,
        value=default if given is None else given,
        span=report.span(variable.at),
    )


def _with_spelling_hint(error: Error, parser: Parser) -> Error:
    found = error.diagnostic
    if found.code == "unknown-type" and not found.help and isinstance(found.span, TextSpan):
        error.diagnostic = replace(found, help=parser.spelling_hint(found.span.text))
    return error
