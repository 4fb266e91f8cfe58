"""HLSL source to a `Shader`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from shaderlayout.diagnostics import Error, Source, TextSpan, codes
from shaderlayout.readers.hlsl.accessed_blocks import AccessedBlocks
from shaderlayout.readers.hlsl.assumptions import (
    Report,
    assumed_macros,
    assumed_target,
    profiles_of,
    refuted_profile,
)
from shaderlayout.readers.hlsl.bindables import GLOBALS, Bindable, Bindables
from shaderlayout.readers.hlsl.blocks import BlockMaker, has_layout
from shaderlayout.readers.hlsl.descriptors import Descriptors
from shaderlayout.readers.hlsl.dxc import Dxc
from shaderlayout.readers.hlsl.entry_points import EntryPoints
from shaderlayout.readers.hlsl.lowering import Lowering
from shaderlayout.readers.hlsl.model import Buffer, Function, Record, Variable
from shaderlayout.readers.hlsl.parser import Parser
from shaderlayout.readers.hlsl.preprocessing import STAGE_MACRO, HlslPreprocessor, MatrixPragmas
from shaderlayout.readers.hlsl.registers import bind_to_registers
from shaderlayout.readers.hlsl.target import PROFILES, Target, target_of
from shaderlayout.readers.hlsl.typed_accesses import AccessFinder, has_typed_accesses
from shaderlayout.readers.hlsl.usage import (
    KeptCode,
    names_kept_by_statics,
    names_reached,
    stage_functions,
)
from shaderlayout.readers.options import Options
from shaderlayout.shader.block import Block
from shaderlayout.shader.declaration import NamedStruct
from shaderlayout.shader.dependencies import block_with_macros, struct_with_macros
from shaderlayout.shader.entry_point import DESCRIPTOR_HEAPS, EntryPoint
from shaderlayout.shader.member_usage import used_members
from shaderlayout.shader.shader import Blocks, Shader
from shaderlayout.shader.specialization import Constant, given_value
from shaderlayout.shader.unreadable import Unreadable
from shaderlayout.syntax.includes import Headers
from shaderlayout.syntax.macro_trace import Dependencies
from shaderlayout.types.declared import Major, Scalar

_LEGACY_MATRIX_ORDER = "-fspv-use-legacy-buffer-matrix-order"


def read(source: Source, options: Options, headers: Headers) -> Shader:
    """Read HLSL. A shader that tests its stage is read again for the stage of its entry point."""
    target = target_of(options)
    preprocessor = HlslPreprocessor(target, options, headers, "ps")
    shader = read_preprocessed(source, preprocessor, target, options)
    profiles = profiles_of(shader)
    if preprocessor.first_use(STAGE_MACRO) and profiles and "ps" not in profiles:
        preprocessor = HlslPreprocessor(target, options, headers, profiles[0])
        shader = read_preprocessed(source, preprocessor, target, options)
    return shader


def read_preprocessed(
    source: Source, preprocessor: HlslPreprocessor, target: Target, options: Options
) -> Shader:
    """Read HLSL through a preprocessor that the caller chose."""
    tokens = preprocessor.run(source)
    report = Report(tokens, preprocessor.diagnostics, options)
    compiler = Dxc(target, MatrixPragmas(preprocessor, tokens), report)
    parser = Parser(tokens, target, compiler, report)
    try:
        parser.parse_file()
        shader = _shader(parser, options, source.path)
        shader = _with_root_signatures(shader, parser, preprocessor, options)
    except Error as error:
        raise _with_spelling_hint(error, parser) from None
    assumed = (
        [] if target.spirv else list(assumed_target(source.path, tokens, preprocessor, options))
    )
    assumed += assumed_macros(preprocessor, options)
    refuted = refuted_profile(shader, preprocessor) if options.sets_macro(STAGE_MACRO) else ()
    return replace(
        shader,
        includes=tuple(preprocessor.includes),
        unreadable=tuple(report.unreadable),
        assumptions=(*assumed, *refuted, *shader.assumptions),
        diagnostics=(*(each.warning for each in assumed), *shader.diagnostics, *report.diagnostics),
    )


def _shader(parser: Parser, options: Options, path: str) -> Shader:
    lowering, target = parser.lowering, parser.target
    bindables = Bindables(lowering, options.has("-fspv-flatten-resource-arrays"))
    for item in parser.globals:
        with parser.report.recovering((item.variable if isinstance(item, Buffer) else item).at):
            bindables.add(item)
    bindables.warn_of_extra_globals()
    entries = EntryPoints(parser, options, path).read()
    bound = bindables.found
    wanted = {name for each in bound for name in each.names}
    if options.layouts_only:
        reached = [(entry, wanted) for _, entry in entries]
    else:
        writable = {each.variable.name for each in bound if each.letter == "u"}
        kept = names_kept_by_statics(wanted, writable, parser)
        sought = {*wanted, *DESCRIPTOR_HEAPS}
        reached = [(entry, names_reached(body, sought, parser) | kept) for body, entry in entries]
        bound = _with_bindings(bound, reached, parser, options)
    others = [each for each in bound if not has_layout(each)]
    maker = BlockMaker(lowering, parser.constants.string)
    buffers: dict[Bindable, Block] = {}
    for buffer in filter(has_layout, bound):
        with parser.report.declaring("block", buffer.name, buffer.variable.at):
            buffers[buffer] = maker.block(buffer)
    structs = dict(_structs(parser.records, lowering))
    made = [(_name_positions(each), block) for each, block in buffers.items()]
    made += (([record.at], block) for record, block in maker.pointed_to())
    raw_major: Major = "row" if options.has(_LEGACY_MATRIX_ORDER) else "column"
    accessed = AccessedBlocks(maker, lowering, bound, raw_major)
    if has_typed_accesses(parser.texts):
        roots = _roots(parser, [body for body, _ in entries], path)
        finder = AccessFinder(parser, parser.types, roots, parser.templates.parse_template_head)
        made += (([record.at], block) for record, block in accessed.blocks(finder.find()))
        made += (([record.at], block) for record, block in maker.pointed_to())
    blocks = [block for _, block in made]
    if parser.report.tokens.trace and not options.layouts_only:
        blocks, structs = _with_macros(parser, made, structs)
    if entries:
        # A cbuffer's members are globals, and a method names its struct's without a `.`.
        code = (part for parts in parser.code.values() for part in parts)
        words = set[str]().union(*(parser.texts[part.start : part.stop] for part in code))
        blocks = [replace(b, used_members=used_members(b.declared, words)) for b in blocks]
    resources, kept_code = tuple(map(maker.resource, others)), KeptCode(parser)
    shader = Shader(
        path=path,
        language="hlsl",
        api=target.api,
        blocks=Blocks(blocks),
        resources=resources,
        entry_points=tuple(
            replace(
                entry,
                used_blocks=_used(buffers, names),
                used_resources=_used(others, names),
                heaps=tuple(each for each in DESCRIPTOR_HEAPS if each in names),
                samplings=kept_code.samplings(entry.name, resources),
                accesses=None
                if target.spirv
                else kept_code.accesses(stage_functions(function, parser), buffers, resources),
            )
            for (function, _), (entry, names) in zip(entries, reached, strict=True)
        ),
        constants=tuple(_constant(each, parser, options) for each in bindables.constants),
        structs={each.type.name: each for each in structs.values()},
        assumptions=(*maker.assumptions(), *accessed.assumptions),
    )
    if target.glslang_flag is None:
        return shader
    from shaderlayout.readers.hlsl.glslang import as_compiled_by_glslang

    stated = {
        each.name
        for each in bound
        if each.variable.registers or "vk::binding" in each.variable.attributes
    }
    return as_compiled_by_glslang(shader, target.glslang_flag, stated, options)


def _with_bindings(
    bound: list[Bindable],
    reached: list[tuple[EntryPoint, set[str]]],
    parser: Parser,
    options: Options,
) -> list[Bindable]:
    """Number the bindables. `reached` has each entry point with the names that it uses."""
    target = parser.target
    if target.spirv:
        return Descriptors(parser, options).bind(bound)
    # A library leaves its registers to the linker, and several entry points each get their own.
    is_whole_shader = (
        len(reached) == 1
        and not options.is_partial
        and target.profile != "lib"
        and reached[0][0].stage in PROFILES.values()
    )
    names = reached[0][1] if is_whole_shader else None
    bind_to_registers(bound, names, target, options, parser.report)
    return bound


def _with_root_signatures(
    shader: Shader, parser: Parser, preprocessor: HlslPreprocessor, options: Options
) -> Shader:
    macro = options.last("-rootsig-define")
    has_attribute = any("rootsignature" in each.result.attributes for each in parser.functions)
    has_subobject = any(each.type.name.endswith("RootSignature") for each in parser.initializers)
    if parser.target.spirv or not (macro or has_attribute or has_subobject):
        return shader
    from shaderlayout.readers.hlsl.root_signatures import read_root_signatures

    found = read_root_signatures(parser, preprocessor, shader.entry_points, macro)
    return replace(shader, root_signatures=found)


def _roots(parser: Parser, entries: list[Function], path: str) -> list[str]:
    """The functions that may run: the entry points, and with none chosen the file's own others."""
    if not entries:
        return []
    others = [] if parser.target.entry else parser.functions
    own = (each for each in others if parser.report.span(each.result.at).path == path)
    patches = (each.result.attributes.get("patchconstantfunc") for each in entries)
    names = [each.result.name for each in (*entries, *own)]
    return names + [parser.constants.string(each) for each in patches if each]


def _name_positions(buffer: Bindable) -> list[int]:
    if buffer.keyword == GLOBALS and isinstance(buffer.type, Record):
        return [member.at for member in buffer.type.members]
    return [buffer.variable.at]


def _with_macros(
    parser: Parser, blocks: list[tuple[list[int], Block]], structs: dict[Record, NamedStruct]
) -> tuple[list[Block], dict[Record, NamedStruct]]:
    """The blocks and the structs, each with the macros that it depends on."""
    scopes = (parser.cursor.file_scope, *parser.cursor.inner_scopes.values())
    named = (each for scope in scopes for each in scope.types_and_constants())
    found = Dependencies(parser.texts, parser.report.tokens.trace, named)
    return (
        [block_with_macros(block, found, at, has_default_packing=False) for at, block in blocks],
        {record: struct_with_macros(each, found, record.at) for record, each in structs.items()},
    )


def _used(bindables: Iterable[Bindable], names: set[str]) -> frozenset[int]:
    return frozenset(at for at, each in enumerate(bindables) if not names.isdisjoint(each.names))


def _structs(records: list[Record], lowering: Lowering) -> Iterator[tuple[Record, NamedStruct]]:
    """The named structs with data. One that fails here is in no block, so it is left out."""
    for record in records:
        if not record.name or not record.has_data:
            continue
        try:
            declaration = lowering.declaration(record, record.at)
            yield record, NamedStruct(lowering.struct(record), declaration)
        except Error as error:
            if lowering.report.is_partial:
                reason = error.at(lowering.report.span(record.at)).diagnostic
                lowering.report.unreadable.append(Unreadable("struct", record.name, reason))
            elif not record.arguments:
                message = f"the struct `{record.name}` is left out"
                lowering.report.warn(error.code, message, record.at, note=error.diagnostic.message)


def _constant(variable: Variable, parser: Parser, options: Options) -> Constant:
    report = parser.report
    scalar = parser.lowering.declared(variable.type)
    if not isinstance(scalar, Scalar) or variable not in parser.initializers:
        message = f"the specialization constant `{variable.name}` must be a scalar with a default"
        raise report.error(codes.INVALID_TYPE, message, variable.at)
    id = parser.constants.integer(variable.attributes["vk::constant_id"])
    default = parser.constants.constant_value(parser.initializers[variable]).data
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
    if found.code == codes.UNKNOWN_TYPE and not found.help and isinstance(found.span, TextSpan):
        error.diagnostic = replace(found, help=parser.types.spelling_hint(found.span.text))
    return error
