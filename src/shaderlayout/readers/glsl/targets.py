"""Signs in a shader of the API that it is for. With no flag, GLSL is read for Vulkan."""

from collections.abc import Iterator
from typing import NamedTuple

from shaderlayout.diagnostics import Span, codes, warning
from shaderlayout.readers.glsl.declarations import BlockDef, Defaults, Variable
from shaderlayout.readers.glsl.qualifiers import PACKINGS
from shaderlayout.readers.glsl.unit import Unit
from shaderlayout.shader.assumptions import Assumption, Choice

_OPENGL = Choice("--opengl", opengl=True)
_OPENGL_SPIRV = Choice("-G", flags=("-G",))
_HELP = "give `--opengl` (`opengl=True`) for OpenGL, or `-V` for Vulkan"

_BINDINGS = "GL_ARB_shading_language_420pack"
_BINDLESS = "GL_ARB_bindless_texture"
_OPENGL_BUILTINS = ("gl_VertexID", "gl_InstanceID", "gl_FragColor", "gl_FragData")
_VULKAN_BUILTINS = ("gl_VertexIndex", "gl_InstanceIndex")
_VULKAN_QUALIFIERS = frozenset(
    ("set", "push_constant", "input_attachment_index", "buffer_reference", "scalar")
)
_VARYINGS = ("in", "out", "attribute", "varying")


class Sign(NamedTuple):
    """Evidence of an API. `what` completes a sentence that begins "this shader"."""

    what: str
    span: Span


def assumed_target(unit: Unit) -> Iterator[Assumption]:
    """The assumption of Vulkan, if the shader shows that it is for OpenGL or for both."""
    if unit.dialect.compiler != "vulkan":
        if _needs_vulkan(unit):
            found = warning(codes.ASSUMED_TARGET, "this shader has what only Vulkan has")
            yield Assumption(found, is_refuted=True)
        return
    if unit.dialect.is_target_stated:
        return
    if sign := sign_of_opengl(unit):
        message = f"this is read for Vulkan, but the shader {sign.what}, so it is for OpenGL"
        found = warning(codes.LOOKS_LIKE_OPENGL, message, sign.span, help=_HELP)
        yield Assumption(found, (_OPENGL,), is_refuted=not unit.target_tests)
    elif unit.target_tests:
        name, span = next(iter(unit.target_tests.items()))
        message = f"this is read for Vulkan, but `{name}` suggests that it is also for OpenGL"
        found = unit.diagnostics.warn(codes.ASSUMED_TARGET, message, span, help=_HELP)
        choices = (_OPENGL, _OPENGL_SPIRV) if "GL_SPIRV" in unit.target_tests else (_OPENGL,)
        yield Assumption(found, choices)


def sign_of_opengl(unit: Unit) -> Sign | None:
    """Something that Vulkan's compilers refuse, in a shader that OpenGL's could take."""
    return None if _needs_vulkan(unit) else next(_signs_of_opengl(unit), None)


def _signs_of_opengl(unit: Unit) -> Iterator[Sign]:
    dialect, start = unit.dialect, Span(unit.path, 1, 1)
    if not dialect.at_least(140, 310):
        yield Sign(f"has version {dialect.version}", start)
    if dialect.profile == "compatibility":
        yield Sign("has the compatibility profile", start)
    if _BINDLESS in dialect.extensions:
        yield Sign(f"has the extension `{_BINDLESS}`", start)
    for name in _OPENGL_BUILTINS:
        # Ray tracing stages have a `gl_InstanceID` in Vulkan too.
        if name in unit.mentioned and unit.stage in ("vertex", "fragment"):
            yield Sign(f"uses `{name}`", unit.span(unit.mentions(name)[0]))
    for loose in unit.loose_uniforms:
        yield Sign(f"has the uniform `{loose.name}` outside a block", unit.span(loose.at))
    can_bind = dialect.at_least(420, 310) or _BINDINGS in dialect.extensions
    for item in unit.qualified:
        storage = item.qualifiers.storage
        if isinstance(item, BlockDef) and storage in ("uniform", "buffer") and not can_bind:
            what = f"has version {dialect.version}, which cannot give a block its `binding`"
            yield Sign(what, unit.span(item.at))
        elif storage in _VARYINGS and _lacks_location(item):
            yield Sign(f"gives `{item.name}` no `location`", unit.span(item.at))
        elif isinstance(item, Variable) and item.type.name == "atomic_uint":
            yield Sign(f"has the atomic counter `{item.name}`", unit.span(item.at))
        elif "subroutine" in item.qualifiers.words:
            yield Sign(f"has the subroutine `{item.name}`", unit.span(item.at))
    # Builds often assign the bindings, so their lack counts only in a whole shader that a driver
    # could compile, and only where a layout depends on the API.
    is_whole = unit.main and dialect.version_stated and not unit.has_specialization_constants
    unbound = next(filter(_lacks_binding, unit.qualified), None) if is_whole else None
    if unbound and _has_block_without_packing(unit):
        yield Sign(f"gives `{unbound.name}` no `binding`", unit.span(unbound.at))


def _has_block_without_packing(unit: Unit) -> bool:
    without_default = {"uniform", "buffer"}
    for item in unit.globals:
        if isinstance(item, Defaults | BlockDef):
            storage, packing = item.qualifiers.storage or "", item.qualifiers.last_of(PACKINGS)
            if isinstance(item, Defaults) and packing:
                without_default.discard(storage)
            elif isinstance(item, BlockDef) and not packing and storage in without_default:
                return True
    return False


def _lacks_binding(item: Variable | BlockDef) -> bool:
    layout = item.qualifiers.layout
    if item.qualifiers.storage not in ("uniform", "buffer") or "binding" in layout:
        return False
    return not any("shaderrecord" in name or "heap" in name for name in layout)


def _lacks_location(item: Variable | BlockDef) -> bool:
    if "location" in item.qualifiers.layout or item.name.startswith("gl_"):
        return False
    if item.qualifiers.words & {"taskNV", "spirv_decorate"}:
        return False
    members = item.members if isinstance(item, BlockDef) else []
    return not any("location" in each.qualifiers.layout for each in members)


def _needs_vulkan(unit: Unit) -> bool:
    if not unit.mentioned.isdisjoint(_VULKAN_BUILTINS):
        return True
    present = _VULKAN_QUALIFIERS & unit.layout_names
    return bool(present) and any(present & each.qualifiers.layout.keys() for each in unit.qualified)
