"""From the bytes of a SPIR-V module to a `Shader`."""

from collections.abc import Iterable, Mapping

from shaderlayout.diagnostics import Diagnostic, Span, codes, warning
from shaderlayout.readers.options import Options
from shaderlayout.readers.spirv.bindings import BlockReader, find_buffers, read_resources
from shaderlayout.readers.spirv.constants import Constants
from shaderlayout.readers.spirv.entry_points import EntryPoints, stage_of
from shaderlayout.readers.spirv.types import Types, Variable, global_variables
from shaderlayout.readers.spirv.usage import Usage
from shaderlayout.shader.assumptions import Assumption
from shaderlayout.shader.entry_point import Sampling, deferred_samplings
from shaderlayout.shader.languages import Api
from shaderlayout.shader.resource import Resource
from shaderlayout.shader.shader import Blocks, Shader
from shaderlayout.shader.vulkan import invalid_layout_warnings
from shaderlayout.spirv.grammar import ExecutionMode, StorageClass
from shaderlayout.spirv.module import Module


def read(path: str, data: bytes, options: Options) -> Shader:
    module, span = Module(data), Span(path)
    for declaration in module.entry_points:
        stage_of(declaration)  # Refuses a kernel before its types give a less clear error.
    variables = global_variables(module)
    usage = Usage(module, variables, follows_bindings=not options.skips_usage)
    types = Types(module, Constants(module, options.constants))
    buffers = find_buffers(types, variables.values(), usage.made_pointers)
    opengl = options.opengl or _is_for_opengl(module, variables)
    api: Api = "opengl" if opengl else "vulkan"
    block_reader = BlockReader(types, usage, api, span)
    blocks = [block_reader.block(buffer) for buffer in buffers]
    resources = dict(read_resources(types, variables.values(), span))
    entry_points = EntryPoints(
        types,
        variables,
        usage,
        {each.variable: n for n, each in enumerate(buffers) if each.variable is not None},
        {id: n for n, id in enumerate(resources)},
        span,
    )
    entries = tuple(
        entry_points.read(each, opengl, _samplings(each.function, module, resources))
        for each in module.entry_points
    )
    diagnostics = [_assumed(at, span) for at in sorted(types.assumed_lengths)]
    constants = tuple(types.constants.listed)
    assumptions: tuple[Assumption, ...] = ()
    if diagnostics:
        from shaderlayout.readers.assumed_lengths import assumed_lengths

        assumptions = (assumed_lengths(diagnostics[0], blocks, constants),)
    diagnostics += block_reader.diagnostics
    if not opengl:
        diagnostics += [each for block in blocks for each in invalid_layout_warnings(block)]
    return Shader(
        path=path,
        language="spirv",
        api=api,
        blocks=Blocks(blocks),
        resources=tuple(resources.values()),
        entry_points=entries,
        constants=constants,
        structs=block_reader.layouts.structs,
        compiled_from=module.compiled_from,
        diagnostics=tuple(diagnostics),
        assumptions=assumptions,
    )


def _samplings(entry: int, module: Module, resources: Mapping[int, Resource]) -> Iterable[Sampling]:
    def find() -> list[Sampling]:
        from shaderlayout.readers.spirv.samplings import samplings

        return samplings(entry, module, resources)

    return deferred_samplings(resources.values(), find)


def _assumed(position: int, span: Span) -> Diagnostic:
    message = f"at word {position}: a length is taken as 1, since its constants' defaults give none"
    hint = "give the pipeline's values with `--constant`"
    return warning(codes.ASSUMED_LENGTH, message, span, help=hint)


def _is_for_opengl(module: Module, variables: Mapping[int, Variable]) -> bool:
    """Whether the module has something that Vulkan forbids, which is the only sign of OpenGL."""
    lower_left = any(ExecutionMode.OriginLowerLeft in modes for modes in module.modes.values())
    return lower_left or StorageClass.AtomicCounter in [each.storage for each in variables.values()]
