#version 450

layout(std140, binding = 0) uniform Material {
    float roughness;
    vec3 albedo;
    float metallic;
    mat2 uv_transform;
    float blend[2];
} material;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    vec2 at = material.uv_transform * uv;
    float shine = material.metallic * (1.0 - material.roughness);
    color = vec4(material.albedo + shine, mix(material.blend[0], material.blend[1], at.x));
}
