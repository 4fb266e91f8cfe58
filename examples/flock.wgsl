const MAX_ATTRACTORS = 2;
override group_size: u32 = 64;

struct Params {
    step: f32,
    wind: vec3f,
    attractors: array<vec4f, MAX_ATTRACTORS * 2>,
}

struct Bird {
    position: vec3f,
    velocity: vec3f,
    age: f32,
}

struct Flock {
    moved: atomic<u32>,
    birds: array<Bird>,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> flock: Flock;

@compute @workgroup_size(group_size)
fn advance(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&flock.birds) {
        let bird = &flock.birds[id.x];
        (*bird).position += ((*bird).velocity + params.wind) * params.step;
        (*bird).age += params.step;
        atomicAdd(&flock.moved, 1u);
    }
}
