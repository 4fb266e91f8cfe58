struct Particle {
    pos: vec3f,
    mass: f32,
    vel: vec3f,
}

struct Scene {
    camera: mat4x4f,
    gravity: vec3f,
    dt: f32,
}

@group(0) @binding(0) var<uniform> scene: Scene;
@group(0) @binding(1) var<storage, read_write> particles: array<Particle>;
@group(0) @binding(2) var<storage> drawn: array<Particle>;

@compute @workgroup_size(64)
fn simulate(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&particles) {
        particles[id.x].vel += scene.gravity * scene.dt;
        particles[id.x].pos += particles[id.x].vel * scene.dt;
    }
}

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) color: vec4f,
}

@vertex
fn place(
    @builtin(instance_index) index: u32,
    @location(0) corner: vec2f,
    @location(1) color: vec4f,
) -> Fragment {
    let particle = drawn[index];
    let centre = scene.camera * vec4f(particle.pos, 1);
    return Fragment(centre + vec4f(corner * particle.mass, 0, 0), color);
}

@fragment
fn shade(fragment: Fragment) -> @location(0) vec4f {
    return fragment.color;
}
