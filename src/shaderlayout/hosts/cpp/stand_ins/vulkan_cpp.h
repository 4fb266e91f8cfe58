// Stands in for Vulkan's C++ bindings, with their names for the types that go into buffers.
#pragma once
#include <vulkan/vulkan.h>

namespace vk {
typedef VkBool32 Bool32;
typedef VkDeviceAddress DeviceAddress;
typedef VkDeviceSize DeviceSize;
}
