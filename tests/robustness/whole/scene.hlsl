#define CASCADES 3
#define BUFFER(name, slot) cbuffer name : register(slot)
static const uint SLOTS = CASCADES + 2;
typedef float3 Color;

float exposure;
Texture2D albedo;

cbuffer Camera : register(b1)
{
    float3x4 view;
    float3 eye;
};

#pragma pack_matrix(row_major)

struct Light
{
    Color color;
    float2x3 cone;
};

namespace shadows
{
    struct Light
    {
        float depth;
    };

    float soften(float x)
    {
        if (x > 0) { x *= 2; }
        return x;
    }

    cbuffer Shadows : register(b2)
    {
        Light cascades[CASCADES];
        float bias;
    };
}

float2 jitter;
StructuredBuffer<Light> lights : register(t4);
RWStructuredBuffer<float3> results;

BUFFER(Slots, b3)
{
    float2 slots[SLOTS];
#ifdef DEBUG
    float4 marker;
#else
    float unused;
#endif
};

cbuffer Fog { float density; float3 tint; }
cbuffer Wind : register(b7) { float2 direction; };

[shader("pixel")]
float4 main(float2 uv : TEXCOORD) : SV_Target
{
    float sum = exposure + density;
    for (uint i = 0; i < 4; i++)
    {
        float weight = lights[i].color.r;
        sum += weight;
    }
    results[0] = albedo.Load(0).rgb;
    return sum;
}
