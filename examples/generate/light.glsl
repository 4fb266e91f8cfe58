struct Light {
    vec3 color;
    float radius;
    float falloff[2];
};
