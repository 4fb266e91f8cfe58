#version 450

layout(location = 0) in vec2 corner;
layout(location = 0) out vec3 position;

layout(push_constant) uniform Tile { vec2 origin; } tile;

void main() {
    position = vec3(tile.origin + corner, 0.0).xzy;
}
