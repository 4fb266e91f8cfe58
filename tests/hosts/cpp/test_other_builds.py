"""Builds that we do not model, projects with several builds, and compilers other than clang."""

import json
import subprocess

import pytest

from shaderlayout.hosts.cpp.abi import machine_target
from support.cpp_hosts import read, read_all, refusal, sizes, write_files
from support.tools import need_tool

COUNTED = "#ifndef N\n#define N 1\n#endif\nstruct S { char a[N]; }; struct T { char a; };\n"
USE = '#include "s.hpp"\n'
WINDOWS = "x86_64-pc-windows-msvc"
LINUX = "--target=x86_64-linux-gnu"


def either(test):
    """A struct of 2 bytes if the test holds, and else of 4."""
    return f"#if {test}\nstruct S {{ short a; }};\n#else\nstruct S {{ int a; }};\n#endif\n"


def visual_studio(macros="", toolset="v143"):
    return f"""<Project><PropertyGroup><PlatformToolset>{toolset}</PlatformToolset></PropertyGroup>
    <ItemDefinitionGroup><ClCompile><PreprocessorDefinitions>{macros}</PreprocessorDefinitions>
    </ClCompile></ItemDefinitionGroup><ItemGroup><ClCompile Include="a.cpp"/></ItemGroup>
    </Project>"""


@pytest.mark.parametrize("beside", [{}, {"a.vcxproj": visual_studio()}])
@pytest.mark.parametrize(
    ("script", "text"),
    [
        ("CMakePresets.json", '{"cacheVariables": {"CMAKE_CXX_FLAGS": "-O2 -DN=8"}}'),
        ("CMakeUserPresets.json", '{"cacheVariables": {"N": "8"}}'),
        ("CMakeLists.txt", "define_everywhere(N=8)"),
        ("game.pro", "DEFINES += OTHER \\\n  N=8"),
        ("build.bat", "@echo off\r\ncl /DN=%COUNT% a.cpp\r\n"),
        ("build.ps1", 'cl /D "N=8" a.cpp'),
        ("tools/make.sh", 'glslc a.frag && c++ -DN="8" a.cpp'),
        ("app/build.gradle", "cppFlags '-DN=8'"),
        ("BUILD", 'cc_binary(name = "a", defines = ["N=8"])'),
        ("SConstruct", 'env.Append(CPPDEFINES=[("N", count)])'),
        ("build.zig", 'exe.root_module.addCMacro("N", "8");'),
        ("build.py", 'flags = ["-DN=" + str(count)]'),
        ("Game.Build.cs", 'PublicDefinitions.Add("N=8");'),
        (".vscode/tasks.json", '{"args": ["-DN=8"]}'),
        (".github/workflows/ci.yml", "env:\n  CXXFLAGS: -DN=8"),
    ],
)
def test_a_macro_that_any_build_file_names_leaves_no_verdict(script, text, beside):
    write_files({"s.hpp": COUNTED, "a.cpp": USE, script: text, **beside})
    found = refusal("s.hpp")
    assert found.code == "unseen-macro"
    assert found.span.path.replace("\\", "/") == script
    assert read("s.hpp", "T").layout.size == 1
    assert read("s.hpp", "S", "-DN=3").layout.size == 3


@pytest.mark.parametrize(
    ("script", "text"),
    [
        ("build.sh", "c++ -DMODE=$MODE a.cpp"),
        ("build.rs", 'cc::Build::new().define("MODE", mode)'),
        ("game.pro", "DEFINES += MODE=2"),
    ],
)
def test_a_macro_may_have_any_value_that_a_script_computes(script, text):
    write_files({"s.hpp": either("MODE == 2"), script: text})
    assert refusal("s.hpp").code == "unseen-macro"


@pytest.mark.parametrize(
    ("script", "text"),
    [
        ("build.sh", "c++ -DN=1 a.cpp  # Not -DN=8."),
        ("build.bat", "rem -DN=8\n%VULKAN_SDK%\\Bin\\glslc.exe -DN=8 a.frag"),
        ("build.sh", "echo a char struct S; c++ -DNEAR=8 a.cpp"),
        ("CMakeLists.txt", "if(N)\nmessage(N=8)\nendif()"),
        ("third_party/lib/build.sh", "c++ -DN=8 b.cpp"),
        ("build.sh", "c++ -Wno-bad-N a.cpp"),
        ("notes.txt", "-DN=8"),
        ("tests/test_builds.py", "run('-DN=8')"),
    ],
)
def test_a_script_that_cannot_change_the_layout_does_not_matter(script, text):
    write_files({"s.hpp": COUNTED, "a.cpp": USE, script: text})
    assert read("s.hpp").layout.size == 1


@pytest.mark.parametrize(
    "member",
    [
        "#if defined(FAST) && defined(WIDE)\nint b;\n#endif",
        "#ifdef FAST\n#ifdef WIDE\nint b;\n#endif\n#endif",
    ],
)
@pytest.mark.parametrize("script", ["c++ -DFAST -DWIDE a.cpp", 'OPTIONS="FAST WIDE"'])
def test_macros_that_count_only_together(member, script):
    write_files({"s.hpp": f"struct S {{ int a;\n{member}\n}};", "build.sh": script})
    assert refusal("s.hpp").code == "unseen-macro"
    assert read("s.hpp", "S", "-UFAST").layout.size == 4


def test_a_database_overrules_the_scripts():
    database = json.dumps([{"directory": ".", "file": "a.cpp", "command": "c++ a.cpp"}])
    write_files({"s.hpp": COUNTED, "a.cpp": USE, "a.pro": "DEFINES += N=8"})
    write_files({"compile_commands.json": database})
    assert read("s.hpp").layout.size == 1


def test_packing_in_a_batch_file():
    write_files({"s.hpp": "struct S { char a; int b; };", "misc/build.bat": "cl /Zp1 a.cpp"})
    assert "-fpack-struct=1" in refusal("s.hpp").message


def test_a_cuda_source_includes_a_header_as_any_other_does():
    header = COUNTED + "struct U { __host__ __device__ int get(); char a[N]; };"
    kernel = f"#include <cuda_runtime.h>\n#define N 8\n{USE}__global__ void run(S *s) {{}}"
    write_files({"s.hpp": header, "kernel.cu": kernel})
    assert read("s.hpp", "U").layout.size == 8
    write_files({"a.cpp": USE})
    assert sizes(read_all("s.hpp")) == [1, 8]


@pytest.mark.parametrize("script", ["Makefile", "CMakeLists.txt", "game.pro"])
def test_a_visual_studio_project_beside_another_build(script):
    write_files({"s.hpp": COUNTED, "a.cpp": USE, "a.vcxproj": visual_studio("N=2"), script: ""})
    found = {(host.abi, host.layout.size) for host in read_all("s.hpp")}
    assert found == {(machine_target(), 1), (WINDOWS, 2)}
    assert read("s.hpp", "S", LINUX).layout.size == 1


def test_a_script_counts_beside_visual_studio_when_both_build_for_windows():
    write_files({"s.hpp": COUNTED, "a.cpp": f"#include <windows.h>\n{USE}"})
    write_files({"a.vcxproj": visual_studio(), "CMakeLists.txt": "add_definitions(-DN=2)"})
    assert sizes(read_all("s.hpp")) == [1, 2]


@pytest.mark.parametrize(
    ("project", "macro"), [("a.vcxproj", "_WIN32"), ("a.xcodeproj/project.pbxproj", "__APPLE__")]
)
def test_each_system_gives_its_own_abi(project, macro, monkeypatch):
    monkeypatch.setattr("shaderlayout.hosts.cpp.abi._machine_system", lambda: "unknown-linux-gnu")
    write_files({"s.hpp": either(f"defined({macro})"), "a.cpp": USE, "Makefile": ""})
    write_files({project: visual_studio()})
    assert sizes(read_all("s.hpp")) == [2, 4]


@pytest.mark.parametrize(("toolset", "size"), [("v143", 2), ("ClangCL", 4)])
def test_visual_studios_toolset_says_whether_clang_compiles(toolset, size):
    write_files({"s.hpp": either("!defined(__clang__)"), "a.cpp": USE})
    write_files({"a.vcxproj": visual_studio(toolset=toolset)})
    assert read("s.hpp").layout.size == size


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
@pytest.mark.parametrize("test", ["defined(__clang__)", "__clang_major__ > 3", "__GNUC__ >= 5"])
def test_a_named_compiler_is_seen_as_it_sees_itself(compiler, test, monkeypatch):
    need_tool(compiler)
    monkeypatch.setenv("CXX", compiler)
    write_files({"s.hpp": f"#include <vector>\n{either(test)}"})
    size = read("s.hpp").layout.size
    write_files({"judge.cc": f'{either(test)}static_assert(sizeof(S) == {size}, "");'})
    subprocess.run([compiler, "-fsyntax-only", "judge.cc"], check=True)


@pytest.mark.parametrize("target", [LINUX, f"--target={WINDOWS}"])
def test_a_layout_that_depends_on_an_unknown_compiler_has_no_verdict(target):
    write_files(
        {"s.hpp": f"#define MAJOR __clang_major__\n{either('MAJOR')}struct T {{ int a; }};"}
    )
    found = refusal("s.hpp", "S", target)
    assert "or clang" in found.message and "`CXX`" in found.help
    assert read("s.hpp", "T", target).layout.size == 4
    assert read("s.hpp", "S", "--target=arm64-apple-macosx").layout.size == 2


def test_each_compiler_of_a_database_counts():
    entries = [{"directory": ".", "file": "a.cpp", "command": c} for c in ("g++", "clang++")]
    write_files({"s.hpp": either("__clang__"), "a.cpp": USE})
    write_files({"compile_commands.json": json.dumps(entries)})
    assert sizes(read_all("s.hpp", "S", LINUX, database="compile_commands.json")) == [2, 4]


@pytest.mark.parametrize(("count", "has_verdict"), [(3, True), (100, False)])
def test_too_many_settings_in_doubt_leave_no_verdict(count, has_verdict):
    """None of the macros changes the struct, but only a parse with each can show that."""
    tests = " || ".join(f"defined(M{n})" for n in range(count))
    header = f"#if {tests}\nstruct S {{ int a; }};\n#else\nstruct S {{ int a; }};\n#endif\n"
    flags = " ".join(f"-DM{n}" for n in range(count))
    write_files({"s.hpp": header, "a.cpp": USE, "build.sh": f"c++ {flags} a.cpp"})
    if has_verdict:
        assert read("s.hpp", "S").layout.size == 4
    else:
        assert "more of the build's settings than can be tried" in refusal("s.hpp").message
        assert read("s.hpp", "S", *flags.split()).layout.size == 4
