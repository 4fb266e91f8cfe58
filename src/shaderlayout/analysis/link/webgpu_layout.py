"""A pipeline's bindings as the entries of WebGPU's bind group layouts.

The entries are those of the specification's "default pipeline layout", with wgpu-py's keys. They
differ in one way: a sampler is `non-filtering` if it samples a texture that cannot be filtered,
where the default layout would make the pipeline invalid.
"""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NoReturn

from shaderlayout.analysis.link.descriptors import Binding, bindings_named, describe
from shaderlayout.analysis.link.stage import Use, finding_between
from shaderlayout.diagnostics import UsageError, codes
from shaderlayout.shader.languages import Api
from shaderlayout.shader.resource import Resource

Entry = dict[str, Any]
Implementation = Literal["wgpu-py", "wgpu", "browser"]
"""Who takes the entries. Rust's `wgpu` also has `count`, `acceleration_structure` and `atomic`."""

STAGE_FLAGS = {"vertex": 1, "fragment": 2, "compute": 4}
_MOST_GROUPS = 64
_STORAGE_ACCESS = {"read": "read-only", "write": "write-only", "read_write": "read-write"}
_STORAGE_DIMENSIONS = ("1d", "2d", "2d-array", "3d")
_TEXTURE_DIMENSIONS = (*_STORAGE_DIMENSIONS, "cube", "cube-array")
_HINTS = {
    "combined_sampler": "declare a texture and a sampler, each on a binding of its own",
    "uniform_texel_buffer": "use a storage buffer",
    "storage_texel_buffer": "use a storage buffer",
}


def bind_group_layouts(
    bindings: Sequence[Binding],
    api: Api,
    *,
    dynamic: Iterable[str] = (),
    unfilterable: Iterable[str] = (),
    implementation: Implementation = "wgpu-py",
) -> list[list[Entry]]:
    """The entries of each bind group from 0. An `Error` names what WebGPU cannot express."""
    entries: dict[tuple[int, int], Entry] = {}
    owners: dict[tuple[int, int], Use] = {}
    for binding in bindings:
        use, place = binding.uses[0], _place(binding, api)
        if place in owners:
            _refuse_both(owners[place], use)
        owners[place] = use
        _require_agreement(binding, api, implementation)
        entries[place] = _entry(binding, implementation)
    entry_of = {id(use.bound): entries[_place(each, api)] for each in bindings for use in each.uses}
    for binding in _marked(bindings, dynamic, "dynamic", ("uniform", "storage")):
        entries[_place(binding, api)]["buffer"]["has_dynamic_offset"] = True
    for binding in _marked(bindings, unfilterable, "unfilterable", ("texture",)):
        _make_unfilterable(binding, entries[_place(binding, api)], entry_of)
    # The specification lets no depth texture be filtered, and wgpu does.
    unfiltered = ("sint", "uint", "depth") if implementation == "browser" else ("sint", "uint")
    for binding in bindings:
        if binding.sample_type in unfiltered:
            _stop_filtering((s for use in binding.uses for s in use.certain_samplers), entry_of)
    groups: list[list[Entry]] = [[] for _ in range(max((g + 1 for g, _ in entries), default=0))]
    for (group, _), entry in sorted(entries.items()):
        groups[group].append(entry)
    return groups


def _place(binding: Binding, api: Api) -> tuple[int, int]:
    use, group = binding.uses[0], binding.set or 0
    if api == "direct3d":
        _refuse(use, "has a Direct3D register, not a group and a binding", "read it with `-spirv`")
    if binding.binding is None:
        _refuse(use, "has no binding number", "state its set and its binding in the shader")
    if group >= _MOST_GROUPS:
        _refuse(use, f"is in group {group}, and no device has more than {_MOST_GROUPS} groups")
    return group, binding.binding


def _entry(binding: Binding, implementation: Implementation) -> Entry:
    for use in binding.uses:
        if use.stage.stage not in STAGE_FLAGS:
            _refuse(use, "needs a stage that WebGPU does not have")
    entry = {
        "binding": binding.binding,
        "visibility": sum(STAGE_FLAGS[stage] for stage in binding.stages),
        **_resource_layout(binding, implementation),
    }
    if array := next((use for use in binding.uses if use.bound.dimensions), None):
        if implementation != "wgpu":
            _refuse(array, "is an array of bindings, which only Rust's wgpu can lay out")
        if binding.count is None:
            _refuse(array, "has no length, and a layout needs one", "give the array a length")
        entry["count"] = binding.count
    return entry


def _resource_layout(binding: Binding, implementation: Implementation) -> Entry:
    """The part of an entry that says what is bound."""
    use = binding.uses[0]
    image = use.bound.image if isinstance(use.bound, Resource) else None
    if binding.kind in ("uniform", "storage"):
        is_read_only = binding.kind == "storage" and binding.access == "read"
        buffer = {
            "type": "read-only-storage" if is_read_only else binding.kind,
            "has_dynamic_offset": False,
            "min_binding_size": binding.min_size or 0,
        }
        return {"buffer": buffer}
    if binding.kind == "sampler":
        return {"sampler": {"type": "comparison" if binding.comparison else "filtering"}}
    if binding.kind == "texture" and image:
        return {"external_texture": {}} if image.external else {"texture": _texture(binding)}
    if binding.kind == "storage_image" and image:
        return {"storage_texture": _storage_texture(binding, image.atomic, implementation)}
    if binding.kind != "acceleration_structure" or implementation != "wgpu":
        _refuse(use, "is a kind of binding that WebGPU does not have", _HINTS.get(binding.kind))
    return {"acceleration_structure": {}}


def _texture(binding: Binding) -> Entry:
    sample_type: str | None = binding.sample_type
    if binding.view_dimension not in _TEXTURE_DIMENSIONS:
        _refuse(binding.uses[0], "has a view dimension that WebGPU does not have")
    if sample_type not in ("float", "depth", "sint", "uint"):
        _refuse(binding.uses[0], "has a type of texel that WebGPU does not have")
    for use in binding.uses if sample_type == "float" else ():
        pairs = use.stage.entry_point.samplings or ()
        if any(each.compares and each.texture is None for each in pairs):
            problem = "may be sampled with comparison, through a variable that is not followed"
            _refuse(use, problem, "name the texture where it is compared, or link the SPIR-V")
    if sample_type == "float" and not binding.samplers:
        sample_type = "unfilterable-float"
    return {
        "sample_type": sample_type,
        "view_dimension": binding.view_dimension,
        "multisampled": binding.multisampled,
    }


def _storage_texture(binding: Binding, is_atomic: bool, implementation: Implementation) -> Entry:
    use = binding.uses[0]
    if binding.view_dimension not in _STORAGE_DIMENSIONS or binding.multisampled:
        _refuse(use, "has a shape that WebGPU's storage textures do not have")
    if binding.storage_format is None:
        hint = 'write one such as `layout(rgba8)` in GLSL, or `[[vk::image_format("rgba8")]]`'
        _refuse(use, "states no format that WebGPU knows, and a layout needs one", hint)
    if implementation != "wgpu" and (is_atomic or binding.sample_type in ("sint64", "uint64")):
        _refuse(use, "needs texture atomics, which only Rust's wgpu can lay out")
    return {
        "access": "atomic" if is_atomic else _STORAGE_ACCESS[binding.access],
        "format": binding.storage_format,
        "view_dimension": binding.view_dimension,
    }


def _require_agreement(binding: Binding, api: Api, implementation: Implementation) -> None:
    """Raise an `Error` unless one entry serves each declaration on a binding."""

    def fixed(use: Use) -> object:
        alone = describe([use], api)
        layout = _resource_layout(alone, implementation)
        if "buffer" in layout:
            return layout["buffer"]["type"], alone.count
        image = alone.view_dimension, alone.multisampled, alone.sample_type, alone.storage_format
        return list(layout), alone.access, alone.count, alone.comparison, image

    first, *others = binding.uses
    for use in others:
        if fixed(use) != fixed(first):
            _refuse_both(first, use)


def _marked(
    bindings: Sequence[Binding], names: Iterable[str], mark: str, kinds: Sequence[str]
) -> Iterable[Binding]:
    for name in [names] if isinstance(names, str) else names:
        for binding in bindings_named(bindings, name):
            if binding.kind not in kinds:
                use = binding.uses[0]
                raise UsageError(codes.INVALID_ARGUMENT, f"{use} cannot be {mark}", use.span)
            yield binding


def _make_unfilterable(binding: Binding, entry: Entry, entry_of: dict[int, Entry]) -> None:
    if entry.get("texture", {}).get("sample_type") == "float":
        entry["texture"]["sample_type"] = "unfilterable-float"
    _stop_filtering((sampler for use in binding.uses for sampler in use.samplers), entry_of)


def _stop_filtering(samplers: Iterable[Resource], entry_of: dict[int, Entry]) -> None:
    for sampler in samplers:
        layout = entry_of.get(id(sampler), {}).get("sampler", {})
        if layout.get("type") == "filtering":
            layout["type"] = "non-filtering"


def _refuse(use: Use, problem: str, hint: str | None = None) -> NoReturn:
    raise UsageError(codes.INEXPRESSIBLE_BINDING, f"{use} {problem}", use.span, help=hint)


def _refuse_both(first: Use, second: Use) -> NoReturn:
    message = f"no one layout serves both {first} and {second}, which share a binding"
    hint = "declare them alike; or, if they are in different pipelines, link each pipeline alone"
    found = finding_between(first.span, second.span, codes.INEXPRESSIBLE_BINDING, message)
    raise UsageError(found.code, message, found.span, notes=found.notes, help=hint)
