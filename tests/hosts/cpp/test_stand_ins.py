"""Each stand-in against the real header, with every type that the stand-in declares."""

import re
from pathlib import Path

import pytest

from shaderlayout.hosts.cpp import parsing, stand_ins
from shaderlayout.types.layouts import StructLayout
from support.cpp_hosts import offsets, read, read_each, refusal, summary, write_files
from support.tools import run_tool

MINGW = "/usr/x86_64-w64-mingw32/include"
FOR_MINGW = ["--target=x86_64-w64-mingw32"]


def need_header(path, package):
    if not Path(path).exists():
        pytest.skip(f"needs {package}")


def names_in(file, pattern):
    return sorted(set(re.findall(pattern, Path(stand_ins.FOLDER, file).read_text())))


def compare(includes, types, flags, real_flags=()):
    """Have clang, with the real headers, assert what we read with none."""
    structs = [f"struct S{n} {{ char first; {type} value; }};" for n, type in enumerate(types)]
    write_files({"a.hpp": "\n".join([includes, *structs])})
    hosts = read_each("a.hpp", [f"S{n}" for n in range(len(types))], "-nostdinc", *flags)
    claims = []
    for (name, host), type in zip(hosts.items(), types, strict=True):
        value = host.layout.members[1]
        claims += [f"sizeof({name}) == {host.layout.size}", f"AT({name}, value) == {value.offset}"]
        if isinstance(value.layout, StructLayout):
            claims += member_claims(f"(({name} *)0)->value", name, value.layout, value.offset)
        elif (kind := getattr(getattr(value.layout, "scalar", None), "kind", None)) is not None:
            claims.append(f"({type}(-1) < 0) == {int(kind != 'uint')}")
    lines = ["#define AT __builtin_offsetof", *(f"static_assert({claim});" for claim in claims)]
    write_files({"claims.txt": "\n".join(['#include "a.hpp"', *lines])})
    options = ["-std=c++17", "-fsyntax-only", "-w", "-fno-access-control", *flags, *real_flags]
    run_tool("clang++", *options, "-xc++", "claims.txt")
    return hosts


def member_claims(value, owner, layout, start):
    for member in layout.members:
        if member.name and not member.bits:
            yield f"AT({owner}, value.{member.name}) == {start + member.offset}"
            yield f"sizeof({value}.{member.name}) == {member.size}"
            if scalar := getattr(member.layout, "scalar", None):
                is_signed = scalar.kind in ("int", "float")
                yield f"(decltype({value}.{member.name})(-1) < 0) == {int(is_signed)}"
        elif not member.bits:
            yield from member_claims(value, owner, member.layout, start + member.offset)


GLM_TYPES = """vec1 vec2 vec3 vec4 ivec3 uvec2 bvec3 dvec2 dvec3 dvec4 mat2 mat3 mat4 mat3x4 mat4x3
    mat3x2 dmat3 quat dquat u8vec4 i8vec3 u16vec2 i16vec3 i32vec3 u64vec2 i64vec4 f32vec3 f64mat4
    highp_vec3 lowp_uvec4 mediump_mat3 uint uint16 i64 float32 vec<3,float>""".split()


@pytest.mark.parametrize(
    "macros",
    [
        "",
        "DEFAULT_ALIGNED_GENTYPES",
        "INTRINSICS",
        "INTRINSICS DEFAULT_ALIGNED_GENTYPES",
        "INTRINSICS PURE DEFAULT_ALIGNED_GENTYPES",
        "INTRINSICS XYZW_ONLY DEFAULT_ALIGNED_GENTYPES",
        "QUAT_DATA_WXYZ SWIZZLE",
        "MICROSOFT",
        "MICROSOFT DEFAULT_ALIGNED_GENTYPES",
    ],
)
def test_glm(macros):
    need_header("/usr/include/glm/glm.hpp", "libglm-dev")
    flags = [f"-DGLM_FORCE_{each}" for each in macros.split()]
    flags += ["-D_MSC_EXTENSIONS"] if "MICROSOFT" in macros else []
    headers = ["glm", "gtc/quaternion", "gtc/type_precision", "gtc/vec1"]
    includes = "".join(f"#include <glm/{each}.hpp>\n" for each in headers)
    hosts = compare(includes, [f"glm::{each}" for each in GLM_TYPES], flags)
    [note] = hosts["S2"].diagnostics
    assert (note.severity, note.code, note.span.path) == ("note", "stand-in", "a.hpp")


def test_the_machines_own_glm_is_preferred():
    need_header("/usr/include/glm/glm.hpp", "libglm-dev")
    write_files({"a.hpp": "#include <glm/glm.hpp>\nstruct S { glm::vec3 a; glm::mat3 b; };"})
    real, stand_in = read("a.hpp"), read("a.hpp", "S", "-nostdinc")
    assert not real.diagnostics and summary(real.layout) == summary(stand_in.layout)
    for host in (real, stand_in):
        assert [each.type_name for each in host.declaration.members] == ["glm::vec3", "glm::mat3"]


def test_vulkan():
    need_header("/usr/include/vulkan/vulkan.h", "libvulkan-dev")
    structs = names_in("vulkan_types.h", r"(?m)^__STAND_IN_VK\((\w+)")
    types = [*names_in("vulkan_types.h", r"\bVk\w+"), *(f"Vk{each}" for each in structs)]
    compare("#include <vulkan/vulkan.h>", types, [])
    write_files({"b.cpp": "#define GLFW_INCLUDE_VULKAN\n#include <GLFW/glfw3.h>\n"})
    assert read("b.cpp", "vk::DrawIndirectCommand", "-nostdinc").layout.size == 16


def test_vulkans_cpp_bindings_are_parsed_only_for_a_type_that_needs_them(monkeypatch):
    need_header("/usr/include/vulkan/vulkan.hpp", "libvulkan-dev")
    types = "struct A { vk::Bool32 on; vk::DeviceAddress at; }; struct B { vk::ClearRect r; };"
    write_files({"a.cpp": f"#include <vulkan/vulkan.hpp>\n{types}"})
    passes, parse = [], parsing.Unit
    monkeypatch.setattr(parsing, "Unit", lambda *given: passes.append(given[2]) or parse(*given))
    assert read("a.cpp", "A").layout.size == 16
    assert not any(each.has_whole_library for each in passes)
    assert read("a.cpp", "B").layout.size == 24


def test_sdl():
    need_header("/usr/include/SDL2/SDL.h", "libsdl2-dev")
    types = names_in("sdl_types.h", r"\b(?:[SU]int\d+|SDL_(?!FColor)\w+)")
    compare("#include <SDL2/SDL.h>", types, [])


def test_opengl():
    need_header(f"{MINGW}/GL/glcorearb.h", "mingw-w64-x86-64-dev")
    types = names_in("opengl_types.h", r"\bGL[a-z]\w+")
    compare("#include <GL/glcorearb.h>", types, FOR_MINGW, ["-isystem", MINGW])


@pytest.mark.parametrize("flags", [[], ["-DUNICODE", "-D_UNICODE"]])
def test_windows(flags):
    need_header(f"{MINGW}/windows.h", "mingw-w64-x86-64-dev")
    typedefs = " ".join(names_in("windows_types.h", r"(?m)^typedef .*"))
    types = sorted({"_TCHAR", *re.findall(r"\b[A-Z][A-Z\d_]*[A-Z\d]\b", typedefs)})
    assert len(types) > 50
    includes = "#include <windows.h>\n#include <tchar.h>"
    compare(includes, types, FOR_MINGW + flags, ["-isystem", MINGW])


def test_direct3d():
    need_header(f"{MINGW}/windows.h", "mingw-w64-x86-64-dev")
    need_header("/usr/include/directx/d3d12.h", "directx-headers-dev")
    types = names_in("direct3d12.h", r"STRUCT\((D3D12_\w+)")
    real_flags = [
        "-I/usr/include/directx",
        "-isystem",
        MINGW,
        "-D__REQUIRED_RPCNDR_H_VERSION__=475",
    ]
    compare("#include <d3d12.h>", types, FOR_MINGW, real_flags)
    stand_in = read_each("a.hpp", types)
    for name, real in read_each("a.hpp", types, "-I/usr/include/directx").items():
        assert real.declaration.span.path == "/usr/include/directx/d3d12.h"
        assert summary(real.layout) == summary(stand_in[name].layout)


def test_directx_math():
    need_header(f"{MINGW}/directxmath.h", "mingw-w64-x86-64-dev")
    real = Path(MINGW, "directxmath.h").read_text()
    types = [f"XM{kind}{n}" for kind in ("FLOAT", "INT", "UINT") for n in (2, 3, 4)]
    types += ["XMFLOAT3X3", "XMFLOAT4X3", "XMFLOAT4X4", "XMFLOAT4A", "XMFLOAT4X4A", "XMMATRIX"]
    types = [f"DirectX::{each}" for each in types if each in real]
    assert len(types) > 5
    compare("#include <directxmath.h>", types, FOR_MINGW, ["-isystem", MINGW])


@pytest.mark.parametrize("header", ['"SimpleMath.h"', "<directxtk12/SimpleMath.h>"])
def test_simple_math(header):
    members = "Vector2 a; Matrix b; Vector3 c; Color d; Quaternion e; Ray f; Viewport g; float h;"
    text = f"#include {header}\nusing namespace DirectX::SimpleMath;\nstruct S {{ {members} }};"
    write_files({"a.hpp": text})
    assert offsets(read("a.hpp")) == [0, 8, 72, 84, 100, 116, 140, 164]


@pytest.mark.parametrize(("flags", "matrix"), [([], 16), (["-D_XM_NO_INTRINSICS_"], 12)])
def test_xna_math(flags, matrix):
    members = "XMFLOAT3 a; XMMATRIX b; FLOAT c; XMFLOAT4X4 d; XMFLOAT2 e;"
    write_files({"a.hpp": f"#include <xnamath.h>\nstruct S {{ {members} }};"})
    host = read("a.hpp", "S", *flags)
    assert offsets(host) == [0, matrix, matrix + 64, matrix + 68, matrix + 132]
    assert host.abi == "x86_64-pc-windows-msvc"


def test_apples_simd():
    """The sizes and alignments are those of the Metal Shading Language Specification."""
    expected = {
        "simd_float2": (8, 8),
        "vector_float3": (16, 16),
        "simd::uint4": (16, 16),
        "simd_uchar3": (4, 4),
        "simd_half3": (8, 8),
        "simd_packed_float4": (16, 4),
        "matrix_float3x3": (48, 16),
        "simd_float4x2": (32, 8),
        "simd::float2x4": (32, 16),
    }
    structs = [f"struct S{n} {{ {type} a; }};" for n, type in enumerate(expected)]
    write_files({"a.hpp": "\n".join(["#include <simd/simd.h>", *structs])})
    hosts = read_each("a.hpp", [f"S{n}" for n in range(len(expected))]).values()
    assert [(host.layout.size, host.layout.align) for host in hosts] == list(expected.values())
    assert all("apple" in host.abi for host in hosts)


def test_the_standard_libraries_and_intrinsics():
    types = (
        "std::uint8_t int16_t std::int64_t std::size_t std::uintptr_t std::array<float,3>".split()
    )
    includes = "#include <array>\n#include <cstdint>\n#include <cstddef>\n#include <immintrin.h>"
    write_files({"b.hpp": f"{includes}\nstruct S {{ char a; __m128 b; __m256d c; }};"})
    assert offsets(read("b.hpp", "S", "--target=x86_64-linux-gnu")) == [0, 16, 32]
    compare(includes, types[:-1], [])


def test_what_the_stand_in_lacks_does_not_choose_another_specialization():
    code = """#include <limits>
    #include <type_traits>
    template <class T, class = void> struct W { char a; };
    template <class T> struct W<T, std::enable_if_t<std::numeric_limits<T>::is_integer>> { T a; };
    struct S { W<int> w; };"""
    write_files({"a.hpp": code})
    assert read("a.hpp").layout.size == 4


@pytest.mark.parametrize("target", ["x86_64-pc-windows-msvc", "arm64-apple-macosx", "wasm32-wasi"])
def test_the_bundled_library_serves_every_target(target):
    headers = "array atomic complex string type_traits utility vector".split()
    code = """
    struct S {
        std::array<std::atomic<float>, 2> a; std::pair<int, int> b; std::complex<float> c;
        std::conditional_t<true, short, char> d; std::vector<int> e;
    };
    struct After { std::string name; float a; };
    """
    write_files({"a.hpp": "".join(f"#include <{each}>\n" for each in headers) + code})
    assert offsets(read("a.hpp", "S", f"--target={target}"))[:4] == [0, 8, 16, 24]
    if "msvc" in target:
        assert "`std::basic_string`" in refusal("a.hpp", "After", f"--target={target}").message
