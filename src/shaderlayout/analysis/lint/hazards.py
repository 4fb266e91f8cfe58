"""Things that work on one machine, or with one host type, and break on the next."""

from collections.abc import Iterator
from dataclasses import replace

from shaderlayout.analysis.lint.settings import Settings
from shaderlayout.diagnostics import Diagnostic, codes
from shaderlayout.diagnostics.edits import Edit
from shaderlayout.diagnostics.wording import indefinite
from shaderlayout.shader.block import Block
from shaderlayout.shader.editing.changes import block_layout_edits, fixed_packing, without_bool
from shaderlayout.shader.editing.fixes import Fix, redeclared
from shaderlayout.shader.editing.words import words_at
from shaderlayout.shader.editing.written import written_struct
from shaderlayout.shader.languages import spell
from shaderlayout.shader.members import MemberInfo
from shaderlayout.shader.shader import Shader
from shaderlayout.shader.vulkan import NEVER_VALID, device_requirements, layout_errors
from shaderlayout.types.declared import BOOL, Struct
from shaderlayout.types.layouts import ScalarLayout, component_of


def invalid_in_vulkan(block: Block, shader: Shader, settings: Settings) -> Iterator[Diagnostic]:
    """Report offsets and strides that Vulkan forbids, or allows only with a device feature."""
    if shader.api != "vulkan":
        return
    valid, features = device_requirements(block)
    if not valid:
        fix = "change the offsets that the declaration asks for, or the compiler's layout flags"
        for each in layout_errors(block, "scalar"):
            yield replace(each, notes=(NEVER_VALID,), help=fix)
        return
    feature = next((each for each in features if each.endswith("Layout")), None)
    if feature and not (block.rules or "").startswith("scalar"):  # Naming it is deliberate.
        first = next(layout_errors(block, "relaxed"))
        yield Diagnostic(
            "note",
            codes.NEEDS_FEATURE,
            f"`{block.name or block.instance}` is valid only with the device feature `{feature}`",
            first.span,
            (first.message,),
            f"enable `{feature}`, or move the member",
        )


def bools(block: Block, shader: Shader, settings: Settings) -> Iterator[Diagnostic]:
    """Report each `bool`, whose size differs between the shader and most hosts."""
    if block.name == "$Globals":  # Loose uniforms are set by name, and not from a host struct.
        return
    for node in block.root.distinct_members:
        number = component_of(node.element)
        if isinstance(number, ScalarLayout) and number.scalar is BOOL and not node.member.bits:
            finding = Diagnostic(
                "error",
                codes.BOOL_IN_BUFFER,
                f"`{node.qualified_name}` is {indefinite(node.declaration.type_name)} in a buffer",
                node.declaration.span,
                ("a `bool` is 4 bytes here, 1 in C++, Rust and Metal, and not allowed in WGSL",),
            )
            yield _as_integers(node).added_to(finding)


def _as_integers(node: MemberInfo) -> Fix:
    old = node.member.layout.bare
    new = without_bool(old, node.language, words_at(node.declaration.span))
    if new is old:
        return Fix()
    conversion = spell(node.element.bare, node.language)
    return redeclared(node, new, f", and read it through `{conversion}(...)`")


def driver_layouts(shader: Shader) -> Iterator[Diagnostic]:
    """Report each `shared` or `packed` block."""
    for block in shader.blocks.values():
        if block.known_layout is None and block.rules:
            yield Diagnostic(
                "error",
                codes.DRIVER_LAYOUT,
                f"the layout of `{block.name}` is `{block.rules}`, which each driver chooses",
                block.span,
                ("a host struct that fits one driver's offsets can miss another's",),
                f"give it the layout qualifier `{fixed_packing(block)}`",
                _packing_edits(block),
            )


def _packing_edits(block: Block) -> tuple[Edit, ...]:
    assert isinstance(block.declared, Struct)
    written = written_struct(block.declared, block.declaration, block.language)
    return tuple(block_layout_edits(written, fixed_packing(block))) if written else ()


def shared_bindings(shader: Shader) -> Iterator[Diagnostic]:
    """Note each block that has the binding of an earlier one."""
    if shader.api in ("webgpu", "direct3d"):
        reason = "an entry point may use only one of them"
    else:
        reason = "this is legal: both blocks are views of whichever buffer is bound there"
    blocks = list(shader.blocks.values())
    sharers: dict[tuple[object, ...], list[int]] = {}
    for position, block in enumerate(blocks):
        if block.binding is None:
            continue
        # OpenGL numbers each kind of buffer apart, and Direct3D each letter.
        space = {"opengl": block.kind, "direct3d": block.register}.get(shader.api)
        before = sharers.setdefault((space, block.set or 0, block.binding), [])
        earlier = next((blocks[at] for at in before if _may_meet(shader, at, position)), None)
        before.append(position)
        if earlier is not None:
            yield Diagnostic(
                "note",
                codes.SHARED_BINDING,
                f"`{block.name}` has the same binding as `{earlier.name}`, {block.binding}",
                block.span,
                (reason,),
                f"if they are meant to be two buffers, give `{block.name}` a binding of its own",
            )


def _may_meet(shader: Shader, first: int, second: int) -> bool:
    """Whether the blocks at two positions may be in one pipeline.

    In a file of several pipelines, that is known only where one entry point uses both.
    """
    stages = [each.stage for each in shader.entry_points]
    if len(stages) < 2 or (len(set(stages)) == len(stages) and "compute" not in stages):
        return True
    uses = (each.used_blocks for each in shader.entry_points)
    return any(used is None or {first, second} <= used for used in uses)


def sizeof_steps(block: Block, shader: Shader, settings: Settings) -> Iterator[Diagnostic]:
    """Report a struct whose loads overlap if their addresses are `sizeof` apart."""
    step, needed = block.pointer_stride, block.layout.extent
    if block.reached_by and step and step < needed:
        name = block.declaration.type_name
        yield Diagnostic(
            "error",
            codes.SIZEOF_STEP,
            f"`sizeof({name})` is {step}, but this access covers {needed} bytes",
            block.span,
            (f"`sizeof` counts as Direct3D packs a struct, and the access follows {block.rules}",),
            f"write the padding of `{name}` as members, or compile with `-fvk-use-scalar-layout`",
        )
