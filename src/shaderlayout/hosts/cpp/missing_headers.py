"""What a header that was not found may have done, judging by its name."""

import re
from functools import lru_cache

# Headers of platforms and of widespread libraries. They define no macro of a project's own, and
# leave the packing as they found it.
_WELL_KNOWN = re.compile(
    r"(?:sys|linux|arpa|netinet|mach|android|x11|xcb|gl|gles\d?|egl|khr|glad|glfw|sdl\d?|vulkan|vma"
    r"|webgpu|directx|wrl|winrt|metal\w*|foundation|cocoa|appkit|uikit|quartzcore|core[a-z]+ion"
    r"|emscripten|assimp|boost|entt|fastgltf|fmt|gli|glslang|imgui|ktx|nlohmann|openxr|shaderc"
    r"|spdlog|spirv[\w-]*|stb|tracy|gtest|catch2|qt\w+|cub|thrust|hip"
    r"|jolt|physx|box2d|bullet\w*|eigen|freetype|fmod|rapidjson|yaml-cpp|cereal|sol)/.*"
    r"|(?:.*/)?(?:d3d|dxgi|dxc|dxva|d2d|dwrite|directx|xinput|xaudio|wincodec|winsock|windowsx"
    r"|shellscaling|pix3?\b|pix_|atl|sdl|imgui|stb_|tiny_?(?:gltf|obj)|cgltf|ktx|vk_mem_alloc"
    r"|vkbootstrap|wayland-|glfw|glad|gl3w|glew|meshoptimizer|glslang|shaderc|spirv|volk|vulkan"
    r"|cuda|curand|device_launch|optix)[\w-]*\.h(?:pp)?"
    r"|(?:unistd|fcntl|dirent|dlfcn|pthread|io|direct|conio|process|tchar|crtdbg|comdef|commctrl"
    r"|commdlg|shellapi|shlobj|shlwapi|shobjidl|strsafe|sdkddkver|initguid|psapi|dbghelp|dwmapi"
    r"|mmsystem|ppl|ppltasks|rpc|rpcndr|ole2|oaidl|ocidl|targetconditionals|omp"
    r"|emscripten|endian|byteswap|alloca|features|execinfo|libgen|poll|sched|semaphore|termios"
    r"|jni|zlib|comip|comutil|gdiplus|mmreg|objidl|oleauto|winuser|ws2tcpip|wincrypt"
    r"|windows\.[\w.]+|win(?:base|con|ioctl|nls|reg|sdkver|error|inet|http)|knownfolders|shlguid"
    r"|(?:acl|combase|debug|file|libloader|mf|mmdevice|synch|time|wts)api\d*|mf(?:error|idl|readwrite)"
    r"|audioclient|avrt|bcrypt|cfgmgr32|dbt|ddraw|dinput|dsound|dxdiag|gameinput|x3daudio|xapofx"
    r"|guiddef|hidsdi|imm|intsafe|interactioncontext|pathcch|propvarutil|tlhelp32|versionhelpers"
    r"|arm_neon|cpuid|cxxabi|ft2build|netdb|pwd|spawn|stdatomic|syslog|utime)\.h"
)
_SETS_PACKING = re.compile(
    r"(?:^|[/_.-])(?:(?:pu?sh|begin|start|enable|set)[_-]?(?:pack|align|struct)\w*"
    r"|(?:pack(?:ed|ing)?|align\w*)[_-]?(?:\d+|push|begin|start|on)\w*|packed)\.\w+$"
)
_PREDEFINED = re.compile(
    r"_(?!XM_|_?packed$)[A-Z_]\w*|(?:\w+_)?(?:HLSL|GLSL)|VULKAN|GL_\w+|WIN32|WIN64"
)
_HOLDS_SETTINGS = re.compile(r"conf|settings|options|defines|pch|precomp|prefix|glm")
_LIBRARY_SETTING = re.compile(r"GLM_\w+|VK_\w+|_XM_\w+")


@lru_cache(maxsize=4096)
def is_well_known(header: str) -> bool:
    return bool(_WELL_KNOWN.fullmatch(header.lower()))


@lru_cache(maxsize=4096)
def may_set_packing(header: str) -> bool:
    return bool(_SETS_PACKING.search(header.lower()))


def is_predefined(macro: str) -> bool:
    """Whether a macro tells the compiler, the platform or the shading language, as `HLSL` does."""
    return bool(_PREDEFINED.fullmatch(macro))


def may_define(
    header: str, is_quoted: bool, macro: str, is_tested_by_library: bool = False
) -> bool:
    """Whether the header could be where a macro is defined, in the project's real build."""
    if is_well_known(header):
        prefix = macro.strip("_").partition("_")[0].lower()
        return len(prefix) > 2 and header.lower().startswith(prefix) and macro != "VULKAN"
    if is_predefined(macro):
        return False
    if is_tested_by_library or _LIBRARY_SETTING.fullmatch(macro):
        # A project chooses a library's settings in a header of its own, not in another library's.
        return (is_quoted and "/" not in header) or bool(_HOLDS_SETTINGS.search(header.lower()))
    return True
