#pragma once

#include <array>
#include <cstdint>

#include <glm/glm.hpp>

namespace engine {

struct Light {
    glm::vec3 position;
    alignas(16) glm::vec3 color;
    float radius;
};

struct Scene {
    glm::mat4 view_projection;
    glm::mat3x4 normal_matrix;  // std140 pads each column of a mat3 to four floats.
    std::array<Light, 4> lights;
    std::uint32_t light_count;
};

}  // namespace engine
