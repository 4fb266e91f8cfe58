// The usual first attempt at the `Light` of scene.frag.
#include <glm/glm.hpp>

struct Light {
    glm::vec3 position;
    glm::vec3 color;
    float radius;
};
