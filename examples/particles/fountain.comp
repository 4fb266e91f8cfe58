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

layout(std430, binding = 1) buffer Particles {
    Particle items[];
};

layout(local_size_x = 64) in;

void main() {
    uint id = gl_GlobalInvocationID.x;
    if (id < items.length()) {
        items[id].vel += gravity * dt;
        items[id].pos += items[id].vel * dt;
    }
}
