"""Module-scope variables as blocks and resources, checked against their address space."""

from shaderlayout.diagnostics import InputError, codes
from shaderlayout.diagnostics.wording import choices_hint, indefinite
from shaderlayout.readers.wgsl.expressions import head
from shaderlayout.readers.wgsl.imports.linker import MissingConstant
from shaderlayout.readers.wgsl.module import Module, Variable
from shaderlayout.readers.wgsl.predeclared import RESOURCES, image_of
from shaderlayout.readers.wgsl.resolver import Resolved, Resolver
from shaderlayout.rules.engine import Derivation, compute_layout
from shaderlayout.rules.rule_sets import WGSL
from shaderlayout.shader.binding import Access
from shaderlayout.shader.block import Block, BlockKind
from shaderlayout.shader.declaration import Declaration
from shaderlayout.shader.resource import Resource, ResourceKind
from shaderlayout.shader.unreadable import Unreadable
from shaderlayout.syntax.expressions import Name
from shaderlayout.types.declared import Opaque, ends_in_runtime_array

_BLOCK_KINDS: dict[str, BlockKind] = {
    "uniform": "uniform",
    "storage": "storage",
    "immediate": "push_constant",
    "push_constant": "push_constant",
}
_UNSHARED_SPACES = (
    *("private", "workgroup", "task_payload"),
    *("ray_payload", "incoming_ray_payload", "pixel_local"),
)
_ACCESS: dict[str, Access] = {
    "read": "read",
    "write": "write",
    "read_write": "read_write",
    "atomic": "read_write",
}


def is_buffer(variable: Variable) -> bool:
    """Whether a variable is declared in an address space of blocks, whatever its type."""
    return bool(variable.template) and head(variable.template[0]) in _BLOCK_KINDS


def bind(
    variable: Variable, resolver: Resolver, unreadable: list[Unreadable], allows_no_binding: bool
) -> Block | Resource | None:
    """The block or resource that a variable is, or `None` if the host never sees it.

    If its group or binding needs a constant that was not given, it has neither, and `unreadable`
    gains the reason. So does a variable that states neither, if it `allows_no_binding`: a program
    that uses naga as a library can number the bindings itself.
    """
    module = resolver.module
    space, access = _address_space(variable, module)
    if space in _UNSHARED_SPACES:
        return None
    if variable.type is None:
        raise module.error(codes.INVALID_TYPE, f"`{variable.name}` needs a type", variable.at)
    resolved = resolver.resolve(variable.type)
    generator = resolved.type.name if isinstance(resolved.type, Opaque) else ""
    kind = RESOURCES.get(generator)
    if (space is None) != (kind not in (None, "raw_buffer")):
        problem = "needs an address space" if space is None else "takes no address space"
        fix = "write `var<uniform>`, `var<storage>` or `var<private>`" if space is None else None
        message = f"`{variable.name}`, {indefinite(resolved.name)}, {problem}"
        raise module.error(codes.INVALID_ADDRESS_SPACE, message, variable.at, fix)
    try:
        group, binding = _binding(variable, space, resolver)
    except InputError as error:
        is_left_out = allows_no_binding and not variable.attributes
        if not (is_left_out or isinstance(error, MissingConstant)):
            raise
        group = binding = None
        unreadable.append(Unreadable("binding", variable.name, error.diagnostic))
    span = module.span(variable.at)
    if kind is not None:
        return Resource(
            name=variable.name,
            kind=kind,
            type_name=resolved.name,
            image=image_of(generator, resolved.template),
            comparison=generator == "sampler_comparison",
            set=group,
            binding=binding,
            dimensions=resolved.dimensions,
            access=_texel_access(kind, resolved, variable, module) or access,
            span=span,
        )
    assert space is not None
    _check_contents(resolved, variable, space, access, module)
    return Block(
        name=variable.name,
        kind=_BLOCK_KINDS[space],
        language="wgsl",
        api="webgpu",
        set=group,
        binding=binding,
        dimensions=resolved.dimensions,
        access=access,
        rules=WGSL.name,
        declared=resolved.type,
        declaration=Declaration(resolved.name, span, resolved.members),
        derivation=Derivation(resolved.type, WGSL),
        known_layout=compute_layout(resolved.type, WGSL),
    )


def _address_space(variable: Variable, module: Module) -> tuple[str | None, Access]:
    if not variable.template:
        return None, "read"
    space, *modes = (node.name if isinstance(node, Name) else "" for node in variable.template)
    if space not in _BLOCK_KINDS and space not in _UNSHARED_SPACES:
        hint = choices_hint(space, ("uniform", "storage", "immediate", "private", "workgroup"))
        message = f"`{space or '...'}` is not an address space for a module's variable"
        raise module.error(codes.INVALID_ADDRESS_SPACE, message, variable.template[0].at, hint)
    if modes and (space != "storage" or modes not in (["read"], ["read_write"], ["atomic"])):
        allowed = "is `read` or `read_write`" if space == "storage" else "cannot be written"
        message = f"the access mode of {indefinite(space)} variable {allowed}"
        raise module.error(codes.INVALID_ACCESS, message, variable.template[-1].at)
    return space, _ACCESS[modes[0]] if modes else "read"


def _binding(
    variable: Variable, space: str | None, resolver: Resolver
) -> tuple[int | None, int | None]:
    group, binding = variable.attributes.get("group"), variable.attributes.get("binding")
    if _BLOCK_KINDS.get(space or "") == "push_constant":
        if attribute := group or binding:
            message = f"`@{attribute.name}` does not apply to a variable in `{space}`"
            raise resolver.module.error(codes.INVALID_ATTRIBUTE, message, attribute.at)
        return None, None
    if not (group and binding):
        message = f"`{variable.name}` needs both a `@group` and a `@binding`"
        raise resolver.module.error(codes.MISSING_BINDING, message, variable.at)
    return resolver.constants.argument(group), resolver.constants.argument(binding)


def _texel_access(
    kind: ResourceKind, resolved: Resolved, variable: Variable, module: Module
) -> Access | None:
    if kind not in ("storage_image", "storage_texel_buffer"):
        return None
    if len(resolved.template) != 2 or resolved.template[1] not in _ACCESS:
        message = f"`{resolved.name}` needs a texel format, then `read`, `write` or `read_write`"
        raise module.error(codes.INVALID_ACCESS, message, variable.at)
    return _ACCESS[resolved.template[1]]


def _check_contents(
    resolved: Resolved, variable: Variable, space: str, access: Access, module: Module
) -> None:
    traits, inside = resolved.traits, f"the `{space}` variable `{variable.name}`"
    if "bool" in traits:
        message = f"a `bool` is not host-shareable, so {inside} cannot hold one"
        owner, at = traits["bool"]
        raise owner.error(codes.NOT_HOST_SHAREABLE, message, at, "use a `u32`")
    if "opaque" in traits:
        owner, at = traits["opaque"]
        message = f"{inside} cannot hold {indefinite(owner.tokens.texts[at])}"
        raise owner.error(codes.NOT_HOST_SHAREABLE, message, at)
    fix = "declare it `var<storage, read_write>`"
    if "atomic" in traits and space != "storage":
        message = f"{inside} cannot hold an atomic"
        owner, at = traits["atomic"]
        raise owner.error(codes.INVALID_ADDRESS_SPACE, message, at, fix)
    if ends_in_runtime_array(resolved.type) and space != "storage":
        message = f"{inside} cannot hold a runtime array"
        fix = "give the array a length, or declare the variable `var<storage>`"
        raise module.error(codes.INVALID_ADDRESS_SPACE, message, variable.at, fix)
    if "atomic" in traits and access == "read":
        message = f"`{variable.name}` is read-only and holds an atomic, which only naga allows"
        module.warn(codes.COMPILERS_DIFFER, message, variable.at, fix)
    if "array" in traits and space == "immediate":
        message = f"{inside} holds an array, which only naga allows"
        owner, at = traits["array"]
        owner.warn(codes.COMPILERS_DIFFER, message, at, "use vectors, or a uniform buffer")
