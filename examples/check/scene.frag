#version 450

struct Light {
    vec3 position;
    vec3 color;
    float radius;
};

layout(std140, set = 0, binding = 0) uniform Scene {
    mat4 viewProjection;
    mat3 normalMatrix;
    Light lights[4];
    uint lightCount;
} scene;

layout(location = 0) out vec4 color;

void main() {
    color = vec4(scene.lights[0].color, 1.0);
}
