"""The checks that a saved shader's records fit each other, as those of any reader do."""

from shaderlayout.diagnostics import LayoutError, limits
from shaderlayout.saved.decode import damaged
from shaderlayout.shader.declaration import Declaration
from shaderlayout.shader.languages import LANGUAGES
from shaderlayout.shader.shader import Shader
from shaderlayout.types.declared import Scalar, Struct, Type, peel_arrays


def check_shader(shader: Shader) -> None:
    for other in shader.alternatives.values():
        check_shader(other)
    described: list[tuple[str, Type, Declaration]] = [
        (name, struct.type, struct.declaration) for name, struct in shader.structs.items()
    ]
    blocks = list(shader.blocks.values())
    for block in blocks:
        blocks += block.alternatives.values()
        forms = [block.declared]
        forms += [block.known_layout.bare] if block.known_layout else []
        forms += [block.derivation.type] if block.derivation else []
        described += [(block.name, form, block.declaration) for form in forms]
    for language in (shader.language, shader.compiled_from, *(each.language for each in blocks)):
        if language is not None and language not in LANGUAGES:
            raise damaged(f"there is no language `{language}`")
    seen: set[tuple[Type, int]] = set()
    for name, type, declaration in described:
        if not _describes(declaration, type, seen):
            raise damaged(f"the declaration of `{name}` does not match its type")
    scalars = {constant.scalar for constant in shader.constants}
    for entry in shader.entry_points:
        slots = (*entry.inputs, *entry.outputs)
        scalars.update(slot.scalar for slot in slots)
        limits.LOCATIONS.check(max((slot.width for slot in slots), default=0))
        sampled = (at for each in entry.samplings or () for at in (each.texture, each.sampler))
        for positions, items in (
            (entry.used_blocks, shader.blocks),
            (entry.used_resources, shader.resources),
            ([each.position for each in entry.accesses or () if each.is_block], shader.blocks),
            ([e.position for e in entry.accesses or () if not e.is_block], shader.resources),
            ([at for at in sampled if at is not None], shader.resources),
        ):
            if not all(0 <= position < len(items) for position in positions or ()):
                raise damaged(f"`{entry.name}` uses a block or a resource that is not there")
    for name in scalars:
        try:
            Scalar(name)
        except LayoutError as error:
            raise damaged(error.diagnostic.message) from None


def _describes(declaration: Declaration, type: Type, seen: set[tuple[Type, int]]) -> bool:
    """Whether a declaration has one member for each member of a type, at every depth."""
    if (type, id(declaration)) in seen:
        return True
    seen.add((type, id(declaration)))
    element, _ = peel_arrays(type)
    fields = element.fields if isinstance(element, Struct) else ()
    return len(fields) == len(declaration.members) and all(
        _describes(member, field.type, seen)
        for field, member in zip(fields, declaration.members, strict=True)
    )
