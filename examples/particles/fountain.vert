#version 450

struct Particle {
    vec3 pos;
    float mass;
    vec3 vel;
};

layout(std140, binding = 0) uniform Scene {
    mat4 camera;
    vec3 gravity;
    float dt;
};

layout(std430, binding = 1) readonly buffer Particles {
    Particle items[];
};

layout(location = 0) in vec2 corner;
layout(location = 1) in vec4 color;
layout(location = 0) out vec4 tint;

void main() {
    Particle particle = items[gl_InstanceID];
    gl_Position = camera * vec4(particle.pos, 1) + vec4(corner * particle.mass, 0, 0);
    tint = color;
}
