"""`generate`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Literal, overload

from shaderlayout.diagnostics.errors import UsageError, issue_warnings
from shaderlayout.shader.block import Block
from shaderlayout.shader.shader import Shader
from shaderlayout.writers.generate.inputs import Input, Settings
from shaderlayout.writers.generate.targets import write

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
) -> str | bytes:
    """One file that declares the blocks of a shader, or of several, in another language.

    to          `c`, `cpp`, `rust`, `csharp`, `typescript`, `python`, `glsl`, `hlsl`, `wgsl`,
                `metal`, `spirv-text`, or `spirv`, which alone gives bytes.
    namespace   for C++, C# and Metal; for C, a prefix.
    types       your own types, such as `{"vec3": "glam::Vec3"}`.
    includes    the headers that declare them, for C and C++.
    glm         use GLM's vectors and matrices in C++.
    bytemuck    implement `Pod` and `Zeroable` in Rust. With `"derive"`, derive them.

    Raises an `Error` for a member that the language cannot hold, and issues a `ShaderWarning`
    for a block that must be bound in another way.
    """
    is_many = isinstance(source, Iterable) and not isinstance(source, str)
    inputs = [_input(each) for each in (source if is_many else [source])]  # type: ignore[union-attr]
    if not inputs:
        raise UsageError("invalid-argument", "`generate` needs at least one shader or block")
    if isinstance(bytemuck, str) and bytemuck != "derive":
        raise UsageError("invalid-argument", f'`bytemuck` is a bool or "derive", not {bytemuck!r}')
    headers = [includes] if isinstance(includes, str) else list(includes)
    settings = Settings(
        namespace=namespace, types=types or {}, includes=headers, glm=glm, bytemuck=bytemuck
    )
    result, doubts = write(to, inputs, settings)
    issue_warnings(doubts)
    return result


def _input(source: object) -> Input:
    if isinstance(source, Shader):
        return Input.of(source)
    if isinstance(source, Block):
        return Input(source.span.path if source.span else source.name, (source,))
    raise UsageError(
        "invalid-argument",
        f"`generate` takes shaders and blocks, not {source!r}",
        help="`load` reads a shader from a file",
    )
