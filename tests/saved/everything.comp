#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 8, local_size_y = 4) in;
layout(constant_id = 3) const int TAPS = 2;
layout(constant_id = 4) const float GAIN = 0.5;

struct Light { vec3 color; mat3x2 cone; };
layout(buffer_reference) buffer Node;
layout(buffer_reference, scalar) buffer Node { Node next; dvec3 at; };
layout(set = 1, binding = 2, row_major) uniform Scene { Light lights[2]; float w[TAPS]; bool on; } scenes[3];
layout(std430, binding = 0) readonly buffer Lights { uint count; Light all[]; };
layout(push_constant) uniform Push { layout(offset = 16) Node head; };
layout(binding = 1) uniform sampler2D maps[4];

void main() {}
