"""Small headers that stand in for well-known ones, and which names each answers to.

A stand-in declares only types and macros that can reach a buffer. Whatever it lacks is an error
where it is used, and so matters only to the types that use it.
"""

import os
import re
from functools import lru_cache
from typing import NamedTuple

FOLDER = os.path.dirname(os.path.realpath(__file__))

C_HEADERS = """
    assert.h ctype.h errno.h fenv.h inttypes.h locale.h malloc.h math.h memory.h setjmp.h
    signal.h stdio.h stdlib.h string.h strings.h time.h uchar.h wchar.h wctype.h sys/types.h
""".split()
CPP_HEADERS = """
    algorithm any array atomic barrier bit bitset cassert cctype cerrno cfenv cfloat charconv
    chrono cinttypes ciso646 climits clocale cmath codecvt compare complex concepts
    condition_variable coroutine csetjmp csignal cstdarg cstddef cstdint cstdio cstdlib cstring
    ctime cuchar cwchar cwctype deque exception execution expected filesystem format
    forward_list fstream functional future initializer_list iomanip ios iosfwd iostream istream
    iterator latch limits list locale map memory memory_resource mutex new numbers numeric
    optional ostream print queue random ranges ratio regex scoped_allocator semaphore set
    shared_mutex source_location span sstream stack stdexcept stop_token streambuf string
    string_view system_error thread tuple type_traits typeindex typeinfo unordered_map
    unordered_set utility valarray variant vector version
""".split()
INTRINSICS_HEADERS = """
    intrin.h immintrin.h x86intrin.h xmmintrin.h emmintrin.h pmmintrin.h tmmintrin.h smmintrin.h
    nmmintrin.h
""".split()
VULKAN_CPP_HEADERS = [
    f"vulkan/vulkan{part}.hpp" for part in ("", "_raii", "_hash", "_format_traits", "_to_string")
]
_COMPILER_HEADERS = "float.h limits.h stdalign.h stdarg.h stdbool.h stddef.h stdint.h".split()
_SYSTEM_HEADERS = frozenset([*C_HEADERS, *CPP_HEADERS, *INTRINSICS_HEADERS, *_COMPILER_HEADERS])


class StandIn(NamedTuple):
    """`names` matches the headers that it replaces, and `macros` the macros that it may lack."""

    file: str
    title: str
    names: str
    macros: str

    @property
    def path(self) -> str:
        return os.path.join(FOLDER, self.file)


def _one_of(names: list[str]) -> str:
    return "|".join(map(re.escape, names))


C_LIBRARY = StandIn("c_library.h", "the C library", _one_of(C_HEADERS), r"__GLIBC\w*|__WORDSIZE")
CPP_LIBRARY = StandIn(
    "cpp_library.h",
    "the C++ library",
    _one_of(CPP_HEADERS),
    r"__cpp_lib_\w+|_LIBCPP_VERSION|__GLIBCXX__|_MSVC_STL_\w+",
)
INTRINSICS = StandIn("intrinsics.h", "x86 intrinsics", _one_of(INTRINSICS_HEADERS), r"_MM_\w+")
VULKAN_CPP = StandIn(
    "vulkan_cpp.h", "Vulkan-Hpp", _one_of(VULKAN_CPP_HEADERS), r"VULKAN_(?:HPP|RAII)\w*"
)
# These are slow to parse, so they are stood in for even where they exist, until a type needs more.
SLOW = (C_LIBRARY, CPP_LIBRARY, INTRINSICS, VULKAN_CPP)
WINDOWS = StandIn(
    "windows_types.h",
    "Windows' headers",
    r"(?:windows|windef|minwindef|winnt|basetsd|wtypes|winsock2|unknwn|objbase|sal|wrl|wrl/client"
    r"|rpc|rpcndr|winapifamily|d3d1[01](?:_\d)?|dxgi(?:\d_\d)?)\.h",
    r"WINAPI_\w+|NTDDI_\w+|WINVER",
)
DIRECT3D12 = StandIn("direct3d12.h", "Direct3D 12", r"(?:directx/)?d3d12\.h", r"D3D12_\w+")
GLM = StandIn(
    "glm_types.h", "GLM", r"(?:glm/[\w/]+|glm|gt[cx]/\w+)\.hpp", r"GLM_VERSION\w*|GLM_CONFIG_\w+"
)
ALL = (
    *SLOW,
    WINDOWS,
    DIRECT3D12,
    StandIn(
        "directx_math.h",
        "DirectXMath",
        r"(?:directxmath/)?directx(?:math|packedvector|collision|colors)\.h",
        r"DIRECTX_MATH_VERSION",
    ),
    StandIn(
        "simple_math.h",
        "SimpleMath",
        r"(?:directxtk(?:12)?/)?simplemath\.h",
        r"DIRECTX_TOOLKIT_\w+",
    ),
    StandIn("xna_math.h", "XNA Math", r"xnamath\.h", r"XNAMATH_VERSION"),
    StandIn("generic_text.h", "`tchar.h`", r"tchar\.h", r"_INC_TCHAR"),
    StandIn(
        "vulkan_types.h",
        "Vulkan",
        r"vulkan/vulkan(?:_core)?\.h|(?:volk/)?volk\.h|(?:vma/)?vk_mem_alloc\.h",
        r"VK_(?:VERSION|API|HEADER|KHR|EXT|NV|AMD)_\w+",
    ),
    StandIn(
        "opengl_types.h",
        "OpenGL",
        r"gl/gl(?:ew|3w|corearb)?\.h|glad/(?:glad|gl)\.h|gles[23]/gl\d+\.h|opengl/gl3?\.h",
        r"GL_(?:VERSION|ARB|EXT|KHR|NV)_\w+",
    ),
    StandIn(
        "sdl_types.h", "SDL", r"(?:sdl[23]/)?sdl(?:_stdinc|_gpu|_rect|_pixels)?\.h", r"SDL_\w+"
    ),
    StandIn("glfw_includes.h", "GLFW", r"glfw/glfw3\.h", r"GLFW_VERSION\w+"),
    StandIn("apple_simd.h", "Apple's simd", r"simd/\w+\.h", r"SIMD_\w+"),
    GLM,
)


def is_system_header(name: str) -> bool:
    """Whether a header comes with a compiler or an SDK, and so is not searched for."""
    return name in _SYSTEM_HEADERS or for_header(name) in (WINDOWS, DIRECT3D12, VULKAN_CPP)


@lru_cache(maxsize=4096)
def for_header(name: str) -> StandIn | None:
    name = name.replace("\\", "/").lower()
    return next((each for each in ALL if re.fullmatch(each.names, name)), None)


def packing_pragma(name: str) -> str | None:
    """The one line that Windows' `pshpack4.h` and its kin consist of."""
    if found := re.fullmatch(r"pshpack(1|2|4|8|16)\.h", name.lower()):
        return f"#pragma pack(push, {found[1]})"
    return "#pragma pack(pop)" if name.lower() == "poppack.h" else None
