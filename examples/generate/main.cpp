#include <cstdio>
#include <vector>

#include "layouts.hpp"

int main() {
    gpu::Scene scene{};
    scene.turn = glm::mat3x4(glm::mat3(1.0f));
    scene.eye = {0.0f, 2.0f, 5.0f};
    scene.sun.falloff[1].value = 0.5f;

    std::vector<unsigned char> buffer(gpu::Lamps::size_for(100));
    gpu::Lamps::lamps_in(buffer.data())[99].color = {1.0f, 0.5f, 0.0f};

    std::printf("%zu bytes to binding %u, %zu to binding %u\n", sizeof scene, gpu::SCENE_BINDING,
                buffer.size(), gpu::LAMPS_BINDING);
}
