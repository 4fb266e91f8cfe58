const SLOTS = 5;
alias Color = vec3f;

@group(0) @binding(0) var<uniform> camera: Camera;
struct Camera {
    view: mat3x4f,
    eye: vec3f,
}

fn falloff(distance: f32) -> f32 {
    const SLOTS = 2;
    if distance > 1.0 {
        return 0.0;
    }
    return distance;
}

/* A light is padded. */
struct Light {
    color: Color,
    @align(32) range: f32,
}

@group(0) @binding(1)
var<storage, read> lights: array<Light>;
@group(0) @binding(2) var<storage> slots: array<vec3f, SLOTS>;
@group(1) @binding(0) var albedo: texture_2d<f32>;

struct Fog { density: f32, tint: vec3f }
@group(1) @binding(1) var<uniform> fog: Fog;
@group(1) @binding(2) var<storage, read_write> total: f32;

@compute @workgroup_size(8)
fn main() {
    for (var i = 0; i < 4; i++) {
        total += falloff(lights[i].range);
    }
}
