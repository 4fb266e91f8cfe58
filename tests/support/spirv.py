"""Khronos's SPIR-V tools."""

import json
import struct

from support.tools import run_tool

# The flags under which spirv-val checks each of our forms.
FORM_FLAGS = {
    "strict": (),
    "relaxed": ("--relax-block-layout",),
    "uniform-buffer-standard": ("--relax-block-layout", "--uniform-buffer-standard-layout"),
    "scalar": ("--scalar-block-layout",),
}


def module_text(annotations, declarations, model="GLCompute", interface=""):
    """The assembly of a module whose entry point does nothing. It declares `%uint` already."""
    return f"""
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint {model} %main "main" {interface}
        {annotations}
        %void = OpTypeVoid
        %signature = OpTypeFunction %void
        %uint = OpTypeInt 32 0
        {declarations}
        %main = OpFunction %void None %signature
        %entry = OpLabel
        OpReturn
        OpFunctionEnd
    """


def assemble(folder, text, name="module.spv", version="spv1.3"):
    run_tool("spirv-as", "--target-env", version, "-o", folder / name, "-", input=text)
    return folder / name


def compile_all(folder, sources, *flags):
    """The binaries of many GLSL shaders, from one call. `sources` maps file names to text."""
    for name, text in sources.items():
        (folder / name).write_text(text)
    run_tool("glslc", "-c", *flags, *sources, cwd=folder)
    return [folder / f"{name}.spv" for name in sources]


def complaint(path, *flags, environment="vulkan1.0"):
    """What spirv-val says against a module; empty if it is valid."""
    done = run_tool("spirv-val", "--target-env", environment, *flags, path, check=False)
    return done.stderr if done.returncode else ""


def reflect(path):
    return json.loads(run_tool("spirv-cross", path, "--reflect").stdout)


def to_words(data):
    return list(struct.unpack(f"<{len(data) // 4}I", data))


def to_bytes(words, order="<"):
    return struct.pack(f"{order}{len(words)}I", *words)


def instructions(words):
    """The position and the opcode of each."""
    position = 5
    while position < len(words):
        yield position, words[position] & 0xFFFF
        position += words[position] >> 16
