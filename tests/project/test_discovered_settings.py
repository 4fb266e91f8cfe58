"""The settings that a project's own files give its shaders."""

import pickle

import pytest

from shaderlayout.diagnostics.errors import Error
from shaderlayout.project.discovery.checking import check_project
from shaderlayout.project.discovery.files import find_files
from shaderlayout.project.discovery.settings import ProjectSettings
from shaderlayout.project.workspace import Workspace
from shaderlayout.readers.options import make_options

# DXC gives the elements a stride of 16 with `-spirv` alone, and otherwise of 12.
POINTS = "StructuredBuffer<float3> points;\n"
SIZED = "#ifndef N\n#define N 1\n#endif\nstruct S { float a[N]; }; StructuredBuffer<S> points;\n"
VULKAN, DIRECT3D = {"vk.cpp": "VkDevice device;"}, {"dx.cpp": "ID3D12Device *device;"}
LOADER = {"dx.cpp": 'ID3D12Device *device; auto shader = load("s/a.hlsl");'}
GL_LAYOUT = {"s/flags.cmake": "set(EXTRA -fvk-use-gl-layout)"}
OPEN = "open"


@pytest.fixture
def project(tmp_path):

    def project(files, root=".", **given):
        for name, text in {".git/HEAD": "", **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        settings = ProjectSettings(Workspace(make_options(**given)), find_files(root))
        return pickle.loads(pickle.dumps(settings))

    return project


def stride(settings, path="s/a.hlsl"):
    block = Workspace().read(path, settings.options_for(path)).blocks["points"]
    try:
        return block.size_for(1)
    except Error as error:
        assert error.diagnostic.code == "ambiguous-reading"
        return OPEN


DXC_CALLER = """IDxcCompiler3 *compiler;
void compile() {
    // args.push_back(L"-fvk-use-gl-layout");
    args.push_back(L"-T");
    switch (format) {
    case SPIRV:
        args.push_back(L"-spirv");
        %s
    }
}"""
DX_LAYOUT = 'args.push_back(L"-fvk-use-dx-layout");'


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, 12),
        (VULKAN, OPEN),
        (VULKAN | {"o.cpp": 'options.add("-fvk-use-gl-layout");'}, 16),
        (VULKAN | {"o.cpp": 'options.add("-fvk-use-dx-layout");'}, OPEN),
        ({"CMakeLists.txt": "add_shaders(FLAGS -fvk-use-scalar-layout)"}, OPEN),
        ({"c.sh": "dxc -spirv $1", "o.cpp": 'extra = L"-fvk-use-dx-layout";'}, OPEN),
        ({"c.sh": "dxc -spirv $1\n# or -fvk-use-dx-layout"}, 16),
        (DIRECT3D, 12),
        (VULKAN | DIRECT3D, OPEN),
        (VULKAN | LOADER, 12),
        (VULKAN | LOADER | {"common.cpp": 'load("a.hlsl");'}, OPEN),
        (VULKAN | LOADER | {"t/c.sh": "dxc -spirv $1"}, OPEN),
        (VULKAN | LOADER | {"bin/a.spv": ""}, OPEN),
        (DIRECT3D | {"external/vk.cpp": "VkDevice d;", "b.cpp": "// as VkDevice"}, 12),
        (DIRECT3D | {"s/CMakeLists.txt": "", "s/vk.cpp": "VkDevice device;"} | GL_LAYOUT, 16),
        (VULKAN | {"ProjectSettings/ProjectVersion.txt": ""}, 12),
        ({"s/get.sh": "unzip dxc.zip -d tools", "c.sh": "dxc -spirv $1"}, 16),
        ({"s/a.spv": ""}, OPEN),
        ({"s/a.spv": ""} | GL_LAYOUT, 16),
        ({"s/a.spv": "", "s/a_cs.cso": ""}, OPEN),
        ({"c.sh": 'for f in s/*.hlsl; do dxc -spirv -T cs_6_0 "$f"; done'}, 16),
        ({"c.sh": "# dxc -spirv s/a.hlsl\necho dxc -spirv s/a.hlsl"}, 12),
        ({"c.sh": 'F="-spirv"\n$SDK/dxc $F \\\n -fvk-use-dx-layout $1'} | VULKAN, 12),
        ({"c.sh": "dxc -spirv s/a.hlsl\ndxc -T cs_6_0 s/a.hlsl"}, OPEN),
        ({"c.sh": "dxc -spirv s/a.hlsl"} | DIRECT3D, OPEN),
        ({"c.bat": "set DXC=%SDK%\\dxc.exe\r\n%DXC% -spirv ^\r\n s\\a.hlsl\r\n"}, 16),
        ({"Makefile": "F := -spirv\n%.spv: %.hlsl\n\t$(DXC) $(F) $< -Fo $@\n"}, 16),
        ({"c.py": "run([dxc, '-spirv', '-T', profile, path])"}, 16),
        ({"c.py": "run(f'dxc -spirv -fvk-use-scalar-layout -T {p} {f}')"} | VULKAN, 12),
        ({"c.cpp": DXC_CALLER % DX_LAYOUT} | VULKAN | DIRECT3D, 12),
        ({"c.cpp": DXC_CALLER % f"if (x) {DX_LAYOUT}"} | VULKAN, OPEN),
        ({"c.cpp": DXC_CALLER % ""} | VULKAN, 16),
    ],
)
def test_target(project, files, expected):
    assert stride(project({"s/a.hlsl": POINTS, **files})) == expected


CMAKE = """find_program(TOOL NAMES dxc)
set(FLAGS -T cs_6_0)
%s
foreach(F ${SHADERS})
  add_custom_command(OUTPUT ${F}.bin
    COMMAND ${TOOL} ${FLAGS} ${F} DEPENDS ${F})
endforeach()
"""
VCXPROJ = """<Project xmlns="http://schemas.microsoft.com/developer/msbuild/2003">
<Import Project="all.props"/>
<ItemGroup><FxCompile Include="s\\a.hlsl">%s</FxCompile></ItemGroup></Project>"""
MACROS = "<PreprocessorDefinitions %s>%s</PreprocessorDefinitions>"
PROPS = "<Project><ItemDefinitionGroup><FxCompile>%s</FxCompile></ItemDefinitionGroup></Project>"
SHEET = {"all.props": PROPS % (MACROS % ("", "N=5"))}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"c.sh": "dxc -D N=3 s/a.hlsl\ndxc -DN=4 s/b.hlsl"}, 12),
        ({"c.sh": "dxc -DN=4 s/b.hlsl"}, 4),
        ({"c.sh": "dxc -DN=2 s/a.hlsl\ndxc -DN=4 s/a.hlsl"}, OPEN),
        ({"t/c.sh": "dxc -DN=4 a.hlsl", "t/a.hlsl": ""}, 4),
        ({"tools/c.sh": "dxc -DN=4 $1"}, OPEN),
        ({"c.bat": "fxc /T cs_5_0 /D N=2 %~dp0s\\a.hlsl"}, 8),
        ({"CMakeLists.txt": CMAKE % "list(APPEND FLAGS -DN=2)"}, 8),
        ({"CMakeLists.txt": CMAKE % "if(BIG)\n  list(APPEND FLAGS -DN=2)\nendif()"}, OPEN),
        ({"CMakeLists.txt": CMAKE % "add_definitions(-DN=2)"}, 4),
        ({"p.vcxproj": VCXPROJ % ""} | SHEET, 20),
        ({"p.vcxproj": VCXPROJ % (MACROS % ("", "X;%(PreprocessorDefinitions)"))} | SHEET, 20),
        ({"p.vcxproj": VCXPROJ % (MACROS % ("", "N=2"))} | SHEET, 8),
        ({"p.vcxproj": VCXPROJ % (MACROS % ("Condition=\"'$(C)'=='Debug'\"", "N=2"))}, OPEN),
        ({"p.vcxproj": "<FxCompile"}, 4),
    ],
)
def test_macros(project, files, expected):
    assert stride(project({"s/a.hlsl": SIZED, **files})) == expected


def test_the_users_flags_win(project):
    files = {"s/a.hlsl": POINTS, "s/b.hlsl": SIZED, "c.sh": "dxc -spirv -DN=2 $1"} | DIRECT3D
    files |= VULKAN
    assert stride(project(files)) == OPEN
    assert stride(project(files, direct3d=True)) == 12
    assert stride(project(files, flags="-spirv")) == 16
    assert stride(project(files, flags="-spirv -fvk-use-dx-layout")) == 12
    assert stride(project(files, flags="-DN=3"), "s/b.hlsl") == 12


def test_a_subfolder_is_read_with_the_whole_projects_settings(project):
    settings = project({"s/a.hlsl": POINTS, "tools/c.sh": "\ndxc -spirv $1"}, root="s")
    assert stride(settings) == 16
    (origin,) = settings.found_for("s/a.hlsl").origins
    assert (origin.setting, origin.path[-4:], origin.line) == ("-spirv", "c.sh", 2)


def test_an_include_is_found_by_its_unique_name(project):
    files = {"s/a.hlsl": '#include "lib/p.hlsli"\n', "vendor/x/lib/p.hlsli": POINTS}
    assert stride(project(files | {"other/p.hlsli": SIZED})) == 12
    with pytest.raises(Error, match=r"lib/p\.hlsli"):
        stride(project({"vendor/y/lib/p.hlsli": SIZED}))


def test_an_include_in_the_shaders_own_project_comes_first(project):
    files = {"s/a.hlsl": '#include "p.h"\n', "s/p.vcxproj": "", "s/x/p.h": POINTS, "t/p.h": SIZED}
    assert stride(project(files)) == 12


def test_a_setting_that_the_host_may_give_its_compiler_is_open(project):
    files = {"s/a.hlsl": "cbuffer points { float2x4 m; float4 v; };"} | DIRECT3D
    header = {"api.h": "#define D3DCOMPILE_PACK_MATRIX_ROW_MAJOR 8"}
    assert not project(files | header).options_for("s/a.hlsl").builds
    settings = project(files | {"c.cpp": "flags |= D3DCOMPILE_PACK_MATRIX_ROW_MAJOR;"})
    assert [each.label for each in settings.options_for("s/a.hlsl").builds] == ["no flags", "-Zpr"]


def test_an_include_for_cpp_alone_adds_no_folder(project):
    text = '#ifdef __cplusplus\n#include "a.h"\n#else\n#include "b.h"\n#endif\n'
    settings = project({"s/a.hlsl": text, "x/a.h": "", "y/b.h": ""})
    assert settings.options_for("s/a.hlsl").values("-I") == ["y"]


def test_slang_follows_the_hosts_api(project):
    assert stride(project({"s/a.slang": POINTS}), "s/a.slang") == OPEN
    assert stride(project(VULKAN), "s/a.slang") == 16


def test_wgpu_means_naga(project):
    assert project({"a.wgsl": ""}).options_for("a.wgsl").compiler is None
    settings = project({"Cargo.toml": '[dependencies]\nwgpu = "24"\n'})
    assert settings.options_for("a.wgsl").compiler == "naga"
    assert settings.options_for("src/main.rs").compiler == "naga"


def test_glsl_is_for_opengl_if_the_host_has_only_that(project):
    files = {"a.frag": "#version 450\n", "gl.c": "glShaderSource(s, 1, &t, 0);"}
    assert project(files).options_for("a.frag").opengl
    assert not project(files, flags="-V").options_for("a.frag").opengl
    assert not project(VULKAN).options_for("a.frag").opengl


def test_a_mismatch_says_where_the_flags_came_from(project):
    shader = "struct Ray { float3 origin; float3 direction; }; StructuredBuffer<Ray> rays;"
    host = "struct Ray { float origin[3]; float direction[3]; };"
    project({"a.hlsl": shader, "ray.h": host, "c.sh": "dxc -spirv a.hlsl"})
    (pair,) = check_project(Workspace(), ".").pairs
    notes = pair.result.findings[0].notes
    assert "`-spirv` is taken from c.sh" in notes


RAY = "struct Ray { float4 origin; %s direction; }; StructuredBuffer<Ray> rays;\n"
HOST_RAY = {"ray.h": "struct Ray { float origin[4]; float direction[4]; };"}


def test_a_binding_that_the_build_computes_does_not_stop_a_check(project):
    shader = RAY % "float4" + "[[vk::binding(0, SET)]] Texture2D images[];"
    project({"a.hlsl": shader, "c.sh": "dxc -spirv -DSET=$1 a.hlsl"} | HOST_RAY)
    (pair,) = check_project(Workspace(), ".").pairs
    assert pair.result.ok


@pytest.mark.parametrize(
    ("lines", "readings", "matches"),
    [
        ("#if M >= 6\n#endif", 2, True),
        ("#if M >= 6\n#if M == 8\n#define T int4\n#endif\n#endif", 4, False),
        ("#if M == 3\n#error\n#elif M == 7\n#define T int4\n#endif", 5, False),
        ("#if 1 / (M - 9) > 5\n#endif", 1, False),
        ("#define T vector<float, 4 - M / 9>", 10, False),
    ],
)
def test_each_shader_model_that_can_differ_is_read_and_no_other(project, lines, readings, matches):
    shader = f"#define M __SHADER_TARGET_MINOR\n#define T float4\n{lines}\n" + RAY % "T"
    settings = project({"a.hlsl": shader} | HOST_RAY | DIRECT3D)
    read = Workspace().read("a.hlsl", settings.options_for("a.hlsl"))
    assert len(read.alternatives) + 1 == readings
    (pair,) = check_project(Workspace(), ".").pairs
    assert pair.result.ok if matches else pair.result is None


@pytest.mark.parametrize(("hosts", "matches"), [(DIRECT3D, True), (DIRECT3D | VULKAN, None)])
def test_another_sign_is_a_warning_that_hides_no_other_fault(project, hosts, matches):
    shader = "struct Ray { uint steps; float2 origin; float3 tint; }; StructuredBuffer<Ray> rays;"
    host = "struct Ray { int steps; float origin[2]; float tint[3]; };"
    project({"a.hlsl": shader, "ray.h": host} | hosts)
    (pair,) = check_project(Workspace(), ".").pairs
    if matches:
        assert [(f.severity, f.code) for f in pair.result.findings] == [
            ("warning", "sign-mismatch")
        ]
    else:
        assert pair.outcome.code == "ambiguous-reading"


@pytest.mark.parametrize(
    ("otherwise", "has_verdict"), [("", True), ("ConstantBuffer<Ray> one_ray;", False)]
)
def test_a_build_without_the_buffer_has_no_say(project, otherwise, has_verdict):
    struct, buffer = (RAY % "float4").split("};")
    shader = f"{struct}}};\n#ifndef HEAP\n{buffer}#else\n{otherwise}\n#endif\n"
    project({"a.hlsl": shader, "c.sh": "dxc -O3 a.hlsl\ndxc -DHEAP a.hlsl"} | HOST_RAY)
    (pair,) = check_project(Workspace(), ".").pairs
    assert bool(pair.result) == has_verdict


def test_hlsl_with_a_name_like_a_builtin_of_glsl_is_read(project):
    project({"a.rchit": RAY % "float4" + "static float3 gl_Corner;"} | HOST_RAY)
    (pair,) = check_project(Workspace(), ".").pairs
    assert pair.result.ok


def test_an_unknown_base_class_hides_no_standard_integer(project):
    host = """#include <inttypes.h>
    #include "framework/app.h"
    struct Demo : App { struct Ray { float origin[4]; int32_t direction[4]; }; };"""
    project({"a.hlsl": RAY % "int4", "demo.cpp": host})
    (pair,) = check_project(Workspace(), ".").pairs
    assert pair.result.ok
