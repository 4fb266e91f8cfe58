@block common
struct Wave { vec2 direction; float speed; };
@end

@vs ripple_vs
@include_block common
layout(binding = 0) uniform vs_params { mat4 mvp; vec3 eye; };
layout(binding = 1) uniform waves { Wave wave[2]; };
void main() { gl_Position = mvp[0]; }
@end

@fs ripple_fs
layout(binding = 2) uniform fs_params { vec3 tint; float alpha; };
layout(binding = 3) uniform fade { vec2 range; };
out vec4 color;
void main() { color = vec4(tint, alpha); }
@end
