#include "scene.h"

int main() {
    engine::Scene scene{};
    return static_cast<int>(scene.light_count);
}
