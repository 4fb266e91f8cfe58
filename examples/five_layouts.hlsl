// One struct, in a constant buffer and in a structured buffer.
struct Wind {
    float2 direction;
    float strength;
};

struct Emitter {
    float rate;
    float3 origin;
    float spread;
    float2 size;
    float3x3 basis;
    float drag;
    float curve[3];
    Wind wind;
    uint seed;
};

ConstantBuffer<Emitter> current : register(b0);
RWStructuredBuffer<Emitter> emitters : register(u1);

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    emitters[id.x].rate += current.rate;
}
