// The same pipeline as the GLSL files beside this one.

[[vk::binding(0, 0)]] cbuffer Camera : register(b0) {
    float4x4 to_clip;
    float3 eye;
    float sharpness;
};
[[vk::binding(0, 1)]] Texture2D ground : register(t0);
[[vk::binding(0, 1)]] SamplerState bilinear : register(s0);

struct Corner { float3 position : POSITION; };
struct Patch {
    float outer[4] : SV_TessFactor;
    float inner[2] : SV_InsideTessFactor;
    [[vk::location(1)]] float detail : DETAIL;
};
struct Control { [[vk::location(0)]] float3 position : POSITION; };
struct Surface { float4 clip : SV_Position; float2 uv : TEXCOORD0; float fog : FOG; };

Corner place(float2 corner : CORNER) {
    Corner result = { float3(corner.x, 0, corner.y) };
    return result;
}

Patch measure(InputPatch<Corner, 4> corners) {
    float detail = sharpness / distance(eye, corners[0].position);
    Patch result = { { detail, detail, detail, detail }, { detail, detail }, detail };
    return result;
}

[domain("quad")]
[partitioning("fractional_odd")]
[outputtopology("triangle_ccw")]
[outputcontrolpoints(4)]
[patchconstantfunc("measure")]
Control divide(InputPatch<Corner, 4> corners, uint index : SV_OutputControlPointID) {
    Control result = { corners[index].position };
    return result;
}

[domain("quad")]
Surface displace(const OutputPatch<Control, 4> corners, Patch patch, float2 t : SV_DomainLocation) {
    float3 near = lerp(corners[0].position, corners[1].position, t.x);
    float3 at = lerp(near, lerp(corners[3].position, corners[2].position, t.x), t.y);
    at.y = ground.SampleLevel(bilinear, at.xz, 0).a;
    Surface result = { mul(to_clip, float4(at, 1)), at.xz, 1 / patch.detail };
    return result;
}

float4 shade(Surface surface) : SV_Target {
    return float4(lerp(ground.Sample(bilinear, surface.uv).rgb, 0.7, surface.fog), 1);
}
