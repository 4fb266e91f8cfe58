"""Slang source, against the decorations in the SPIR-V that Slang makes of it."""

from random import Random

import pytest

import shaderlayout
from slang.binaries import bound, interface
from support.slang import compile_slang

LAYOUTS = ["", "-fvk-use-scalar-layout", "-fvk-use-c-layout", "-fvk-use-dx-layout"]
ORDERS = ["-matrix-layout-column-major", "-matrix-layout-row-major"]
BUFFERS = ["ConstantBuffer", "ParameterBlock", "StructuredBuffer", "RWStructuredBuffer"]
COMPUTE = '[shader("compute")] [numthreads(1, 1, 1)] void main'


def both(folder, text, *flags):
    """The shader as it is read from its source, and from its binary."""
    flags = flags or ORDERS[:1]
    binary = shaderlayout.load(compile_slang(folder, "a.slang", text, *flags))
    return shaderlayout.load(folder / "a.slang", flags=["-target", "spirv", *flags]), binary


def random_member(rng, name, structs):
    scalar = rng.choice(["float", "float", "int", "uint", "half", "double", "uint16_t"])
    type = scalar + rng.choice(["", "", "2", "3", "4"])
    if rng.random() < 0.2:
        type = f"{rng.choice(['', 'row_major ', 'column_major '])}float{rng.randint(2, 4)}"
        return f"{type}x{rng.randint(2, 4)} {name};"
    if structs and rng.random() < 0.3:
        type = rng.choice(structs)
    if rng.random() < 0.15:
        type = f"Pair<{type}, {rng.randint(1, 3)}>"
    return rng.choice([f"{type} {name};"] * 3 + [f"{type} {name}[3];", f"{type}[2] {name};"])


def random_shader(rng):
    lines, structs, uses = ["struct Pair<T, let N : int> { T items[N]; half last; };"], [], []
    for index in range(6):
        members = [random_member(rng, f"m{n}", structs[:3]) for n in range(rng.randint(1, 5))]
        members.insert(rng.randint(0, len(members)), "float used;")
        lines.append(f"struct S{index} {{ {' '.join(members)} }};")
        structs.append(f"S{index}")
        kind = rng.choice(BUFFERS)
        place = f"[[vk::binding({2 * index}, {rng.randint(0, 2)})]] "
        is_placed = kind != "ParameterBlock" and rng.random() < 0.3
        lines.append(f"{place if is_placed else ''}{kind}<S{index}> b{index};")
        uses.append(f"b{index}{'[0]' if 'Structured' in kind else ''}.used")
    lines.append("[[vk::push_constant]] S3 pushed; RWStructuredBuffer<float> result;")
    return "\n".join([*lines, f"{COMPUTE}() {{ result[0] = pushed.used + {' + '.join(uses)}; }}"])


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_random_blocks(tmp_path, layout, order):
    for seed in range(3):
        text = random_shader(Random(f"{seed} {layout} {order}"))
        source, binary = both(tmp_path, text, order, *layout.split())
        assert bound(source) == bound(binary), text


def test_resources_in_structs_and_parameter_blocks(tmp_path):
    text = f"""
        struct Material {{ Texture2D map; float gloss; }};
        struct Scene {{ ParameterBlock<Material> floor; float time; Texture2D sky; }};
        Texture2D all[];
        Material pair[2];
        ParameterBlock<Scene> scene;
        ParameterBlock<Material> third : register(space3);
        [[vk::binding(0, 7)]] ParameterBlock<Material> seventh;
        RWStructuredBuffer<float> result;
        float f(Material m) {{ return m.map.Load(0).x + m.gloss; }}
        {COMPUTE}(uniform StructuredBuffer<float2> extra) {{
            result[0] = all[1].Load(0).x + f(pair[1]) + f(scene.floor) + scene.time
                + scene.sky.Load(0).x + f(third) + f(seventh) + extra[0].x;
        }}
    """
    source, binary = both(tmp_path, text)
    assert bound(source) == bound(binary)


def test_the_order_of_modules_and_namespaces(tmp_path):
    (tmp_path / "one.slang").write_text("__exported import three; StructuredBuffer<float> a;")
    (tmp_path / "two.slang").write_text("StructuredBuffer<float2> b;")
    (tmp_path / "three.slang").write_text("StructuredBuffer<float4> c;")
    text = f"""
        import one; import two;
        namespace inner {{ StructuredBuffer<half> d; }}
        RWStructuredBuffer<double4> result;
        {COMPUTE}() {{ result[0] = a[0] + b[0].x + c[0].x + inner::d[0]; }}
    """
    source, binary = both(tmp_path, text)
    assert bound(source) == bound(binary)


def test_empty_structs_handles_and_the_order_of_lengths(tmp_path):
    text = f"""
        struct Empty {{}};
        struct S {{
            float a; Empty nothing; half b; Texture2D.Handle map; float[2][3] grid;
            row_major float2x3 c[2]; row_major float2x3[2] d; float last;
        }};
        ConstantBuffer<S> one; StructuredBuffer<S> many; RWStructuredBuffer<float> result;
        {COMPUTE}() {{ result[0] = one.a + many[0].a; }}
    """
    source, binary = both(tmp_path, text)
    assert bound(source) == bound(binary)


@pytest.mark.parametrize("order", ORDERS)
def test_locations(tmp_path, order):
    text = """
        struct Placed { [[vk::location(3)]] float a; [[vk::location(1)]] float2 b; };
        struct Plain { float a; float2x3 m; float b[2]; };
        struct Targets { float4 a : SV_Target2; float3 b : SV_Target0; };
        [shader("vertex")]
        float4 mixed(float q, [[vk::location(0)]] float2 x, Placed s, out float3 o) : SV_Position {
            o = 1;
            return q + x.x + s.a + s.b.x;
        }
        [shader("fragment")] Targets moved([[vk::location(4)]] Plain p, int k) {
            Targets t;
            t.a = p.a + p.m[0].x + p.b[1] + k;
            t.b = 0;
            return t;
        }
    """
    source, binary = both(tmp_path, text, order)
    assert len(source.entry_points) == 2
    for entry in source.entry_points:
        assert interface(entry) == interface(binary.entry_point(entry.name))
    assert "`SV_Target2` at location 0" in source.diagnostics[0].message


def test_an_array_of_structs_has_locations_only_where_slang_keeps_them_apart(tmp_path):
    text = """struct Light { float3 a; MORE };
        [shader("vertex")] float4 main(Light lights[2], float z) : SV_Position {
            return float4(lights[0].a + lights[1].a, z USE);
        }"""
    source, binary = both(tmp_path, text.replace("MORE", "").replace("USE", ""))
    assert interface(source.entry_point()) == interface(binary.entry_point())
    text = text.replace("MORE", "float b;").replace("USE", "+ lights[0].b + lights[1].b")
    for path in (compile_slang(tmp_path, "a.slang", text), tmp_path / "a.slang"):
        with pytest.raises(shaderlayout.Error, match="location-overlap"):
            shaderlayout.load(path, flags=["-target", "spirv"]).entry_point()


@pytest.mark.parametrize(
    "members",
    [
        "[[vk::location(1)]] float x; [[vk::location(5)]] Plain inner;",
        "[[vk::location(1)]] float x; [[vk::location(5)]] Placed inner;",
        "float x; Placed inner;",
    ],
)
def test_locations_count_from_the_start_of_a_nested_struct(tmp_path, members):
    text = f"""
        struct Plain {{ float a; float2 b; }};
        struct Placed {{ [[vk::location(2)]] float a; [[vk::location(0)]] float2 b; }};
        struct Outer {{ {members} }};
        [shader("fragment")] float4 main(Outer o, float z) : SV_Target {{
            return o.x + o.inner.a + o.inner.b.x + z;
        }}
    """
    source, binary = both(tmp_path, text)
    assert interface(source.entry_point()) == interface(binary.entry_point())
