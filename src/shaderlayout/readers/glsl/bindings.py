"""The set and the binding of a block or of a resource."""

from shaderlayout.diagnostics import Error
from shaderlayout.readers.glsl.declarations import BlockDef, Variable
from shaderlayout.readers.glsl.resolver import Resolver


def set_and_binding(resolver: Resolver, item: BlockDef | Variable) -> tuple[int | None, int | None]:
    """A descriptor's set and binding, after glslang's flags have shifted them."""
    unit = resolver.unit
    try:
        set, binding = (resolver.number(item.qualifiers, name) for name in ("set", "binding"))
    except Error as error:
        if not unit.tolerates_outside_layouts(error):
            raise
        set = binding = None
    if binding is not None:
        name = item.type.name if isinstance(item, Variable) else item.qualifiers.storage
        shift, older = unit.shifts.of(name or "", set or 0)
        if shift != older:
            message = (
                f"these flags give `{item.name}` binding {binding + older} in glslang 12, "
                f"and {binding + shift} in 16, which is shown"
            )
            unit.assume_newer_glslang(message, item.at)
        binding += older if unit.dialect.glslang == "glslang-12" else shift
    if set is None and unit.dialect.compiler == "vulkan":
        set = unit.shifts.default_set or 0
    return set, binding
