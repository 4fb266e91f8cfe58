#import scene::{Light, Fog}
#define SHADOWS

struct View {
    eye: vec3f,
#ifdef SHADOWS
    bias: vec2f,
#else
    unused: f32,
#endif
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage> sun: Light;
@group(0) @binding(2) var<uniform> tint: vec3f;
@group(0) @binding(3) var<uniform> scale: mat2x2f;

@fragment
fn main() -> @location(0) vec4f {
    return vec4f(view.eye * tint, sun.range);
}
