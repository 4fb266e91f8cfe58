"""The words that HLSL reserves."""

import re

from shaderlayout.codegen.names import Naming

_KEYWORDS = """
    ALL_MEMORY AllMemoryBarrier AllMemoryBarrierWithGroupSync AppendStructuredBuffer BlendState
    Buffer ByteAddressBuffer CompileShader ComputeShader ConstantBuffer ConsumeStructuredBuffer
    DEVICE_SCOPE DepthStencilState DepthStencilView DeviceMemoryBarrier
    DeviceMemoryBarrierWithGroupSync DomainShader GROUP_SCOPE GROUP_SHARED_MEMORY GROUP_SYNC
    GeometryShader GroupMemoryBarrier GroupMemoryBarrierWithGroupSync HullShader InputPatch
    InterlockedAdd InterlockedAnd InterlockedCompareExchange InterlockedCompareStore
    InterlockedExchange InterlockedMax InterlockedMin InterlockedOr InterlockedXor LineStream NULL
    OutputPatch PixelShader PointStream RasterizerState RayDesc RayQuery
    RaytracingAccelerationStructure RenderTargetView ResourceDescriptorHeap SamplerComparisonState
    SamplerDescriptorHeap SamplerState StructuredBuffer SubpassInput SubpassInputMS Technique
    TextureBuffer This TriangleStream UAV_MEMORY VertexShader _Alignas _Alignof _Atomic _Complex
    _Decimal128 _Decimal32 _Decimal64 _Generic _Imaginary _Nonnull _Noreturn _Null_unspecified
    _Nullable _Pragma _Static_assert _Thread_local alignas alignof asm asm_fragment auto break case
    catch cbuffer centroid char class column_major compile compile_fragment const const_cast
    constexpr continue decltype default delete discard do dynamic_cast else enum explicit export
    ext_type extern false for friend fxgroup globallycoherent goto groupshared if in inline inout
    int8_t4_packed interface line lineadj linear long matrix mutable namespace new nointerpolation
    noperspective nullptr operator out packoffset pass pixelfragment point precise private protected
    public register reinterpret_cast return row_major sample sampler sampler1D sampler2D sampler3D
    samplerCUBE sampler_state shared short signed sizeof snorm stateblock stateblock_state static
    static_assert static_cast string struct switch tbuffer technique technique10 technique11
    template texture this throw triangle triangleadj true try typedef typeid typename typeof
    uint8_t4_packed uniform union unorm unsigned using vector vertexfragment virtual void volatile
    wchar_t while
"""
_INTRINSICS = """
    NonUniformResourceIndex abort abs acos all and any asdouble asfloat asfloat16 asin asint asint16
    asuint asuint16 atan atan2 ceil clamp clip cos cosh countbits cross ddx ddx_coarse ddx_fine ddy
    ddy_coarse ddy_fine degrees determinant distance dot errorf exp exp2 f16tof32 f32tof16
    faceforward firstbithigh firstbitlow floor fma fmod frac frexp fwidth hlsl isfinite isinf isnan
    ldexp length lerp log log10 log2 mad max min modf msad4 mul normalize or pow printf radians rcp
    reflect refract reversebits round rsqrt saturate select sign sin sincos sinh smoothstep sqrt std
    step tan tanh transpose trunc vk
"""
_PREDECLARED = """
    BARRIER_SEMANTIC_FLAG BuiltInTriangleIntersectionAttributes GlobalRootSignature
    LocalRootSignature MEMORY_TYPE_FLAG NODE_INPUT_MEMORY NODE_OUTPUT_MEMORY
    ProceduralPrimitiveHitGroup RAY_FLAG RaytracingPipelineConfig RaytracingPipelineConfig1
    RaytracingShaderConfig SpirvOpaqueType SpirvType StateObjectConfig SubobjectToExportsAssociation
    TriangleHitGroup WaveMatrixAccumulator WaveMatrixLeft WaveMatrixLeftColAcc WaveMatrixRight
    WaveMatrixRightRowAcc ext_result_id integral_constant
"""
# A variable may have one of these names. In a type's place, DXC or Slang reads it as a keyword.
_MODIFIERS = """
    center defer dyn each expand indices internal no_diff override payload primitives vertices
"""
_FAMILIES = (
    r"(?:bool|int|uint|dword|half|float|double|min1[026](?:float|u?int)|(?:float|u?int)\d+_t)"
    r"(?:[1-4](?:x[1-4])?)?"
    r"|(?:RW|RasterizerOrdered|Feedback)?(?:[tT]exture(?:[123]D|Cube|CUBE)(?:MS)?(?:Array)?"
    r"|(?:ByteAddress|Structured)?Buffer)"
    r"|(?:RAY_FLAG|RAYTRACING_PIPELINE_FLAG|COMMITTED|CANDIDATE|HIT_KIND|SAMPLER_FEEDBACK)"
    r"_[A-Z_]*[A-Z]"
    r"|(?:RW)?(?:Thread|Group|Dispatch|Empty)?Node(?:In|Out)put(?:Records?|Array)?"
)
# A variable may hide one of these. But DXC may call the intrinsic in place of a function so named.
_OTHER_INTRINSICS = """
    AcceptHitAndEndSearch AddUint64 AllocateRayQuery Barrier CallShader CheckAccessFullyMapped
    CreateResourceFromHeap D3DCOLORtoUBYTE4 DispatchMesh GeometryIndex GetAttributeAtVertex
    GetRemainingRecursionLevels HitKind IgnoreHit InstanceID InstanceIndex IsHelperLane
    ObjectRayDirection ObjectRayOrigin ObjectToWorld ObjectToWorld3x4 ObjectToWorld4x3
    PrimitiveIndex Process2DQuadTessFactorsAvg Process2DQuadTessFactorsMax
    Process2DQuadTessFactorsMin ProcessIsolineTessFactors ProcessQuadTessFactorsAvg
    ProcessQuadTessFactorsMax ProcessQuadTessFactorsMin ProcessTriTessFactorsAvg
    ProcessTriTessFactorsMax ProcessTriTessFactorsMin QuadAll QuadAny RayFlags RayTCurrent RayTMin
    ReportHit SetMeshOutputCounts TraceRay WorldRayDirection WorldRayOrigin WorldToObject
    WorldToObject3x4 WorldToObject4x3 dot2add dot4add_i8packed dot4add_u8packed dst lit
    pack_clamp_s8 pack_clamp_u8 pack_s8 pack_u8 source_mark tex1D tex1Dbias tex1Dgrad tex1Dlod
    tex1Dproj tex2D tex2Dbias tex2Dgrad tex2Dlod tex2Dproj tex3D tex3Dbias tex3Dgrad tex3Dlod
    tex3Dproj texCUBE texCUBEbias texCUBEgrad texCUBElod texCUBEproj unpack_s8s16 unpack_s8s32
    unpack_u8u16 unpack_u8u32
""".split()
_INTRINSIC_PREFIXES = """
    DispatchRays EvaluateAttribute GetRenderTargetSample Interlocked QuadRead WaveActive WaveGet
    WaveIs WaveMatch WaveMultiPrefix WavePrefix WaveRead
""".split()
_ODD_CHARACTERS = re.compile(r"[^A-Za-z0-9_]+")


def function_name(wanted: str) -> str:
    """The name to claim for a function, which must not be that of any intrinsic."""
    is_intrinsic = wanted in _OTHER_INTRINSICS or wanted.startswith(tuple(_INTRINSIC_PREFIXES))
    return f"{wanted}_" if is_intrinsic else wanted


def _identifier(text: str) -> str:
    """An identifier that keeps its underscores, as in `_Globals` for `$Globals`."""
    name = _ODD_CHARACTERS.sub("_", text) or "unnamed"
    if name.startswith("__"):  # The compilers' own keywords and macros begin so.
        return f"x{name}"
    return f"_{name}" if name[0].isdigit() else name


NAMING = Naming(
    _KEYWORDS,
    _INTRINSICS + _PREDECLARED,
    pattern=_FAMILIES,
    qualifiers=_MODIFIERS,
    spell=_identifier,
)
