#version 450
// Names that HLSL reserves, that hide one another, or that the translation would like for itself.
layout(local_size_x = 1) in;
struct value { float half3, result; vec2 min16float; };
struct Ray { value value; float ray; };
layout(std140, binding = 0) uniform Buffer { float row_major, mul, index; value left; };
layout(std430, binding = 0) buffer bytes { float address, Load, before; Ray Ray_Ray; float out_[8]; };
layout(std430, binding = 1) buffer Other { int bytes_address; } Texture2D;

float mod_float = 2.5, lerp_ = 1.0, lerp = 2.0, integral_constant = 0.25;
float frac(float x) { return x + 100.0; }
float make_Ray(float x) { return -x; }
float mod(float x, float y, float z) { return mod(x, y) + z; }

float shadow(float mul) {
    float length = length(vec2(mul, index));
    { float mul = mul * 2.0; length += mul; }
    return length + mul;
}

void main() {
    float condition = before++, i = 3.0, SV_GroupID = 1.0, string = row_major;
    out_[0] = frac(fract(mul)) + mod(address, 1.7, mod_float) + mix(lerp_, lerp, integral_constant);
    out_[1] = shadow(Load) + make_Ray(condition) + SV_GroupID + string;
    Ray_Ray = Ray(value(i, left.result, left.min16float), left.half3);
    for (float index = index; index < 6.0; index += 1.0) out_[2] += index;
    out_[3] = index;
    struct Ray { int other; } again = Ray(4);
    struct { Ray inner; } nameless;
    nameless.inner = again;
    float bytes_Load = 5.0, Other = 6.0;
    out_[4] = nameless.inner.other + bytes_Load + Load + Other;
    Texture2D.bytes_address += int(Ray_Ray.value == left);
}
