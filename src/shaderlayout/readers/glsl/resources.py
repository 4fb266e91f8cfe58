"""Textures, samplers and other descriptors that are not blocks."""

from collections.abc import Iterator
from dataclasses import replace

from shaderlayout.diagnostics import limits
from shaderlayout.readers.glsl.bindings import set_and_binding
from shaderlayout.readers.glsl.declarations import Qualifiers
from shaderlayout.readers.glsl.qualifiers import access_of
from shaderlayout.readers.glsl.resolver import Resolver
from shaderlayout.readers.glsl.type_names import resource_kind
from shaderlayout.shader.images import image_format, image_type
from shaderlayout.shader.resource import Image, Resource
from shaderlayout.types.declared import Opaque, Struct, Type, peel_arrays

_WRITABLE = ("storage_image", "storage_texel_buffer", "counter")


def read_resources(resolver: Resolver) -> Iterator[Resource]:
    parts = 0
    for variable in resolver.unit.uniforms:
        type, _ = resolver.element(variable.type)
        if not resolver.holds_opaque(type):
            continue
        parts += type.member_count
        limits.RESOURCE_PARTS.check(parts, resolver.unit.span(variable.at))
        dimensions = resolver.lengths(variable.dimensions)
        set, binding = set_and_binding(resolver, variable)
        for path, opaque, inner in _opaque_parts(resolver, type, variable.name):
            kind = resource_kind(opaque.name) or "other"
            image = _image(opaque.name, variable.qualifiers)
            yield Resource(
                name=path,
                set=set,
                binding=binding if opaque is type else None,
                dimensions=dimensions + inner,
                access=access_of(variable.qualifiers) if kind in _WRITABLE else "read",
                kind=kind,
                type_name=opaque.name,
                image=image,
                comparison=image.depth if image else opaque.name == "samplerShadow",
                span=resolver.unit.span(variable.at),
            )


def _image(type_name: str, qualifiers: Qualifiers) -> Image | None:
    found = image_type(type_name)
    if found is None or found.kind not in _WRITABLE:
        return found.image if found else None
    formats = map(image_format, qualifiers.layout)
    return replace(found.image, format=next(filter(None, formats), None))


def _opaque_parts(
    resolver: Resolver, type: Type, path: str
) -> Iterator[tuple[str, Opaque, tuple[int | None, ...]]]:
    """The path, type and dimensions of each sampler in a type. OpenGL allows them in structs."""
    element, lengths = peel_arrays(type)
    if isinstance(element, Opaque):
        yield path, element, tuple(lengths)
    elif isinstance(element, Struct) and resolver.holds_opaque(element):
        for field in element.fields:
            for name, opaque, inner in _opaque_parts(resolver, field.type, f"{path}.{field.name}"):
                yield name, opaque, (*lengths, *inner)
