"""The names that every WGSL module starts with, naga's and Tint's extensions among them."""

from collections.abc import Sequence
from dataclasses import replace

from shaderlayout.shader.images import format_texel, image_format
from shaderlayout.shader.resource import Image, ResourceKind, texel_of
from shaderlayout.shader.stages import Stage
from shaderlayout.types.declared import Matrix, Scalar, Type, Vector
from shaderlayout.types.spelling import WGSL_SUFFIXES

_SIZES = (2, 3, 4)

VECTORS = {f"vec{length}": length for length in _SIZES}
MATRICES = {f"mat{columns}x{rows}": (columns, rows) for columns in _SIZES for rows in _SIZES}
SCALARS = {
    name: Scalar(name)
    for name in ("bool", "i32", "u32", "f32", "f16", "i64", "u64", "f64", "i16", "u16")
}


def shaped(generator: str, scalar: Scalar) -> Vector | Matrix:
    """What `vec3` or `mat4x2` makes of a scalar."""
    if generator in VECTORS:
        return Vector(scalar, VECTORS[generator])
    columns, rows = MATRICES[generator]
    return Matrix(scalar, rows=rows, columns=columns)


NUMERIC_TYPES: dict[str, Type] = {
    **SCALARS,
    **{
        generator + suffix: shaped(generator, scalar)
        for generator in (*VECTORS, *MATRICES)
        for scalar, suffix in WGSL_SUFFIXES.items()
        if generator in VECTORS or scalar.kind == "float"
    },
}

_SHAPES = {
    "1d": Image("1d"),
    "2d": Image("2d"),
    "2d_array": Image("2d", arrayed=True),
    "3d": Image("3d"),
    "cube": Image("cube"),
    "cube_array": Image("cube", arrayed=True),
    "multisampled_2d": Image("2d", multisampled=True),
    "multisampled_2d_array": Image("2d", arrayed=True, multisampled=True),
}

# A template argument may give the image another texel type, and a format.
IMAGES: dict[str, tuple[ResourceKind, Image]] = {
    **{f"texture_{shape}": ("texture", image) for shape, image in _SHAPES.items()},
    **{
        f"texture_depth_{shape}": ("texture", replace(image, depth=True))
        for shape, image in _SHAPES.items()
        if shape not in ("1d", "3d")
    },
    **{
        f"texture_storage_{shape}": ("storage_image", _SHAPES[shape])
        for shape in ("1d", "2d", "2d_array", "3d")
    },
    "texture_external": ("texture", Image("2d", external=True)),
    "texel_buffer": ("storage_texel_buffer", Image("buffer")),
    "input_attachment": ("input_attachment", Image("subpass")),
}

RESOURCES: dict[str, ResourceKind] = {
    "sampler": "sampler",
    "sampler_comparison": "sampler",
    **{name: kind for name, (kind, _) in IMAGES.items()},
    "acceleration_structure": "acceleration_structure",
    "buffer": "raw_buffer",
}

# Types that a shader may name, but that are neither bound nor laid out.
OTHER_TYPES = frozenset(
    (
        *("ptr", "ray_query", "RayDesc", "RayIntersection", "coop_mat8x8", "coop_mat16x16"),
        *("subgroup_matrix_left", "subgroup_matrix_right", "subgroup_matrix_result"),
    )
)

STAGES: tuple[Stage, ...] = (
    *("vertex", "fragment", "compute", "task", "mesh"),
    *("ray_generation", "any_hit", "closest_hit", "miss"),
)

_SUBGROUP = "subgroup_size subgroup_invocation_id"
# The built-in values of WebGPU's three stages, by the stage and by whether they are outputs.
STAGE_BUILTINS: dict[tuple[Stage, bool], list[str]] = {
    ("vertex", False): f"vertex_index instance_index draw_index view_index {_SUBGROUP}".split(),
    ("vertex", True): "position clip_distance clip_distances".split(),
    ("fragment", False): f"""position front_facing sample_index sample_mask primitive_index
        barycentric barycentric_no_perspective view_index {_SUBGROUP}""".split(),
    ("fragment", True): "frag_depth sample_mask".split(),
    ("compute", False): f"""local_invocation_id local_invocation_index global_invocation_id
        global_invocation_index workgroup_id workgroup_index num_workgroups subgroup_id
        num_subgroups {_SUBGROUP}""".split(),
}

# SPIR-V's name for each built-in value. Those with no counterpart keep their own words.
BUILTINS = {
    "position": "Position",
    "vertex_index": "VertexIndex",
    "instance_index": "InstanceIndex",
    "draw_index": "DrawIndex",
    "view_index": "ViewIndex",
    "clip_distance": "ClipDistance",
    "clip_distances": "ClipDistance",
    "front_facing": "FrontFacing",
    "frag_depth": "FragDepth",
    "primitive_index": "PrimitiveId",
    "barycentric": "BaryCoordKHR",
    "barycentric_no_perspective": "BaryCoordNoPerspKHR",
    "sample_index": "SampleId",
    "sample_mask": "SampleMask",
    "global_invocation_id": "GlobalInvocationId",
    "global_invocation_index": "GlobalInvocationIndex",
    "local_invocation_id": "LocalInvocationId",
    "local_invocation_index": "LocalInvocationIndex",
    "workgroup_id": "WorkgroupId",
    "workgroup_index": "WorkgroupIndex",
    "num_workgroups": "NumWorkgroups",
    "subgroup_id": "SubgroupId",
    "subgroup_size": "SubgroupSize",
    "subgroup_invocation_id": "SubgroupLocalInvocationId",
    "num_subgroups": "NumSubgroups",
    "mesh_task_size": "MeshTaskSize",
    "cull_primitive": "CullPrimitiveEXT",
    "point_index": "PrimitivePointIndicesEXT",
    "line_indices": "PrimitiveLineIndicesEXT",
    "triangle_indices": "PrimitiveTriangleIndicesEXT",
    "ray_invocation_id": "LaunchIdKHR",
    "num_ray_invocations": "LaunchSizeKHR",
    "instance_custom_data": "InstanceCustomIndexKHR",
    "geometry_index": "RayGeometryIndexKHR",
    "world_ray_origin": "WorldRayOriginKHR",
    "world_ray_direction": "WorldRayDirectionKHR",
    "object_ray_origin": "ObjectRayOriginKHR",
    "object_ray_direction": "ObjectRayDirectionKHR",
    "ray_t_min": "RayTminKHR",
    "ray_t_current_max": "RayTmaxKHR",
    "object_to_world": "ObjectToWorldKHR",
    "world_to_object": "WorldToObjectKHR",
    "hit_kind": "HitKindKHR",
}


def image_of(generator: str, template: Sequence[str]) -> Image | None:
    """The image of a texture type, or `None`. `generator` is its name without the `template`."""
    if generator not in IMAGES:
        return None
    _, image = IMAGES[generator]
    if not template:
        return image
    if template[0] in SCALARS:
        return replace(image, texel=texel_of(SCALARS[template[0]]))
    format = image_format(template[0])
    texel = format_texel(format) if format else None
    return replace(image, texel=texel, format=format, atomic="atomic" in template)
