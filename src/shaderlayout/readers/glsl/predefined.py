"""What glslang defines before a shader's first line: macros, and the `gl_Max...` constants."""

from collections.abc import Mapping
from functools import lru_cache

from shaderlayout.readers.glsl.dialect import Compiler, Dialect
from shaderlayout.shader.stages import STAGES, Stage
from shaderlayout.syntax.macros import Macro
from shaderlayout.syntax.preprocessor import object_macros

# The extensions that glslang 16.6 has a macro for, without their `GL_`.
_EVERYWHERE = """
    EXT_descriptor_heap EXT_device_group EXT_fragment_shading_rate EXT_maximal_reconvergence
    EXT_multiview EXT_null_initializer EXT_optional_input_attachment_index EXT_shader_integer_mix
    EXT_shader_non_constant_global_initializers EXT_split_barrier EXT_structured_descriptor_heap
    EXT_subgroup_uniform_control_flow EXT_terminate_invocation EXT_texture_offset_non_const
    GOOGLE_cpp_style_line_directive GOOGLE_include_directive
    KHR_blend_equation_advanced NV_shader_sm_builtins QCOM_cooperative_matrix_conversion
    QCOM_image_processing QCOM_image_processing2 QCOM_image_processing3 QCOM_multiple_wait_queues
    QCOM_tile_shading
"""
_DESKTOP = """
    AMD_gcn_shader AMD_gpu_shader_half_float AMD_gpu_shader_half_float_fetch AMD_gpu_shader_int16
    AMD_shader_ballot AMD_shader_explicit_vertex_parameter AMD_shader_fragment_mask
    AMD_shader_image_load_store_lod AMD_shader_trinary_minmax AMD_texture_gather_bias_lod
    ARB_bindless_texture ARB_compute_shader ARB_conservative_depth ARB_derivative_control
    ARB_draw_instanced ARB_enhanced_layouts ARB_explicit_attrib_location
    ARB_explicit_uniform_location ARB_fragment_coord_conventions ARB_fragment_shader_interlock
    ARB_gpu_shader5 ARB_gpu_shader_fp64 ARB_gpu_shader_int64 ARB_post_depth_coverage
    ARB_sample_shading ARB_separate_shader_objects ARB_shader_atomic_counters ARB_shader_ballot
    ARB_shader_bit_encoding ARB_shader_draw_parameters ARB_shader_group_vote
    ARB_shader_image_load_store ARB_shader_image_size ARB_shader_stencil_export
    ARB_shader_storage_buffer_object ARB_shader_texture_image_samples ARB_shader_texture_lod
    ARB_shading_language_420pack ARB_shading_language_packing ARB_sparse_texture2
    ARB_sparse_texture_clamp ARB_tessellation_shader ARB_texture_cube_map_array ARB_texture_gather
    ARB_texture_multisample ARB_texture_query_lod ARB_texture_rectangle ARB_uniform_buffer_object
    ARB_vertex_attrib_64bit ARB_viewport_array EXT_abort EXT_bfloat16 EXT_buffer_reference
    EXT_buffer_reference2 EXT_buffer_reference_uvec2 EXT_control_flow_attributes
    EXT_control_flow_attributes2 EXT_cooperative_matrix_maintenance1 EXT_debug_printf
    EXT_demote_to_helper_invocation EXT_float_e2m1 EXT_float_e2m3 EXT_float_e3m2 EXT_float_e4m3
    EXT_float_e5m2 EXT_float_mxint8 EXT_float_ue8m0 EXT_fragment_invocation_density
    EXT_fragment_shader_barycentric EXT_function_control_attributes EXT_integer_dot_product
    EXT_mesh_shader EXT_nonuniform_qualifier EXT_post_depth_coverage EXT_ray_cull_mask
    EXT_ray_flags_primitive_culling EXT_ray_query EXT_ray_tracing EXT_ray_tracing_position_fetch
    EXT_samplerless_texture_functions EXT_scalar_block_layout EXT_shader_16bit_storage
    EXT_shader_64bit_indexing EXT_shader_8bit_storage EXT_shader_atomic_float
    EXT_shader_atomic_float2 EXT_shader_atomic_int64 EXT_shader_explicit_arithmetic_types
    EXT_shader_explicit_arithmetic_types_float16 EXT_shader_explicit_arithmetic_types_float32
    EXT_shader_explicit_arithmetic_types_float64 EXT_shader_explicit_arithmetic_types_int16
    EXT_shader_explicit_arithmetic_types_int32 EXT_shader_explicit_arithmetic_types_int64
    EXT_shader_explicit_arithmetic_types_int8 EXT_shader_image_int64 EXT_shader_image_load_formatted
    EXT_shader_invocation_reorder EXT_shader_quad_control EXT_shader_realtime_clock
    EXT_shader_subgroup_extended_types_float16 EXT_shader_subgroup_extended_types_int16
    EXT_shader_subgroup_extended_types_int64 EXT_shader_subgroup_extended_types_int8
    EXT_shared_memory_block EXT_spec_constant_composites EXT_spirv_intrinsics EXT_texture_array
    EXT_uniform_buffer_unsized_array INTEL_shader_integer_functions2 KHR_compute_shader_derivatives
    KHR_cooperative_matrix KHR_shader_subgroup_arithmetic KHR_shader_subgroup_ballot
    KHR_shader_subgroup_basic KHR_shader_subgroup_clustered KHR_shader_subgroup_quad
    KHR_shader_subgroup_shuffle KHR_shader_subgroup_shuffle_relative KHR_shader_subgroup_vote
    NV_compute_shader_derivatives NV_conservative_raster_underestimation NV_cooperative_matrix
    NV_cooperative_matrix2 NV_cooperative_matrix_decode_vector NV_desktop_lowp_mediump
    NV_explicit_typecast NV_fragment_shader_barycentric NV_geometry_shader_passthrough
    NV_gpu_shader5 NV_integer_cooperative_matrix NV_mesh_shader NV_ray_tracing
    NV_ray_tracing_motion_blur NV_sample_mask_override_coverage NV_shader_atomic_int64
    NV_shader_invocation_reorder NV_shader_subgroup_partitioned NV_shader_texture_footprint
    NV_shading_rate_image NV_viewport_array2
"""
_ES = """
    ANDROID_extension_pack_es31a EXT_YUV_target EXT_blend_func_extended EXT_conservative_depth
    EXT_frag_depth EXT_geometry_point_size EXT_geometry_shader EXT_gpu_shader5
    EXT_primitive_bounding_box EXT_shader_implicit_conversions EXT_shader_io_blocks
    EXT_shader_texture_lod EXT_shadow_samplers EXT_tessellation_point_size EXT_tessellation_shader
    EXT_texture_buffer EXT_texture_cube_map_array NV_shader_noperspective_interpolation
    OES_EGL_image_external OES_EGL_image_external_essl3 OES_geometry_point_size OES_geometry_shader
    OES_gpu_shader5 OES_primitive_bounding_box OES_sample_variables OES_shader_image_atomic
    OES_shader_io_blocks OES_shader_multisample_interpolation OES_standard_derivatives
    OES_tessellation_point_size OES_tessellation_shader OES_texture_3D OES_texture_buffer
    OES_texture_cube_map_array OES_texture_storage_multisample_2d_array
"""
_SINCE_300 = "OVR_multiview OVR_multiview2"
_DESKTOP_460 = "ARM_tensors ARM_tensors_bfloat16 ARM_tensors_float_e4m3 ARM_tensors_float_e5m2"
_LATEST = "EXT_nontemporal_keyword"

# In the order of `STAGES`.
_STAGE_MACROS = """
    VERTEX_SHADER TESSELLATION_CONTROL_SHADER TESSELLATION_EVALUATION_SHADER GEOMETRY_SHADER
    FRAGMENT_SHADER COMPUTE_SHADER TASK_SHADER_EXT MESH_SHADER_EXT RAY_GENERATION_SHADER_EXT
    INTERSECTION_SHADER_EXT ANY_HIT_SHADER_EXT CLOSEST_HIT_SHADER_EXT MISS_SHADER_EXT
    CALLABLE_SHADER_EXT
"""
STAGE_MACROS = {
    stage: f"GL_{name}" for stage, name in zip(STAGES, _STAGE_MACROS.split(), strict=True)
}

# The defaults that `glslang -c` prints, without their `gl_Max`.
_LIMITS = """
    Lights=32 ClipPlanes=6 TextureUnits=32 TextureCoords=32 VertexAttribs=64
    VertexUniformComponents=4096 VaryingFloats=64 VertexTextureImageUnits=32
    CombinedTextureImageUnits=80 TextureImageUnits=32 FragmentUniformComponents=4096 DrawBuffers=32
    VertexUniformVectors=128 VaryingVectors=8 FragmentUniformVectors=16 VertexOutputVectors=16
    FragmentInputVectors=15 ProgramTexelOffset=7 ClipDistances=8 ComputeUniformComponents=1024
    ComputeTextureImageUnits=16 ComputeImageUniforms=8 ComputeAtomicCounters=8
    ComputeAtomicCounterBuffers=1 VaryingComponents=60 VertexOutputComponents=64
    GeometryInputComponents=64 GeometryOutputComponents=128 FragmentInputComponents=128 ImageUnits=8
    CombinedImageUnitsAndFragmentOutputs=8 CombinedShaderOutputResources=8 ImageSamples=0
    VertexImageUniforms=0 TessControlImageUniforms=0 TessEvaluationImageUniforms=0
    GeometryImageUniforms=0 FragmentImageUniforms=8 CombinedImageUniforms=8
    GeometryTextureImageUnits=16 GeometryOutputVertices=256 GeometryTotalOutputComponents=1024
    GeometryUniformComponents=1024 GeometryVaryingComponents=64 TessControlInputComponents=128
    TessControlOutputComponents=128 TessControlTextureImageUnits=16
    TessControlUniformComponents=1024 TessControlTotalOutputComponents=4096
    TessEvaluationInputComponents=128 TessEvaluationOutputComponents=128
    TessEvaluationTextureImageUnits=16 TessEvaluationUniformComponents=1024 TessPatchComponents=120
    PatchVertices=32 TessGenLevel=64 Viewports=16 VertexAtomicCounters=0 TessControlAtomicCounters=0
    TessEvaluationAtomicCounters=0 GeometryAtomicCounters=0 FragmentAtomicCounters=8
    CombinedAtomicCounters=8 AtomicCounterBindings=1 VertexAtomicCounterBuffers=0
    TessControlAtomicCounterBuffers=0 TessEvaluationAtomicCounterBuffers=0
    GeometryAtomicCounterBuffers=0 FragmentAtomicCounterBuffers=1 CombinedAtomicCounterBuffers=1
    AtomicCounterBufferSize=16384 TransformFeedbackBuffers=4
    TransformFeedbackInterleavedComponents=64 CullDistances=8 CombinedClipAndCullDistances=8
    Samples=4 ComputeWorkGroupCount=65535,65535,65535 ComputeWorkGroupSize=1024,1024,64
"""


def implementation_limit(name: str) -> tuple[int, ...] | None:
    """The components of a constant such as `gl_MaxDrawBuffers`."""
    for entry in _LIMITS.split() if name.startswith("gl_Max") else ():
        limit, _, values = entry.partition("=")
        if name == f"gl_Max{limit}":
            return tuple(map(int, values.split(",")))
    return None


def is_extension(macro: str) -> bool:
    """Whether a `GL_` macro is named as an extension is, like `GL_ARB_gpu_shader5`."""
    vendor = macro.split("_")[1]
    return vendor.isupper() and macro.count("_") > 1 and not macro.isupper()


def predefined_macros(dialect: Dialect, stage: Stage | None) -> Mapping[str, Macro]:
    """The macros that the compiler defines. A driver's extensions are unknown, and left out."""
    return _predefined(dialect.compiler, dialect.version, dialect.profile, stage)


@lru_cache(maxsize=64)
def _predefined(
    compiler: Compiler, version: int, profile: str, stage: Stage | None
) -> Mapping[str, Macro]:
    dialect = Dialect(compiler, version, profile)
    values: dict[str, int] = {"__VERSION__": dialect.version}
    if dialect.es:
        values["GL_ES"] = 1
    if dialect.at_least(130, 100):
        values["GL_FRAGMENT_PRECISION_HIGH"] = 1
    if not dialect.es and dialect.version >= 150:
        values["GL_core_profile"] = 1
        if dialect.profile == "compatibility":
            values["GL_compatibility_profile"] = 1
    if dialect.compiler == "driver":
        return object_macros(values)
    values["VULKAN" if dialect.compiler == "vulkan" else "GL_SPIRV"] = 100
    if stage and not dialect.es:
        values[STAGE_MACROS[stage]] = 1
    return _extension_macros(dialect.version, dialect.es) | object_macros(values)


@lru_cache(maxsize=16)
def _extension_macros(version: int, es: bool) -> dict[str, Macro]:
    groups = [_EVERYWHERE, _ES if es else _DESKTOP]
    if version >= 300:
        groups.append(_SINCE_300)
    if version >= (320 if es else 460):
        groups += [_LATEST] if es else [_LATEST, _DESKTOP_460]
    return object_macros({f"GL_{name}": 1 for name in " ".join(groups).split()})
