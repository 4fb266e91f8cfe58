"""Moving values between NumPy and a layout's bytes. Only this folder imports NumPy.

Each scalar, vector or matrix of a layout becomes one strided array over the buffer (`fields`),
however many arrays lie around it. In std430,

    struct Particle { vec3 position; float mass; };
    buffer Particles { uint count; Particle items[]; };

has the field `items.position` at offset 16, with shape (N, 3) and strides (16, 4). To pack,
`collect` makes one checked array of the user's values for each field, and `copying` moves them
all. So a bad value raises before any byte is written, and a million elements cost no Python loop.

`plan` holds what is worked out once for a layout and a choice of `matrices` and `missing`. A small
layout also gets a `pack` function written for it alone (`compiled`).
"""
