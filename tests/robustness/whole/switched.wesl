import package::scene::Fog;

@if(WIDE)
struct Sample { value: vec4f }
@else
struct Sample { value: f32 }

struct View {
    eye: vec3f,
    @if(!WIDE) bias: vec2f,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage> samples: array<Sample>;
@group(0) @binding(2) var<uniform> fog: Fog;
@group(0) @binding(3) var<uniform> scale: mat2x2f;

@fragment
fn main() -> @location(0) vec4f {
    return vec4f(view.eye, fog.density);
}
