#ifndef LIGHTS_GLSL
#define LIGHTS_GLSL
struct Light {
    vec3 color;
    vec3 position;
};
#endif
