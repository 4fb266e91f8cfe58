static const uint SLOTS = 5;
typealias Color = float3;

uniform float exposure;
Texture2D albedo;

struct Light
{
    Color color;
    float range;

    float falloff(float distance)
    {
        return distance / range;
    }
}

struct Camera { float3x4 view; float3 eye; };
struct Pair<T> { T first; T second; }

ConstantBuffer<Camera> camera;
[[vk::binding(7, 1)]] StructuredBuffer<Light> lights;
RWStructuredBuffer<Pair<float3>> pairs;
uniform float2 jitter;

cbuffer Fog { float density; float3 tint; }
cbuffer Slots { float2 slots[SLOTS]; }

[shader("compute")]
[numthreads(8, 8, 1)]
void main(uint3 id : SV_DispatchThreadID, uniform float time)
{
    float sum = exposure;
    if (id.x < 4)
    {
        float weight = lights[id.x].range;
        sum += weight;
    }
    pairs[0].first = sum;
}
