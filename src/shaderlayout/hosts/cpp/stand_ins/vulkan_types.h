/* Stands in for the Vulkan structs that go into buffers. */
#ifndef VULKAN_CORE_H_
#define VULKAN_CORE_H_ 1
#define VULKAN_H_ 1
#include "c_library.h"

#define VK_NULL_HANDLE 0
#define VK_FALSE 0U
#define VK_TRUE 1U
#define VKAPI_ATTR
#define VKAPI_CALL

#ifdef __cplusplus
#define __STAND_IN_VK_ALIAS(name) namespace vk { typedef Vk##name name; }
#else
#define __STAND_IN_VK_ALIAS(name)
#endif
#define __STAND_IN_VK(name, ...) \
    typedef struct Vk##name { __VA_ARGS__; } Vk##name; __STAND_IN_VK_ALIAS(name)

typedef uint32_t VkBool32, VkFlags;
typedef uint64_t VkDeviceAddress, VkDeviceSize, VkFlags64;
typedef VkFlags VkGeometryInstanceFlagsKHR;

#if __SIZEOF_POINTER__ == 8
#define __STAND_IN_HANDLE(name) typedef struct name##_T *name;
#else
#define __STAND_IN_HANDLE(name) typedef uint64_t name;
#endif
__STAND_IN_HANDLE(VkBuffer);
__STAND_IN_HANDLE(VkDescriptorSet);
__STAND_IN_HANDLE(VkDeviceMemory);
__STAND_IN_HANDLE(VkImage);
__STAND_IN_HANDLE(VkImageView);
__STAND_IN_HANDLE(VkSampler);

__STAND_IN_VK(Extent2D, uint32_t width, height);
__STAND_IN_VK(Extent3D, uint32_t width, height, depth);
__STAND_IN_VK(Offset2D, int32_t x, y);
__STAND_IN_VK(Offset3D, int32_t x, y, z);
__STAND_IN_VK(Rect2D, VkOffset2D offset; VkExtent2D extent);
__STAND_IN_VK(Viewport, float x, y, width, height, minDepth, maxDepth);
__STAND_IN_VK(DispatchIndirectCommand, uint32_t x, y, z);
__STAND_IN_VK(DrawIndirectCommand,
    uint32_t vertexCount, instanceCount, firstVertex, firstInstance);
__STAND_IN_VK(DrawIndexedIndirectCommand,
    uint32_t indexCount, instanceCount, firstIndex; int32_t vertexOffset; uint32_t firstInstance);
__STAND_IN_VK(DrawMeshTasksIndirectCommandEXT, uint32_t groupCountX, groupCountY, groupCountZ);
__STAND_IN_VK(DrawMeshTasksIndirectCommandNV, uint32_t taskCount, firstTask);
__STAND_IN_VK(TraceRaysIndirectCommandKHR, uint32_t width, height, depth);
__STAND_IN_VK(StridedDeviceAddressRegionKHR,
    VkDeviceAddress deviceAddress; VkDeviceSize stride, size);
__STAND_IN_VK(AabbPositionsKHR, float minX, minY, minZ, maxX, maxY, maxZ);
__STAND_IN_VK(TransformMatrixKHR, float matrix[3][4]);
__STAND_IN_VK(AccelerationStructureBuildRangeInfoKHR,
    uint32_t primitiveCount, primitiveOffset, firstVertex, transformOffset);
__STAND_IN_VK(AccelerationStructureInstanceKHR,
    VkTransformMatrixKHR transform;
    uint32_t instanceCustomIndex : 24, mask : 8, instanceShaderBindingTableRecordOffset : 24;
    VkGeometryInstanceFlagsKHR flags : 8;
    uint64_t accelerationStructureReference);
#endif
