#version 450

#define MAX_LIGHTS 4

struct Light {
    vec3 position;
    float radius;
    vec3 color;
};

layout(std140, set = 0, binding = 0) uniform Scene {
    mat3 normal_matrix;
    float exposure;
    vec3 ambient;
    float weights[3];
    Light lights[MAX_LIGHTS];
    uint light_count;
} scene;

layout(set = 1, binding = 0) uniform sampler2D albedo;

layout(location = 0) in vec3 world_position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    vec3 n = normalize(scene.normal_matrix * normal);
    vec3 light = scene.ambient * scene.weights[0];
    for (uint i = 0; i < scene.light_count; i++) {
        vec3 to_light = scene.lights[i].position - world_position;
        float fade = max(0.0, 1.0 - length(to_light) / scene.lights[i].radius);
        light += scene.lights[i].color * fade * max(0.0, dot(n, normalize(to_light)));
    }
    color = vec4(texture(albedo, uv).rgb * light * scene.exposure, 1.0);
}
