"""Generated TypeScript and Rust compile, and wgpu creates pipelines from the values in them."""

import json
import random
import re

import pytest

import shaderlayout
from generate.cases import ROUNDS
from generate.compilers import HOSTS, compile_rust, compile_typescript, run_built, webgpu_types
from shaderlayout.shader.vertex_formats import WEBGPU_FORMATS
from support.devices import need_current_naga, webgpu_device
from support.tools import run_tool

# A declaration, and a use of it.
BINDINGS = [
    ("<uniform> @: mat3x3f", "@"),
    ("<storage> @: array<vec3f>", "@[0]"),
    (" @: texture_2d<f32>", "textureSampleLevel(@, @_sampler, vec2f(), 0)"),
    (" @: texture_cube_array<f32>", "textureSampleLevel(@, @_sampler, vec3f(), 0, 0)"),
    (" @: texture_3d<u32>", "textureDimensions(@)"),
    (" @: texture_1d<i32>", "textureDimensions(@)"),
    (" @: texture_multisampled_2d<f32>", "textureDimensions(@)"),
    (" @: texture_depth_2d_array", "textureSampleCompareLevel(@, shadow, vec2f(), 0, 0)"),
]
WRITABLE = [
    ("<storage, read_write> @: array<u32>", "@[0]"),
    (" @: texture_storage_2d<rgba8unorm, write>", "textureDimensions(@)"),
    (" @: texture_storage_3d<rg32float, write>", "textureDimensions(@)"),
]
# wgpu-py 0.33 cannot be given the packed format, and aborts on the one in BGRA order.
FORMATS = [
    each
    for each in WEBGPU_FORMATS.values()
    if each.stored.size < 8 and not (each.is_packed or each.is_bgra)
]
NAMES = [f"p{at}" for at in range(4 * ROUNDS)]


def random_module(name, rng, choices):
    """The text of a module with one pipeline. What goes with it is added to `choices`."""
    is_compute = rng.random() < 0.3
    lines = [
        "@group(0) @binding(0) var shadow: sampler_comparison;",
        "@id(7) override gain: f32; override flipped = false;",
    ]
    uses = [["_ = gain;"], ["_ = flipped;"]]
    for at in range(rng.randrange(6)):
        own, group = f"r{at}", rng.choice([0, 1, 3])
        declaration, use = kind = rng.choice(BINDINGS + WRITABLE)
        lines.append(f"@group({group}) @binding({2 * at + 1}) var{declaration.replace('@', own)};")
        lines.append(f"@group({group}) @binding({2 * at + 2}) var {own}_sampler: sampler;")
        for stage in [1] if kind in WRITABLE else rng.choice([[0], [1], [0, 1]]):
            uses[stage].append(f"_ = {use.replace('@', own)};")
        if rng.random() < 0.5 and (declaration.startswith("<") or "_sampler" in use):
            choices["unfilterable" if "_sampler" in use else "dynamic"].append(f"{name}:{own}")
    first, second = map(" ".join, uses)
    if is_compute:
        return "\n".join([*lines, f"@compute @workgroup_size(4) fn größe() {{ {first} {second} }}"])
    inputs = []
    for at, format in enumerate(rng.sample(FORMATS, rng.randrange(9))):
        inputs.append(f"@location({at}) a{at}: vec4{format.input_kind[0]}")
        choices["vertex_formats"][f"{name}:a{at}"] = format.name
        choices["per_instance"] += rng.choice([[], [f"{name}:a{at}"]])
    position = "@builtin(position) vec4f"
    lines.append(f"@vertex fn vs({', '.join(inputs)}) -> {position} {{ {first} return vec4f(); }}")
    lines.append(f"@fragment fn fs() -> @location(0) vec4f {{ {second} return vec4f(); }}")
    return "\n".join(lines)


@pytest.fixture(scope="module")
def modules():
    rng = random.Random(2)
    choices = {"dynamic": [], "unfilterable": [], "per_instance": [], "vertex_formats": {}}
    texts = {name: random_module(name, rng, choices) for name in NAMES}
    shaders = [shaderlayout.parse(text, path=f"{name}.wgsl") for name, text in texts.items()]
    return texts, shaders, choices


@pytest.fixture(scope="module")
def exported(modules, tmp_path_factory):
    """The constants of the generated TypeScript, with their keys as wgpu-py spells them."""
    folder, (_, shaders, choices) = tmp_path_factory.mktemp("typescript"), modules
    text = shaderlayout.generate(shaders, "typescript", api="webgpu", by_name=True, **choices)
    code = 'import * as all from "./generated"; console.log(JSON.stringify(all));'
    compile_typescript(folder, text, code, webgpu_types())
    printed = run_tool("node", "use.js", cwd=folder).stdout
    return json.loads(re.sub(r"(?<=[a-z])[A-Z]", lambda found: f"_{found[0].lower()}", printed))


@pytest.mark.parametrize("name", NAMES)
def test_wgpu_creates_the_typescripts_pipelines(modules, exported, name):
    need_current_naga()
    device, start = webgpu_device(), f"{name.upper()}_"
    own = {key.removeprefix(start): value for key, value in exported.items() if start in key}
    groups = [device.create_bind_group_layout(**each) for each in own["BIND_GROUP_LAYOUTS"]]
    layout = device.create_pipeline_layout(bind_group_layouts=groups)
    shared = {
        "module": device.create_shader_module(code=modules[0][name]),
        "constants": {own["OVERRIDE_GAIN"]: 2.0, own["OVERRIDE_FLIPPED"]: 1.0},
    }
    if "COMPUTE_ENTRY_POINT" in own:
        stage = {**shared, "entry_point": own["COMPUTE_ENTRY_POINT"]}
        assert device.create_compute_pipeline(layout=layout, compute=stage)
        return
    vertex = {**shared, "entry_point": own["VERTEX_ENTRY_POINT"], "buffers": own["VERTEX_BUFFERS"]}
    targets = [{"format": "rgba8unorm"}]
    fragment = {**shared, "entry_point": own["FRAGMENT_ENTRY_POINT"], "targets": targets}
    assert device.create_render_pipeline(layout=layout, vertex=vertex, fragment=fragment)


def printed_by_rust(folder, text, names):
    """The `Debug` form of some constants, as their words and numbers."""
    run_tool("rustc", "--edition=2021", "--crate-type=lib", HOSTS / "wgpu.rs", cwd=folder)
    prints = " ".join(f'println!("{{:?}}", {name});' for name in names)
    compile_rust(folder, text, f"fn main() {{ {prints} }}", "--extern", "wgpu=libwgpu.rlib")
    return [" ".join(re.findall(r"\w+", line)).lower() for line in run_built(folder).splitlines()]


def entry_words(entry):
    """A pattern for how Rust prints the entry that wgpu-py has accepted."""
    binding, visibility, layout = entry.values()
    spelled = {
        "read-only-storage": "storage read_only true",
        "storage": "storage read_only false",
        "float": "float filterable true",
        "unfilterable-float": "float filterable false",
    }
    values = (str(value).lower() for value in layout.values())
    words = (spelled.get(v) or re.sub(r"^(\d)d", r"d\1", v).replace("-", "") for v in values)
    rest = "".join(rf"(?: \w+){{1,2}} {word}" for word in words)
    return rf"binding {binding} visibility shaderstages {visibility} ty{rest} count none"


def test_the_rust_has_the_same_values(tmp_path, modules, exported):
    text = shaderlayout.generate(modules[1], "rust", api="wgpu", by_name=True, **modules[2])
    names = [name for name in exported if name.endswith(("_LAYOUTS", "_BUFFERS"))]
    for name, printed in zip(names, printed_by_rust(tmp_path, text, names), strict=True):
        patterns = []
        for each in exported[name]:
            patterns += map(entry_words, each.get("entries", ()))
            if "attributes" in each:
                patterns.append(
                    f"array_stride {each['array_stride']} step_mode {each['step_mode']}"
                )
            for format, offset, location in map(dict.values, each.get("attributes", ())):
                format = format.replace("-", "_?")
                patterns.append(f"format {format} offset {offset} shader_location {location}")
        assert re.search(r"\b.*?\b".join(patterns), printed), name
        assert len(re.findall(r"\b(binding|format \w+ offset|step_mode) ", printed)) == len(
            patterns
        )


def test_every_vertex_format_has_its_name(tmp_path):
    inputs = {
        f"a{at}": (f"vec4<{format.input_kind[0]}{max(32, format.component_bits[0])}>", name)
        for at, (name, format) in enumerate(WEBGPU_FORMATS.items())
    }

    def code(target, api, names):
        listed = ", ".join(f"@location({2 * at}) {n}: {inputs[n][0]}" for at, n in enumerate(names))
        text = f"@vertex fn vs({listed}) -> @builtin(position) vec4f {{}} @fragment fn fs() {{}}"
        formats = {name: inputs[name][1] for name in names}
        shader = shaderlayout.parse(text, path="all.wgsl")
        return shaderlayout.generate(shader, target, api=api, vertex_formats=formats)

    (printed,) = printed_by_rust(tmp_path, code("rust", "wgpu", inputs), ["ALL_VERTEX_BUFFERS"])
    assert printed.count("shader_location") == len(WEBGPU_FORMATS)
    narrow = [name for name, (type, _) in inputs.items() if "64" not in type]
    use = 'import "./generated"; console.log();'
    compile_typescript(tmp_path, code("typescript", "webgpu", narrow), use, webgpu_types())
    with pytest.raises(shaderlayout.Error, match="which only wgpu has"):
        code("typescript", "webgpu", inputs)


def test_what_only_wgpu_has(tmp_path):
    text = """
        @group(0) @binding(0) var maps: binding_array<texture_2d<f32>>;
        @group(0) @binding(1) var scene: acceleration_structure;
        @group(0) @binding(2) var depth: texture_storage_2d<r64uint, atomic>;
        @group(0) @binding(3) var glow: texture_storage_2d<rg11b10ufloat, read>;
        @group(0) @binding(4) var video: texture_external;
        var<immediate> step: vec3u;
        @compute @workgroup_size(1) fn main() {
            _ = maps[0]; _ = scene; _ = depth; _ = glow; _ = video; _ = step;
        }"""
    shader = shaderlayout.parse(text, path="k.wgsl")
    code = shaderlayout.generate(shader, "rust", api="wgpu", array_lengths={"maps": 64})
    layouts, size = printed_by_rust(tmp_path, code, ["K_BIND_GROUP_LAYOUTS", "K_IMMEDIATE_SIZE"])
    parts = "count some 64", "accelerationstructure", "atomic", "rg11b10ufloat", "externaltexture"
    assert re.search(".*".join(parts), layouts) and size == "12"
    with pytest.raises(shaderlayout.Error, match=r"`maps\[\]`.* only Rust's wgpu"):
        shaderlayout.generate(shader, "typescript", api="webgpu")
