"""Running a SPIR-V compute shader on Mesa's software Vulkan, just as the compiler wrote it.

wgpu and OpenGL both rewrite a module first, and refuse Direct3D's cbuffer packing.
"""

import ctypes
import functools
import struct

import pytest

import support.devices  # noqa: F401 - Prepares Mesa's environment.

UNIFORM, STORAGE = 6, 7  # VkDescriptorType
_COMPUTE_STAGE, _COMPUTE_BIND_POINT, _CPU, _ANY_BUFFER_USE = 0x20, 1, 4, 0x30
_VULKAN_1_2 = 1 << 22 | 2 << 12


class Record(ctypes.c_void_p):
    """A pointer to a C struct, which keeps alive what the struct points to."""

    def __init__(self, format, *fields):
        self.fields = fields
        plain = [field.value if isinstance(field, ctypes.c_void_p) else field for field in fields]
        self.memory = ctypes.create_string_buffer(struct.pack(f"{format}0P", *plain))
        super().__init__(ctypes.addressof(self.memory))


def info(structure_type, format, *fields):
    return Record(f"IP{format}", structure_type, 0, *fields)


@functools.cache
def _library():
    try:
        return ctypes.CDLL("libvulkan.so.1")
    except OSError:
        pytest.skip("needs the Vulkan loader")


def call(name, *arguments):
    return getattr(_library(), f"vk{name}")(*arguments)


def made(name, *arguments):
    """The handle that a function leaves in its last argument."""
    handle = ctypes.c_void_p()
    call(name, *arguments, ctypes.byref(handle))
    assert handle, f"vk{name} failed"
    return handle


@functools.cache
def _device():
    application = info(0, "PIPII", 0, 0, 0, 0, _VULKAN_1_2)
    instance = made("CreateInstance", info(1, "IPIPIP", 0, application, 0, 0, 0, 0), None)
    count, found = ctypes.c_uint32(16), (ctypes.c_void_p * 16)()
    call("EnumeratePhysicalDevices", instance, ctypes.byref(count), found)
    for physical in map(ctypes.c_void_p, found[: count.value]):
        properties, features = Record("1024x"), Record("1024x")
        call("GetPhysicalDeviceProperties", physical, properties)
        if struct.unpack_from("5I", properties.memory)[4] == _CPU:
            call("GetPhysicalDeviceFeatures", physical, features)
            queue = info(2, "IIIP", 0, 0, 1, Record("f", 1.0))
            wanted = info(3, "IIPIPIPP", 0, 1, queue, 0, 0, 0, 0, features)
            return made("CreateDevice", physical, wanted, None)
    pytest.skip("needs Mesa's lavapipe")


def create(kind, description):
    return made(f"Create{kind}", _device(), description, None)


def _buffer(data):
    """The buffer and its memory, which is mapped."""
    device, start = _device(), ctypes.c_uint64(0)
    buffer = create("Buffer", info(12, "IQIIIP", 0, len(data), _ANY_BUFFER_USE, 0, 0, 0))
    memory = made("AllocateMemory", device, info(5, "QI", len(data) + 256, 0), None)
    call("BindBufferMemory", device, buffer, memory, start)
    address = made("MapMemory", device, memory, start, ctypes.c_uint64(len(data)), 0)
    ctypes.memmove(address, data, len(data))
    return buffer, address


def _pipeline(spirv, set_layout):
    push_range = Record("III", _COMPUTE_STAGE, 0, 128)
    layout = create(
        "PipelineLayout", info(30, "IIPIP", 0, 1, Record("P", set_layout), 1, push_range)
    )
    code = Record(f"{len(spirv)}s", spirv)
    module = create("ShaderModule", info(16, "INP", 0, len(spirv), code))
    stage = (18, 0, 0, _COMPUTE_STAGE, module, Record("5s", b"main"), 0)
    wanted = info(29, "I0PIPIIPPPPPi", 0, *stage, layout, 0, 0)
    return layout, made("CreateComputePipelines", _device(), None, 1, wanted, None)


def run_spirv(spirv, buffers, groups, push=b""):
    """`buffers` has a descriptor type and bytes for each binding. Gives the bytes after."""
    device, count = _device(), len(buffers)
    slots = [part for at, (type, _) in buffers.items() for part in (at, type, 1, _COMPUTE_STAGE, 0)]
    set_layout = create(
        "DescriptorSetLayout", info(32, "IIP", 0, count, Record("IIIIP" * count, *slots))
    )
    layout, pipeline = _pipeline(spirv, set_layout)
    sizes = Record("4I", UNIFORM, count, STORAGE, count)
    pool = create("DescriptorPool", info(33, "IIIP", 0, 1, 2, sizes))
    set = made("AllocateDescriptorSets", device, info(34, "PIP", pool, 1, Record("P", set_layout)))
    addresses = {}
    for binding, (type, data) in buffers.items():
        buffer, addresses[binding] = _buffer(data)
        write = info(
            35, "PIIIIPPP", set, binding, 0, 1, type, 0, Record("PQQ", buffer, 0, len(data)), 0
        )
        call("UpdateDescriptorSets", device, 1, write, 0, None)

    command_pool = create("CommandPool", info(39, "II", 0, 0))
    commands = made("AllocateCommandBuffers", device, info(40, "PII", command_pool, 0, 1))
    call("BeginCommandBuffer", commands, info(42, "IP", 0, 0))
    call("CmdBindPipeline", commands, _COMPUTE_BIND_POINT, pipeline)
    call(
        "CmdBindDescriptorSets",
        commands,
        _COMPUTE_BIND_POINT,
        layout,
        0,
        1,
        Record("P", set),
        0,
        None,
    )
    if push:
        call("CmdPushConstants", commands, layout, _COMPUTE_STAGE, 0, len(push), push)
    call("CmdDispatch", commands, *groups)
    call("EndCommandBuffer", commands)
    queue = made("GetDeviceQueue", device, 0, 0)
    call("QueueSubmit", queue, 1, info(4, "IPPIPIP", 0, 0, 0, 1, Record("P", commands), 0, 0), None)
    call("QueueWaitIdle", queue)
    call("DestroyPipeline", device, pipeline, None)
    return {at: ctypes.string_at(addresses[at], len(data)) for at, (_, data) in buffers.items()}
