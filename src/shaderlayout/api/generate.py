"""`generate`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Literal, overload

from shaderlayout.codegen.inputs import Input, Settings
from shaderlayout.codegen.registry import check_settings, write
from shaderlayout.diagnostics import UsageError, codes, issue_warnings
from shaderlayout.project.generating import block_input, shader_input, with_folders
from shaderlayout.project.layout_choices import layout_choices
from shaderlayout.shader.block import Block
from shaderlayout.shader.shader import Shader

if TYPE_CHECKING:
    from shaderlayout.api.link import StageArgument

_Source = Shader | Block | Iterable[Shader | Block]


@overload
def generate(source: _Source, to: Literal["spirv"]) -> bytes: ...  # type: ignore[overload-overlap]
@overload
def generate(
    source: _Source,
    to: str,
    *,
    namespace: str | None = None,
    types: Mapping[str, str] | None = None,
    includes: Iterable[str] = (),
    glm: bool = False,
    bytemuck: bool | Literal["derive"] = False,
    modules: bool = False,
    by_name: bool = False,
    api: str | None = None,
    pipelines: Mapping[str, Sequence[StageArgument]] | None = None,
    skip_pipelines: Iterable[str] = (),
    per_instance: Iterable[str] = (),
    vertex_formats: Mapping[str, str] | None = None,
    dynamic: Iterable[str] = (),
    unfilterable: Iterable[str] = (),
    array_lengths: Mapping[str, int] | None = None,
    root_constants: Iterable[str] = (),
) -> str: ...
def generate(
    source: _Source,
    to: str,
    *,
    namespace: str | None = None,
    types: Mapping[str, str] | None = None,
    includes: Iterable[str] = (),
    glm: bool = False,
    bytemuck: bool | Literal["derive"] = False,
    modules: bool = False,
    by_name: bool = False,
    api: str | None = None,
    pipelines: Mapping[str, Sequence[StageArgument]] | None = None,
    skip_pipelines: Iterable[str] = (),
    per_instance: Iterable[str] = (),
    vertex_formats: Mapping[str, str] | None = None,
    dynamic: Iterable[str] = (),
    unfilterable: Iterable[str] = (),
    array_lengths: Mapping[str, int] | None = None,
    root_constants: Iterable[str] = (),
) -> str | bytes:
    """One file that declares the blocks of a shader, or of several, in another language.

    to          `c`, `cpp`, `rust`, `csharp`, `typescript`, `python`, `glsl`, `hlsl`, `wgsl`,
                `metal`, `spirv-text`, or `spirv`, which alone gives bytes.
    namespace   for C++, C# and Metal; for C, a prefix.
    types       your own types, such as `{"vec3": "glam::Vec3"}`.
    includes    the headers that declare them, for C and C++.
    glm         use GLM's vectors and matrices in C++.
    bytemuck    implement `Pod` and `Zeroable` in Rust. With `"derive"`, derive them.
    modules     a namespace or a module for each of the shaders' folders.
    by_name     implement `Default` in Rust, or add `set({...})` in TypeScript.
    api         also write each pipeline for `wgpu`, `webgpu`, `vulkan` or `direct3d`.
    pipelines   lists of stages as `link` takes them, by name. Others are grouped by file name.

    The remaining arguments need `api`. They mean what the command's flags of like names mean.

    Raises an `Error` for a member that the language cannot hold, or if the code depends on a
    target that the shader's options left open. Issues a `ShaderWarning` for a block that must be
    bound in another way.
    """
    is_many = isinstance(source, Iterable) and not isinstance(source, str)
    sources: list[object] = list(source) if is_many else [source]  # type: ignore[arg-type]
    inputs = list(map(_input, sources))
    if not inputs and not pipelines:
        raise UsageError(codes.INVALID_ARGUMENT, "`generate` needs at least one shader or block")
    if isinstance(bytemuck, str) and bytemuck != "derive":
        raise UsageError(
            codes.INVALID_ARGUMENT, f'`bytemuck` is a bool or "derive", not {bytemuck!r}'
        )
    headers = [includes] if isinstance(includes, str) else list(includes)
    settings = Settings(
        namespace=namespace,
        types=types or {},
        includes=headers,
        glm=glm,
        bytemuck=bytemuck,
        api=api,
        modules=modules,
        by_name=by_name,
    )
    check_settings(to, settings)
    choices = [
        *layout_choices("per-instance", per_instance),
        *layout_choices("vertex-format", vertex_formats or {}),
        *layout_choices("dynamic", dynamic),
        *layout_choices("unfilterable", unfilterable),
        *layout_choices("array-length", array_lengths or {}),
        *layout_choices("root-constants", root_constants),
    ]
    skipped = [skip_pipelines] if isinstance(skip_pipelines, str) else list(skip_pipelines)
    if api:
        from shaderlayout.api.generate_pipelines import pipeline_inputs

        shaders = [each for each in sources if isinstance(each, Shader)]
        found = pipeline_inputs(shaders, pipelines or {}, choices, skipped, settings)
        issue_warnings(found.warnings)
        inputs += found.inputs
    elif choices or pipelines or skipped:
        raise UsageError(codes.INVALID_ARGUMENT, "the arguments for pipelines need `api`")
    result, warnings = write(to, with_folders(inputs) if modules else inputs, settings)
    issue_warnings(warnings)
    return result


def _input(source: object) -> Input:
    if isinstance(source, Shader):
        return shader_input(source)
    if isinstance(source, Block):
        return block_input(source)
    raise UsageError(
        codes.INVALID_ARGUMENT,
        f"`generate` takes shaders and blocks, not {source!r}",
        help="`load` reads a shader from a file",
    )
