"""A header is read as the project's builds see it."""

import json
import os

import pytest

from shaderlayout.hosts.cpp import parsing
from shaderlayout.hosts.cpp.abi import machine_target
from shaderlayout.hosts.cpp.flags import read_command, split_command
from shaderlayout.hosts.host_type import Sources
from support.cpp_hosts import offsets, read, read_all, read_each, refusal, sizes, write_files

COUNTED = "#pragma once\n#ifndef N\n#define N 4\n#endif\nstruct S { char a[N]; };\n"
USE = '#include "s.hpp"\n'
WINDOWS = "x86_64-pc-windows-msvc"


def write_database(*commands, directory=".", file="a.cpp", path="compile_commands.json"):
    entries = [{"directory": directory, "file": file, "command": each} for each in commands]
    write_files({path: json.dumps(entries)})


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"b.cpp": f"#define N 2\n{USE}"}, [2, 4]),
        ({"b.cpp": f"{USE}#undef N\n#define N 2\n"}, [4]),
        ({"b.cpp": "#define N 2\n"}, [4]),
        (
            {"b.cpp": '#include "pch.h"\n#include "e.h"\n', "pch.h": "#define N 2", "e.h": USE},
            [2, 4],
        ),
        ({"b.cpp": f"#define N 2\n#if 0\n{USE}#endif\n"}, [4]),
        ({"b.cpp": f"#define N 2\n#if 0\n{USE}#endif\n", "c.cpp": f"#define N 2\n{USE}"}, [2, 4]),
        (
            {
                "c.h": "#if BIG\n#define N 9\n#else\n#define N 2\n#endif",
                "b.cpp": f'#include "c.h"\n{USE}',
                "c.cpp": f'#define BIG 1\n#include "c.h"\n{USE}',
            },
            [2, 4, 9],
        ),
        (
            {
                "b.cpp": f'#define N M\n#include "x.h"\n{USE}',
                "c.cpp": f'#define N M\n#include "y.h"\n{USE}',
                "x.h": "const int M = 2;",
                "y.h": "const int M = 3;",
            },
            [2, 3, 4],
        ),
    ],
)
def test_each_source_that_includes_a_header_counts(files, expected):
    write_files({"s.hpp": COUNTED, "a.cpp": USE, **files})
    assert sizes(read_all("s.hpp")) == expected


@pytest.mark.parametrize(
    ("above", "is_packed"),
    [
        ("#pragma pack(1)", True),
        ("#  pragma pack( push, gpu, 1 )", True),
        ('_Pragma("pack(push, 1)")', True),
        ('#include "leaks.hpp"', True),
        ('#include "operator.hpp"', True),
        ("#include <pshpack1.h>", True),
        ('#define TIGHT _Pragma("pack(1)")\nTIGHT', True),
        ("#pragma pack(1)\n#pragma pack(push, 8)\n#pragma pack(pop)", True),
        ("#pragma pack(1)\n#pragma pack()", False),
        ("/*\n#pragma pack(1)\n*/", False),
    ],
)
def test_packing_above_the_include(above, is_packed):
    write_files({"s.hpp": "struct S { char a; float b; };", "leaks.hpp": "#pragma pack(1)\n"})
    write_files({"a.cpp": USE, "b.cpp": f"{above}\n{USE}", "operator.hpp": '_Pragma("pack(1)")'})
    assert sizes(read_all("s.hpp")) == ([5, 8] if is_packed else [8])


def test_a_header_that_needs_what_comes_before_it():
    write_files({"s.hpp": "struct S { V a; };", "v.h": "namespace m { using V = short; }"})
    write_files({"w.h": "namespace w { using V = double; }"})
    write_files({"a.cpp": f'#include "v.h"\nusing namespace m;\n{USE}'})
    host = read("s.hpp")
    assert (host.layout.size, host.configuration) == (2, "a.cpp")
    write_files({"b.cpp": f'#include "w.h"\nusing namespace w;\n{USE}'})
    assert sizes(read_all("s.hpp")) == [2, 8]


def test_a_source_that_lacks_a_header_leaves_the_layout_open():
    write_files({"s.hpp": COUNTED, "a.cpp": USE, "b.cpp": f'#include "generated.h"\n{USE}'})
    assert "generated.h" in refusal("s.hpp").message


def test_sources_that_cannot_differ_are_not_parsed(monkeypatch):
    write_files({"s.hpp": COUNTED})
    for n in range(30):
        write_files({f"own{n}.h": f"#pragma once\n#define M{n} 1\nstruct T{n} {{}};"})
        write_files({f"u{n}.cpp": f'#include "own{n}.h"\n#include <vector>\n{USE}int f{n}();'})
    parsed, real = [], parsing.Unit
    monkeypatch.setattr(parsing, "Unit", lambda *given: parsed.append(given) or real(*given))
    assert sizes(read_all("s.hpp")) == [4] and len(parsed) == 1


def test_the_projects_include_folders_are_found():
    write_files(
        {
            "app/src/s.hpp": '#include <Core\\Real.h>\n#include "near.h"\n#include <math.h>\n'
            "struct S { real a; near b; };",
            "engine/include/core/real.h": "typedef double real;",
            "app/include/near.h": "typedef char near[3];",
            "other/near.h": "typedef char near[100];",
            "engine/math.h": "#error not the C library's",
        }
    )
    assert read("app/src/s.hpp").layout.size == 16


def test_two_headers_that_are_equally_near_are_not_chosen_between():
    write_files({"s.hpp": '#include "real.h"\nstruct S { real a; };'})
    write_files({"x/real.h": "typedef float real;", "y/real.h": "typedef double real;"})
    assert "real.h" in refusal("s.hpp").message
    assert read("s.hpp", "S", "-Iy").layout.size == 8


@pytest.mark.parametrize(
    "command",
    [
        "g++ -DN=2 -flto -gsplit-dwarf -MD -MF a.d -o a.o -c a.cpp",
        "ccache clang++ -D N=2 -Xclang -load -Xclang evil.so -fplugin=evil.so -c a.cpp",
        "c++ @flags.rsp @a.modmap -c a.cpp",
        "c++ -include n.h -c a.cpp",
        "c++ -Xclang -include-pch -Xclang n.pch -Xclang -include -Xclang n.h -c a.cpp",
        "c++ -Wp,-DN=2 -c a.cpp",
        "cl.exe /nologo /TP /DN#2 /EHsc -MDd /Foa.obj /c a.cpp",
        r'"C:\Program Files\LLVM\bin\clang-cl.exe" -MT /D "N=2" /I"D:\my sdk\\" -- a.cpp',
        "cl /FIn.h /c a.cpp",
    ],
)
def test_a_builds_command(command):
    write_files({"s.hpp": COUNTED, "a.cpp": USE, "n.h": "#define N 2\n", "flags.rsp": '-g "-DN=2"'})
    write_database(command)
    before = sorted(os.listdir())
    host = read("s.hpp")
    assert host.layout.size == 2 and sorted(os.listdir()) == before
    assert host.abi == (WINDOWS if " /" in command else machine_target())


def test_each_configuration_of_a_build():
    write_files({"s.hpp": COUNTED, "a.cpp": USE, "unbuilt.cpp": f"#define N 9\n{USE}"})
    write_database("c++ -DN=1 -c a.cpp", "c++ -DN=2 -c a.cpp", "c++ -DN=2 -g -c a.cpp")
    hosts = read_all("s.hpp")
    assert sizes(hosts) == [1, 2]
    assert hosts[1].configuration == "command 2 for a.cpp in compile_commands.json"
    assert sizes(read_all("s.hpp", "S", "-UN", "-DN=3", database=".")) == [3]
    assert sizes(read_all("s.hpp", "S", "-I.")) == [4, 9]


def test_a_header_that_no_source_includes_borrows_a_command():
    write_files({"s.hpp": COUNTED, "a.cpp": ""})
    write_database("c++ -DN=2 -c ../a.cpp", file="../a.cpp", path="build/compile_commands.json")
    assert read("s.hpp").layout.size == 2
    write_files({"build/compile_commands.json": "[]"})
    assert read("s.hpp").layout.size == 4


def test_a_database_from_another_machine():
    write_files({"src/a.cpp": "#include <n.h>\n" + COUNTED, "x/n.h": "#define N 1", "y/n.h": ""})
    command = r"C:\VC\bin\Hostx64\arm64\cl.exe /ID:\game\x /IE:\sdk /c D:\game\src\a.cpp"
    write_database(command, directory=r"D:\game\build", file=r"D:\game\src\a.cpp")
    host = read("src/a.cpp")
    assert (host.layout.size, host.abi) == (1, "aarch64-pc-windows-msvc")


@pytest.mark.parametrize("text", ["{", "{}", "[1]", '[{"directory": ".", "file": "a.cpp"}]'])
def test_a_damaged_database(text):
    write_files({"a.cpp": COUNTED, "compile_commands.json": text})
    assert refusal("a.cpp").code == "invalid-compile-commands"


def test_a_response_file_that_cannot_be_read():
    write_files({"a.cpp": COUNTED, "loop.rsp": "@loop.rsp"})
    assert {refusal("a.cpp", "S", f"@{n}.rsp").code for n in ("loop", "gone")} == {
        "file-unreadable"
    }


def test_windows_quoting():
    words = split_command(r'C:\bin\cl.exe /I"C:\a b\\" /DS=\"x\" /IC:\c\d')
    assert words == [r"C:\bin\cl.exe", "/IC:\\a b\\", '/DS="x"', r"/IC:\c\d"]
    assert read_command(words, ".", Sources()).macros == (("S", '"x"'),)


@pytest.mark.parametrize(
    ("variable", "size"),
    [
        ("x86_64-linux-gnu-g++ -fpack-struct=2", 10),
        ("i686-linux-gnu-g++", 8),
        ("clang++ -m32", 8),
        ("em++", 8),
        ("cl", 8),
    ],
)
def test_cxx_needs_no_compiler(variable, size, monkeypatch):
    write_files({"s.hpp": "struct S { char a; long b; };"})
    monkeypatch.setenv("CXX", variable)
    assert read("s.hpp").layout.size == size


def test_a_header_is_c_or_cpp():
    write_files({"c.h": "struct S { int new; };", "cpp.h": '#include "v.inc"\nstruct S { V a; };'})
    write_files({"v.inc": "namespace m { struct V { int a; }; } using m::V;"})
    write_files({"both.h": "struct S { char a[sizeof('a')]; };"})
    assert [read(each).language for each in ("c.h", "cpp.h")] == ["c", "cpp"]
    assert read("c.h").declaration.type_name == "struct S"
    assert [read("both.h", "S", flag).layout.size for flag in ("-xc", "-std=c++17")] == [4, 1]
    write_files({"a.c": '#include "both.h"', "b.cpp": '#include "both.h"'})
    assert sizes(read_all("both.h")) == [1, 4]


@pytest.mark.parametrize(
    ("files", "abi"),
    [
        ({"a.cpp": f"#include <Windows.h>\n{USE}"}, WINDOWS),
        ({"a.cpp": f"#ifdef _WIN32\n#include <windows.h>\n#endif\n{USE}"}, machine_target()),
        ({"game.sln": ""}, WINDOWS),
        ({"game.sln": "", "CMakeLists.txt": ""}, machine_target()),
        ({"game.xcodeproj/project.pbxproj": ""}, "arm64-apple-macosx"),
        ({"a.cpp": f"#include <emscripten.h>\n{USE}"}, "wasm32-unknown-emscripten"),
    ],
)
def test_signs_of_the_abi(files, abi):
    write_files({"s.hpp": COUNTED, **files})
    assert read("s.hpp").abi == abi
    assert read("s.hpp", "S", "--target=aarch64-linux-gnu").abi == "aarch64-linux-gnu"


def test_a_target_that_clang_does_not_know():
    write_files({"s.hpp": COUNTED})
    assert "nonsense" in refusal("s.hpp", "S", "--target=nonsense").message


def test_a_big_endian_target_is_refused():
    write_files({"s.hpp": COUNTED})
    assert "big-endian" in refusal("s.hpp", "S", "--target=s390x-linux-gnu").message


def test_visual_studios_configurations():
    groups = "".join(
        f"<ItemDefinitionGroup Condition=\"'$(Configuration)|$(Platform)'=='{name}|x64'\">"
        f"<ClCompile>{settings}</ClCompile></ItemDefinitionGroup>"
        for name, settings in {
            "Debug": "<PreprocessorDefinitions>N=3;%(Inherited)</PreprocessorDefinitions>",
            "Release": "<StructMemberAlignment>1Byte</StructMemberAlignment>",
        }.items()
    )
    items = '<ItemGroup><ClCompile Include="src\\A.cpp" /></ItemGroup>'
    write_files({"game.vcxproj": f'<Project xmlns="urn:msbuild">{groups}{items}</Project>'})
    write_files({"src/a.cpp": COUNTED + "struct T { S s; double d; };"})
    found = {host.configuration: offsets(host) for host in read_all("src/a.cpp", "T")}
    source = os.path.join("src", "a.cpp")
    assert found == {f"{source} (Debug)": [0, 8], f"{source} (Release)": [0, 4]}


TWO = "<PreprocessorDefinitions>N=2;%(PreprocessorDefinitions)</PreprocessorDefinitions>"
ITEM = '<ItemGroup><ClCompile Include="a.cpp"/></ItemGroup>'


def for_all_files(settings, condition=""):
    group = f'<ItemDefinitionGroup Condition="{condition}">'
    return f"{group}<ClCompile>{settings}</ClCompile></ItemDefinitionGroup>"


@pytest.mark.parametrize(
    ("project", "size"),
    [
        (rf'<ImportGroup><Import Project="$(SolutionDir)Props\Two.props"/></ImportGroup>{ITEM}', 2),
        (f"""<Import Project="props/two.props" Condition="!Exists('a.cpp')"/>{ITEM}""", 4),
        (f'<ItemGroup><ClCompile Include="a.cpp">{TWO}</ClCompile></ItemGroup>', 2),
        (f'{ITEM}<ItemGroup><ClCompile Include="b.cpp">{TWO}</ClCompile></ItemGroup>', 4),
        (for_all_files(TWO) + ITEM.replace("a.cpp", r"**\*.cpp"), 2),
        (for_all_files(TWO) + for_all_files(TWO.replace("N=2", "M")) + ITEM, 2),
        (for_all_files(TWO) + for_all_files("<PreprocessorDefinitions/>") + ITEM, 4),
        (for_all_files(TWO, "'$(Unset)' != '' Or 'a' == 'b'") + ITEM, 4),
        (
            for_all_files(TWO.replace("2", "$(count)"), "'$(Count)' == '7'")
            + f"<PropertyGroup><Count>7</Count></PropertyGroup>{ITEM}",
            7,
        ),
    ],
)
def test_a_visual_studio_project_is_evaluated(project, size):
    write_files({"s.hpp": COUNTED, "a.cpp": USE, "game.sln": ""})
    write_files({"props/two.props": f"<Project>{for_all_files(TWO)}</Project>"})
    write_files({"game.vcxproj": f"<Project>{project}</Project>"})
    assert read("s.hpp").layout.size == size


def test_a_header_that_a_visual_studio_project_only_lists():
    items = '<ItemGroup><ClInclude Include="s.hpp"/></ItemGroup>'
    write_files({"s.hpp": COUNTED, "game.vcxproj": f"<Project>{items}</Project>"})
    write_files({"Directory.Build.props": f"<Project>{for_all_files(TWO)}</Project>"})
    assert read("s.hpp").layout.size == 2


def test_a_condition_that_only_msbuild_can_evaluate():
    group = for_all_files(TWO, "$(Name.StartsWith('a'))")
    write_files({"s.hpp": COUNTED, "a.cpp": USE, "a.vcxproj": f"<Project>{group}{ITEM}</Project>"})
    assert refusal("s.hpp").code == "unseen-macro"
    assert read("s.hpp", "S", "-UN").layout.size == 4


def test_macros_of_build_scripts():
    write_files({"s.hpp": COUNTED, "CMakeLists.txt": "add_compile_definitions(OTHER N=2) # -DN=7"})
    assert read("s.hpp").layout.size == 2
    write_files({"CMakeLists.txt": "if(SMALL)\n  add_definitions(-DN=2 -DOTHER)\nendif()"})
    found = refusal("s.hpp")
    assert "`N`" in found.message and str(found.span) == "CMakeLists.txt:2"
    assert read("s.hpp", "S", "-UN").layout.size == 4
    write_files({"CMakeLists.txt": "project(game)"})
    write_files({"s.hpp": "struct S {\n#ifndef NDEBUG\nint id;\n#endif\nfloat a; };"})
    assert "`NDEBUG`" in refusal("s.hpp").message


@pytest.mark.parametrize(
    ("command", "size"),
    [
        ("target_precompile_headers(a PRIVATE <vector> ${PROJECT_SOURCE_DIR}/src/pch.h)", 12),
        ('target_precompile_headers(a PUBLIC "$<$<COMPILE_LANGUAGE:CXX>:src/pch.h>")', 12),
        ("target_precompile_headers(a PRIVATE <fmt/core.h> <glm/glm.hpp>)", 8),
        ("add_compile_options(/FIsrc/pch.h)", 12),
        ("add_library(b b.cpp)\ntarget_precompile_headers(a PRIVATE src/pch.h)", 12),
        ("add_library(b b.cpp)\ntarget_compile_definitions(a PRIVATE N=8)", 12),
        ("add_compile_options(-Wall -fpack-struct=1)", 5),
        ("target_compile_options(a PRIVATE /W4 /Zp2)", 6),
    ],
)
def test_cmakes_precompiled_headers_and_packing(command, size):
    header = "#ifndef N\n#define N 1\n#endif\nstruct S { char a[N]; int b; };"
    write_files({"s.hpp": header, "a.cpp": USE, "src/pch.h": "#define N 8\n"})
    write_files({"CMakeLists.txt": f"add_executable(a a.cpp)\n{command}"})
    assert read("s.hpp").layout.size == size


@pytest.mark.parametrize(
    ("script", "text"),
    [
        ("CMakeLists.txt", "list(APPEND ALL N=8)\ntarget_compile_definitions(a PRIVATE ${ALL})"),
        ("CMakeLists.txt", 'set_target_properties(a PROPERTIES COMPILE_DEFINITIONS "M;N=8")'),
        ("CMakeLists.txt", "if(FAST)\ntarget_precompile_headers(a PRIVATE pch.h)\nendif()"),
        ("Makefile", "CFLAGS += -fpack-struct"),
        ("Makefile", "-include deps.mk\nCFLAGS += -include $(TOP)/pch.h"),
        ("config.mk", "CFLAGS += -D N=8"),
        ("meson.build", "executable('a', 'a.cpp', cpp_pch: 'pch.h')"),
        ("premake5.lua", 'defines "N=8"'),
        ("a.xcodeproj/project.pbxproj", 'GCC_PREPROCESSOR_DEFINITIONS = (\n"$(a)",\n"N=8",\n);'),
        ("a.xcconfig", "GCC_PREPROCESSOR_DEFINITIONS = $(inherited) N=8"),
    ],
)
def test_a_setting_that_a_source_may_get_leaves_no_verdict(script, text):
    header = "#ifndef N\n#define N 1\n#endif\nstruct S { char a[N]; int b; }; struct T { char a; };"
    write_files({"s.hpp": header, "a.cpp": USE, "pch.h": "#define N 8\n", script: text})
    assert refusal("s.hpp").code == "unseen-macro"
    assert read("s.hpp", "T").layout.size == 1


def test_a_header_of_an_objective_c_program():
    header = """#import <Foundation/Foundation.h>
    #include <simd/simd.h>
    typedef NS_ENUM(NSInteger, Slot) { SlotFirst = 0 };
    typedef struct { matrix_float4x4 m; vector_float3 v; float f; } S;"""
    source = '@interface View\n@end\n#import "types.h"\n@implementation View\n@end'
    write_files({"types.h": header, "view.m": source})
    assert offsets(read("types.h")) == [0, 64, 80]


@pytest.mark.parametrize(("encoding", "comment"), [("cp932", "座標の表"), ("big5", "成功")])
def test_a_comment_whose_last_byte_is_a_backslashs(encoding, comment, tmp_path):
    text = f"struct S {{\r\nfloat a; // {comment}\r\nfloat b;\r\n}};"
    (tmp_path / "s.hpp").write_bytes(text.encode(encoding))
    assert offsets(read("s.hpp")) == [0, 4]


def test_a_struct_that_two_types_share_brings_its_enums_to_both():
    inner = "enum E { X }; typedef E F; struct I { F e; };"
    write_files({"s.hpp": inner + "struct A { I i; }; struct B { I i; }; struct C { int i; };"})
    hosts = read_each("s.hpp", "ABC")
    assert [host.enums for host in hosts.values()] == [{"E", "F"}, {"E", "F"}, set()]
