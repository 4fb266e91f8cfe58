"""Generated Vulkan code compiles, and creates pipelines that Vulkan's validation accepts."""

import random

import pytest

import shaderlayout
import support.devices  # noqa: F401 - Prepares Mesa's environment.
from generate.cases import ROUNDS
from generate.compilers import HOSTS, compile_c, need_header, run_built
from support.command import shaderlayout as command
from support.tools import run_tool

# A declaration, and an expression that reads a float from it.
BINDINGS = [
    ("uniform B@ { mat3 m; float x; } @", "@.x"),
    ("uniform B@ { float x; } @[2]", "@[1].x"),
    ("readonly buffer B@ { float x[]; } @", "@.x[0]"),
    ("uniform sampler2D @", "textureLod(@, vec2(0), 0).x"),
    ("uniform samplerCube @[3]", "textureLod(@[2], vec3(1), 0).x"),
    ("uniform texture2D @", "textureLod(sampler2D(@, smooth_), vec2(0), 0).x"),
    ("layout(rgba8) readonly uniform image2D @", "imageLoad(@, ivec2(0)).x"),
    ("uniform samplerBuffer @", "texelFetch(@, 0).x"),
    ("layout(r32f) readonly uniform imageBuffer @", "imageLoad(@, 0).x"),
]
INPUTS = [
    ("float", "", ["snorm16", "float32"]),
    ("vec3", ".x", ["unorm8x4", "float16x4", "float32x3"]),
    ("vec4", ".x", ["unorm10-10-10-2", "unorm8x4-bgra"]),
    ("uvec2", ".x", ["uint8x2", "uint32x2"]),
    ("ivec4", ".x", ["sint16x4"]),
    ("mat3", "[2].x", ["float32x3", "float16x4"]),
    ("vec2[2]", "[1].x", ["unorm16x2", "float32x2"]),
]
CONSTANTS = ["bool @ = true", "int @ = -3", "uint @ = 4000000000u", "float @ = 0.1", "double @ = 2"]
ENDINGS = {
    "vert": "gl_Position = vec4(sum);",
    "frag": "gl_FragDepth = sum;",
    "comp": "result = sum;",
}


def write_random_pipeline(folder, name, rng):
    """Write its stages. Returns the flags that go with them, and the C that creates it."""
    places = rng.sample([(set, binding) for set in (0, 1, 3) for binding in range(1, 5)], 5)
    bindings = [(f"r{at}", *place, *rng.choice(BINDINGS)) for at, place in enumerate(places)]
    flags, stages, used = [], [], set()
    for stage in rng.choice([["comp"], ["vert", "frag"], ["vert", "frag"]]):
        lines, terms = ["#version 450", "layout(binding = 0) uniform sampler smooth_;"], []
        for at, (own, set_, binding, declaration, term) in enumerate(bindings):
            lines.append(
                f"layout(set = {set_}, binding = {binding}) {declaration};".replace("@", own)
            )
            if at == 0 or rng.random() < 0.6:
                terms.append(term.replace("@", own))
                used |= {own} if "B@" in declaration else set()
        offset = rng.choice([0, 4, 16])
        lines.append(f"layout(push_constant) uniform P {{ layout(offset = {offset}) float p; }};")
        terms += rng.choice([["p"], []])
        for id, constant in enumerate(rng.sample(CONSTANTS, 3)):
            lines.append(f"layout(constant_id = {2 * id}) const {constant};".replace("@", f"c{id}"))
            terms.append(f"c{id}")
        for at in range(rng.randrange(5) if stage == "vert" else 0):
            type, part, formats = rng.choice(INPUTS)
            lines.append(f"layout(location = {3 * at}) in {type} a{at};")
            terms.append(f"a{at}{part}")
            flags += ["--vertex-format", f"{name}:a{at}={rng.choice(formats)}"]
            flags += rng.choice([[], ["--per-instance", f"{name}:a{at}"]])
        if stage == "comp":
            lines.append("layout(binding = 9) buffer Result { float result; };")
        total = " + ".join(f"float({term})" for term in terms)
        lines.append(f"void main() {{ float sum = {total}; {ENDINGS[stage]} }}")
        (folder / f"{name}.{stage}").write_text("\n".join(lines))
        run_tool(
            "glslangValidator", "-V", f"{name}.{stage}", "-o", f"{name}.{stage}.spv", cwd=folder
        )
        word = {"vert": "VERTEX", "frag": "FRAGMENT", "comp": "COMPUTE"}[stage]
        start = f"{name.upper()}_{word}"
        stages.append(
            f'stage_of(VK_SHADER_STAGE_{word}_BIT, "{name}.{stage}.spv", {start}_ENTRY_POINT, '
            f"&{start}_SPECIALIZATION)"
        )
    flags += [word for own in sorted(used)[:1] for word in ("--dynamic", f"{name}:{own}")]
    layout = f"layout_of({name.upper()}_PIPELINE_LAYOUT, {name.upper()}_SET_LAYOUTS)"
    if len(stages) == 1:
        return flags, f"compute({layout}, {stages[0]});"
    return flags, f"draw({layout}, {', '.join(stages)}, &{name.upper()}_VERTEX_INPUT);"


@pytest.fixture(scope="module")
def pipelines(tmp_path_factory):
    need_header("vulkan/vulkan_core.h")
    folder, rng = tmp_path_factory.mktemp("vulkan"), random.Random(1)
    made = [write_random_pipeline(folder, f"p{at}", rng) for at in range(3 * ROUNDS)]
    return folder, [flag for flags, _ in made for flag in flags], [call for _, call in made]


def validation_errors(pipelines, compiler, language, edit=str):
    folder, flags, calls = pipelines
    outcome = command("generate", folder, "--to", language, "--api", "vulkan", *flags)
    assert outcome.status == 0, outcome.err
    scope = "using namespace shaders;" if language == "cpp" else ""
    code = f'#include "{HOSTS}/vulkan.c"\n{scope}\nint main(void) {{ start(); {" ".join(calls)} }}'
    compile_c(folder, compiler, language, edit(outcome.out), code, "-Wl,--no-as-needed", "-lvulkan")
    done = run_tool(str(folder / "built"), cwd=folder, check=False)
    if done.returncode == 77:
        pytest.skip("needs lavapipe and Vulkan's validation layers")
    errors = [line for line in done.stdout.splitlines() if "Validation Error" in line]
    assert errors or done.returncode == 0, done.stdout
    return errors


@pytest.mark.parametrize(("compiler", "language"), [("gcc", "c"), ("clang++", "cpp")])
def test_random_pipelines_are_valid(pipelines, compiler, language):
    assert validation_errors(pipelines, compiler, language) == []


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("STORAGE_TEXEL", "UNIFORM_TEXEL"),
        (" | VK_SHADER_STAGE_FRAGMENT_BIT", ""),
        ("_SINT", "_SNORM"),
    ],
)
def test_validation_would_see_a_fault(pipelines, right, wrong):
    assert validation_errors(pipelines, "gcc", "c", lambda text: text.replace(right, wrong))


def test_constants_keep_their_values(tmp_path):
    need_header("vulkan/vulkan_core.h")
    text = """#version 450
        #extension GL_EXT_shader_explicit_arithmetic_types : require
        layout(local_size_x = 8, local_size_x_id = 9) in;
        layout(constant_id = 0) const float gain = 0.1;
        layout(constant_id = 1) const bool lit = true;
        layout(constant_id = 2) const double third = 1.0lf / 3.0lf;
        layout(constant_id = 3) const int taps = 2;
        layout(constant_id = 4) const float16_t half_ = 1.5hf;
        void main() {}"""
    shader = shaderlayout.parse(text, path="k.comp", constants={"taps": -7})
    code = """int main(void) {
        const KComputeConstants* c = K_COMPUTE_SPECIALIZATION.pData;
        return !(c->gain == 0.1f && c->lit == VK_TRUE && c->third == 1.0 / 3.0 && c->taps == -7
            && c->half_ == 0x3e00 && c->local_size_x == 8
            && K_COMPUTE_SPECIALIZATION.mapEntryCount == 6);
    }"""
    compile_c(tmp_path, "clang", "c", shaderlayout.generate(shader, "c", api="vulkan"), code)
    run_built(tmp_path)


def test_every_stage_and_unbounded_arrays_compile(tmp_path):
    need_header("vulkan/vulkan_core.h")
    text = """#version 460
        #extension GL_EXT_ray_query : require
        #extension GL_EXT_nonuniform_qualifier : require
        layout(set = 2, binding = 0) uniform accelerationStructureEXT scene;
        layout(set = 2, binding = 1) uniform sampler2D maps[];
        layout(set = 2, binding = 2, input_attachment_index = 0) uniform subpassInput last;
        void main() { scene; maps[0]; last; }"""
    stages = "vert tesc tese geom frag comp task mesh rgen rint rahit rchit rmiss rcall".split()
    shaders = [shaderlayout.parse(text, path=f"all.{stage}") for stage in stages]
    header = shaderlayout.generate(shaders, "cpp", api="vulkan", array_lengths={"maps": 99})
    code = """using namespace shaders;
        static_assert(RAY_TRACING_SET_LAYOUTS[1].bindingCount == 0);
        static_assert(RAY_TRACING_SET_2_BINDINGS[1].descriptorCount == 99);
        static_assert(RAY_TRACING_SET_2_BINDINGS[0].stageFlags == 0x3f00);
        static_assert(ALL_SET_2_BINDINGS[2].stageFlags == 0xdf);
        static_assert(ALL_COMPUTE_SET_2_BINDINGS[2].stageFlags == 0x20);"""
    compile_c(tmp_path, "g++", "cpp", header, code, "-c")
