struct Corner {
    @location(0) position: vec2f,
    @location(1) uv: vec2f,
}

struct Sprite {
    @location(2) center: vec2f,
    @location(3) tint: vec4f,
}

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) tint: vec4f,
}

@vertex
fn vs_main(corner: Corner, sprite: Sprite) -> Fragment {
    return Fragment(vec4f(sprite.center + corner.position, 0, 1), corner.uv, sprite.tint);
}
