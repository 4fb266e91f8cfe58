cbuffer Draw : register(b0) { float4 tint; float fade; };
Texture2D image : register(t0);
SamplerState smooth : register(s0);

#define SIGNATURE \
    "RootConstants(b0, num32BitConstants = 4), " \
    "DescriptorTable(SRV(t0, numDescriptors = 2), visibility = SHADER_VISIBILITY_PIXEL), " \
    "StaticSampler(s0)"

[RootSignature(SIGNATURE)]
float4 main(float2 uv : TEXCOORD) : SV_Target { return image.Sample(smooth, uv) * tint * fade; }
