"""Things that work on one machine, or with one host type, and break on the next."""

from __future__ import annotations

from collections.abc import Iterator

from shaderlayout.analysis.lint.settings import Settings
from shaderlayout.analysis.lint.walking import distinct_nodes, qualified_name
from shaderlayout.diagnostics.diagnostic import Diagnostic
from shaderlayout.diagnostics.wording import indefinite
from shaderlayout.records import replace
from shaderlayout.shader.block import Block
from shaderlayout.shader.shader import Shader
from shaderlayout.shader.vulkan import NEVER_VALID, needs, validate
from shaderlayout.types.declared import BOOL, U32, Matrix, Vector
from shaderlayout.types.interning import changed
from shaderlayout.types.spelling import spell

# The bytes that every implementation allows, and what the API calls that limit.
_LIMITS = {
    ("vulkan", "push_constant"): (128, "Vulkan before 1.4", "`maxPushConstantsSize`"),
    ("vulkan", "uniform"): (16384, "Vulkan before 1.4", "`maxUniformBufferRange`"),
    ("opengl", "uniform"): (16384, "OpenGL", "`GL_MAX_UNIFORM_BLOCK_SIZE`"),
    ("direct3d", "uniform"): (65536, "Direct3D", "4096 registers"),
    ("webgpu", "uniform"): (65536, "WebGPU", "`maxUniformBufferBindingSize`"),
}


def over_limit(block: Block, shader: Shader, settings: Settings) -> Iterator[Diagnostic]:
    limits = [
        _LIMITS[key]
        for api in (shader.api, *settings.apis)
        if (key := (api, block.kind)) in _LIMITS
    ]
    if not limits:
        return
    most, api, limit_name = min(limits)
    is_pushed = block.kind == "push_constant"
    size, roomier = (block.layout.extent, "uniform") if is_pushed else (block.size, "storage")
    if size > most:
        yield Diagnostic(
            "error",
            "block-too-large",
            f"`{block.name}` needs {size} bytes, and {api} guarantees only {most}",
            block.span,
            (f"the limit is {limit_name}; a device that stops there refuses the shader or buffer",),
            f"move {size - most} bytes or more into a {roomier} buffer",
        )


def invalid_in_vulkan(block: Block, shader: Shader, settings: Settings) -> Iterator[Diagnostic]:
    """Compilers write the offsets that they are told to, whether or not a device takes them."""
    if shader.api != "vulkan":
        return
    valid, features = needs(block)
    if not valid:
        fix = "change the offsets that the declaration asks for, or the compiler's layout flags"
        for each in validate(block, "scalar"):
            yield replace(each, notes=(NEVER_VALID,), help=fix)
        return
    feature = next((each for each in features if each.endswith("Layout")), None)
    if feature and not (block.rules or "").startswith("scalar"):  # Who names it knows that.
        first = validate(block)[0]
        yield Diagnostic(
            "note",
            "needs-feature",
            f"`{block.name or block.instance}` is valid only with the device feature `{feature}`",
            first.span,
            (first.message,),
            f"enable `{feature}`, or move the member",
        )


def bools(block: Block, shader: Shader, settings: Settings) -> Iterator[Diagnostic]:
    if _is_loose(block):
        return
    for node in distinct_nodes(block):
        type = node.element.bare
        is_compound = isinstance(type, Vector | Matrix) and type.scalar is BOOL
        if (is_compound or type is BOOL) and not node.member.bits:
            integer = spell(changed(type, scalar=U32) if is_compound else U32, block.language)
            yield Diagnostic(
                "error",
                "bool-in-buffer",
                f"`{qualified_name(node)}` is {indefinite(node.declaration.type_name)} in a buffer",
                node.declaration.span,
                ("a `bool` is 4 bytes here, 1 in C++, Rust and Metal, and not allowed in WGSL",),
                f"declare it `{integer}`, and test it with `!= 0`",
            )


def _is_loose(block: Block) -> bool:
    """Loose uniforms are set by name, through reflection, and not from a host struct."""
    return block.name == "$Globals"


def driver_layouts(shader: Shader) -> Iterator[Diagnostic]:
    for block in shader.blocks.values():
        if block.known_layout is None and block.rules:
            fixed = "std140" if block.kind == "uniform" else "std430"
            yield Diagnostic(
                "error",
                "driver-layout",
                f"the layout of `{block.name}` is `{block.rules}`, which each driver chooses",
                block.span,
                ("a host struct that fits one driver's offsets can miss another's",),
                f"declare it `layout({fixed})`",
            )


def shared_bindings(shader: Shader) -> Iterator[Diagnostic]:
    first: dict[tuple[object, ...], Block] = {}
    for block in shader.blocks.values():
        if block.binding is None:
            continue
        # OpenGL numbers each kind of buffer apart, and Direct3D each letter.
        space = {"opengl": block.kind, "direct3d": block.register}.get(shader.api)
        earlier = first.setdefault((space, block.set or 0, block.binding), block)
        if earlier is not block:
            yield Diagnostic(
                "note",
                "shared-binding",
                f"`{block.name}` has the same binding as `{earlier.name}`, {block.binding}",
                block.span,
                ("this is legal: both blocks are views of whichever buffer is bound there",),
                f"if they are meant to be two buffers, give `{block.name}` a binding of its own",
            )
