#version 450
layout(local_size_x = 64) in;

struct Ball { vec3 position; float radius; vec3 velocity; };
layout(std140, binding = 0) uniform Step { float dt; vec3 gravity; mat3 tilt; };
layout(std430, binding = 1) buffer Balls { uint bounces; Ball balls[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= balls.length()) return;

    Ball ball = balls[i];
    ball.velocity += tilt * gravity * dt;
    ball.position += ball.velocity * dt;
    // The floor is at y = 0.
    if (ball.position.y < ball.radius) {
        ball.velocity.y = abs(ball.velocity.y);
        atomicAdd(bounces, 1);
    }
    balls[i] = ball;
}
