// Creates pipelines on the software driver under Vulkan's validation, which prints what is wrong.
// It is both C and C++, and is included after the generated header.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define INFO(type, name, tag) type name; memset(&name, 0, sizeof name); name.sType = VK_STRUCTURE_TYPE_##tag
#define MUST(call) if ((call) != VK_SUCCESS) { puts("failed: " #call); exit(1); }

static VkDevice device;
static VkRenderPass pass;

static void start(void) {
    const char* layer = "VK_LAYER_KHRONOS_validation";
    INFO(VkApplicationInfo, application, APPLICATION_INFO);
    application.apiVersion = VK_API_VERSION_1_2;
    INFO(VkInstanceCreateInfo, wanted, INSTANCE_CREATE_INFO);
    wanted.pApplicationInfo = &application;
    wanted.enabledLayerCount = 1;
    wanted.ppEnabledLayerNames = &layer;
    VkInstance instance;
    if (vkCreateInstance(&wanted, NULL, &instance) != VK_SUCCESS) exit(77);
    VkPhysicalDevice all[16];
    uint32_t count = 16;
    vkEnumeratePhysicalDevices(instance, &count, all);
    VkPhysicalDeviceProperties properties;
    do {
        if (!count) exit(77);
        vkGetPhysicalDeviceProperties(all[--count], &properties);
    } while (properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU);

    float priority = 1;
    INFO(VkDeviceQueueCreateInfo, queue, DEVICE_QUEUE_CREATE_INFO);
    queue.queueCount = 1;
    queue.pQueuePriorities = &priority;
    VkPhysicalDeviceFeatures features;
    vkGetPhysicalDeviceFeatures(all[count], &features);
    INFO(VkDeviceCreateInfo, info, DEVICE_CREATE_INFO);
    info.queueCreateInfoCount = 1;
    info.pQueueCreateInfos = &queue;
    info.pEnabledFeatures = &features;
    MUST(vkCreateDevice(all[count], &info, NULL, &device));

    VkSubpassDescription subpass;
    memset(&subpass, 0, sizeof subpass);
    INFO(VkRenderPassCreateInfo, passes, RENDER_PASS_CREATE_INFO);
    passes.subpassCount = 1;
    passes.pSubpasses = &subpass;
    MUST(vkCreateRenderPass(device, &passes, NULL, &pass));
}

static VkPipelineLayout layout_of(VkPipelineLayoutCreateInfo info, const VkDescriptorSetLayoutCreateInfo* sets) {
    VkDescriptorSetLayout layouts[8];
    for (uint32_t i = 0; i < info.setLayoutCount; i++) MUST(vkCreateDescriptorSetLayout(device, &sets[i], NULL, &layouts[i]));
    info.pSetLayouts = layouts;
    VkPipelineLayout layout;
    MUST(vkCreatePipelineLayout(device, &info, NULL, &layout));
    return layout;
}

static VkPipelineShaderStageCreateInfo stage_of(VkShaderStageFlagBits bit, const char* path, const char* entry, const VkSpecializationInfo* constants) {
    static uint32_t code[1 << 16];
    FILE* file = fopen(path, "rb");
    INFO(VkShaderModuleCreateInfo, module, SHADER_MODULE_CREATE_INFO);
    module.codeSize = fread(code, 1, sizeof code, file);
    module.pCode = code;
    fclose(file);
    INFO(VkPipelineShaderStageCreateInfo, stage, PIPELINE_SHADER_STAGE_CREATE_INFO);
    MUST(vkCreateShaderModule(device, &module, NULL, &stage.module));
    stage.stage = bit;
    stage.pName = entry;
    stage.pSpecializationInfo = constants;
    return stage;
}

static void compute(VkPipelineLayout layout, VkPipelineShaderStageCreateInfo stage) {
    INFO(VkComputePipelineCreateInfo, info, COMPUTE_PIPELINE_CREATE_INFO);
    info.layout = layout;
    info.stage = stage;
    VkPipeline pipeline;
    MUST(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
}

static void draw(VkPipelineLayout layout, VkPipelineShaderStageCreateInfo vertex, VkPipelineShaderStageCreateInfo fragment, const VkPipelineVertexInputStateCreateInfo* input) {
    VkPipelineShaderStageCreateInfo stages[] = {vertex, fragment};
    INFO(VkPipelineInputAssemblyStateCreateInfo, assembly, PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO);
    assembly.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
    INFO(VkPipelineRasterizationStateCreateInfo, raster, PIPELINE_RASTERIZATION_STATE_CREATE_INFO);
    raster.lineWidth = 1;
    VkViewport viewport = {0, 0, 1, 1, 0, 1};
    VkRect2D scissor = {{0, 0}, {1, 1}};
    INFO(VkPipelineViewportStateCreateInfo, view, PIPELINE_VIEWPORT_STATE_CREATE_INFO);
    view.viewportCount = view.scissorCount = 1;
    view.pViewports = &viewport;
    view.pScissors = &scissor;
    INFO(VkPipelineMultisampleStateCreateInfo, samples, PIPELINE_MULTISAMPLE_STATE_CREATE_INFO);
    samples.rasterizationSamples = VK_SAMPLE_COUNT_1_BIT;
    INFO(VkGraphicsPipelineCreateInfo, info, GRAPHICS_PIPELINE_CREATE_INFO);
    info.stageCount = 2;
    info.pStages = stages;
    info.pVertexInputState = input;
    info.pInputAssemblyState = &assembly;
    info.pRasterizationState = &raster;
    info.pViewportState = &view;
    info.pMultisampleState = &samples;
    info.layout = layout;
    info.renderPass = pass;
    VkPipeline pipeline;
    MUST(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
}
