"""Seeded random root signatures, with shaders that mostly fit them."""

STAGES = {
    "vs": ("VERTEX", "float4 main() : SV_Position { %s }"),
    "ps": ("PIXEL", "float4 main() : SV_Target { %s }"),
    "cs": ("ALL", "float4 f() { %s } [numthreads(1, 1, 1)] void main() { sink[0] = f(); }"),
}
# A register's letter, a declaration, and an expression that uses it.
RESOURCES = [
    ("b", "cbuffer C@ : # { float4 v@; }", "v@"),
    ("b", "ConstantBuffer<S> r@ : #", "r@.x"),
    ("t", "tbuffer C@ : # { float4 v@; }", "v@"),
    ("t", "Texture2D r@ : #", "r@.Load(0)"),
    ("t", "Texture2D r@[3] : #", "r@[1].Load(0)"),
    ("t", "Buffer<float4> r@ : #", "r@[0]"),
    ("t", "StructuredBuffer<S> r@ : #", "r@[0].x"),
    ("t", "ByteAddressBuffer r@ : #", "r@.Load(0)"),
    ("u", "RWTexture2D<float> r@ : #", "r@[uint2(0, 0)]"),
    ("u", "RWStructuredBuffer<S> r@ : #", "r@[0].x"),
    ("u", "RWStructuredBuffer<S> r@ : #", "r@.IncrementCounter()"),
    ("s", "SamplerState r@ : #", "image.SampleLevel(r@, 0, 0)"),
]
KEYWORDS = {"b": "CBV", "t": "SRV", "u": "UAV", "s": "Sampler"}
DATA_FLAGS = ["0", "DATA_VOLATILE", "DATA_STATIC", "DATA_STATIC_WHILE_SET_AT_EXECUTE"]
SAMPLER_STATE = """filter=FILTER_COMPARISON_MIN_MAG_LINEAR_MIP_POINT addressU=TEXTURE_ADDRESS_BORDER
    mipLODBias=-1.5f maxAnisotropy=8 comparisonFunc=COMPARISON_NEVER minLOD=.5 maxLOD=1e3
    borderColor=STATIC_BORDER_COLOR_OPAQUE_BLACK""".split()
MISTAKES = """filter=FILTER_LINEAR maxAnisotropy=17 mipLODBias=16 space=1 offset=1 numDescriptors=0
    flags=DATA_STATIC|DATA_VOLATILE flags=DATA_STATIC|DESCRIPTORS_VOLATILE space=0x1 t9
    space=4294967281 flags=1 visibility=PIXEL""".split()


def clause(rng, keyword, arguments):
    if rng.random() < 0.03:
        arguments = [*arguments, rng.choice(MISTAKES)]
    arguments = rng.sample(arguments, len(arguments))
    keyword = rng.choice([keyword, keyword, keyword.lower()])
    return f"{keyword}({rng.choice([',', ', ', ' , ']).join(arguments)})"


def parameter(rng, letter, first, space, count, visibility):
    """A parameter that covers some registers, or nearly does."""
    if rng.random() < 0.1:
        first, space, count = rng.choice([(first + 1, space, count), (first, 5, 1), (first, 0, 2)])
    if rng.random() < 0.1:
        visibility = rng.choice(["VERTEX", "PIXEL", "HULL", "MESH"])
    seen = rng.choice([[], [f"visibility = SHADER_VISIBILITY_{visibility}"]])
    place = [f"{letter}{first}", *([f"space = {space}"] if space else [])]
    if rng.random() < 0.3 and letter == "s":
        return clause(rng, "StaticSampler", place + seen + rng.sample(SAMPLER_STATE, 3))
    if rng.random() < 0.3 and letter == "b":
        return clause(rng, "RootConstants", [*place, *seen, "num32BitConstants = 4"])
    flags = [] if letter == "s" else [f"flags = {rng.choice(DATA_FLAGS)}"]
    if rng.random() < 0.25 and letter != "s":
        return clause(rng, KEYWORDS[letter], place + seen + flags)
    count = rng.choice([count, count, count + 1, *(["unbounded"] if space else [])])
    offset = rng.choice([[], ["offset = 40"], ["offset = DESCRIPTOR_RANGE_OFFSET_APPEND"]])
    ranges = [clause(rng, KEYWORDS[letter], [*place, *flags, *offset, f"numDescriptors={count}"])]
    if rng.random() < 0.15:
        ranges.append(f"SRV(t{first}, space = 7)")
    return clause(rng, "DescriptorTable", ranges + seen)


def signed_shader(rng):
    """A shader's text and its flags."""
    profile = rng.choice(list(STAGES))
    visibility, main = STAGES[profile]
    lines = [
        "struct S { float x; }; Texture2D image : register(t0, space9);",
        "RWStructuredBuffer<float4> sink : register(u0, space9);",
    ]
    clauses, uses = ["DescriptorTable(SRV(t0, space = 9), UAV(u0, space = 9))"], ["0"]
    for n in range(rng.randint(1, 4)):
        letter, declaration, use = rng.choice(RESOURCES)
        first, space = 4 * n, rng.choice([0, 0, n + 1])
        register = f"register({letter}{first}, space{space})"
        lines.append(declaration.replace("@", str(n)).replace("#", register) + ";")
        lines.append(f"float4 use{n}() {{ return {use.replace('@', str(n))}; }}")
        if rng.random() < 0.8:
            uses.append(f"use{n}()")
        if rng.random() < 0.9:
            clauses.append(
                parameter(rng, letter, first, space, 3 if "[3]" in declaration else 1, visibility)
            )
    denied = f"DENY_{rng.choice(['VERTEX', 'PIXEL', 'HULL'])}_SHADER_ROOT_ACCESS"
    flags = rng.choice(["0", "ALLOW_STREAM_OUTPUT", f"ALLOW_STREAM_OUTPUT | {denied}"])
    clauses.append(f"RootFlags({flags})")
    rng.shuffle(clauses)
    lines.append("#define SIGNATURE " + ' ", " \\\n '.join(f'"{each}"' for each in clauses))
    main = main % f"return {' + '.join(uses)};"
    if rng.random() < 0.3:
        return "\n".join([*lines, main]), ["-T", f"{profile}_6_0", "-rootsig-define", "SIGNATURE"]
    before = "void main" if profile == "cs" else "float4 main"
    main = main.replace(before, f"[RootSignature(SIGNATURE)] {before}")
    return "\n".join([*lines, main]), ["-T", f"{profile}_6_0"]


# Each member's declaration, and ways to read some of it. `@` is its name, and `$` its whole path.
MEMBERS = {
    "float @": ["$", "($)", "first(0, $)"],
    "float3 @": ["$.x", "$.gr.x * $.g", "$[1]", "($).y", "length($)", "second($)"],
    "float2 @[2]": ["$[0].y", "$[1].x", "length($[1])"],
    "row_major float2x3 @": ["$[0][1]", "length($[1])"],
    "float2x3 @": ["$[1][0]", "length($[0])", "length(mul($, 1.0.xxx))"],
    "Inner @": ["$.a", "$.b.y", "part($)"],
}
HELPERS = """struct Inner { float a; float2 b; float c; };
float first(float used, float unused) { return used; }
float second(float3 v) { float3 copy = v; return copy.y; }
float part(Inner inner) { return inner.b.x; }
"""


def constant_reader(rng):
    """A pixel shader that reads some of `b0`. `COUNT` stands for its number of root constants."""
    members = {f"m{n}": rng.choice(list(MEMBERS)) for n in range(rng.randint(1, 4))}
    fields = " ".join(each.replace("@", name) + ";" for name, each in members.items())
    declaration, local, prefix = rng.choice(
        [
            (f"cbuffer C : register(b0) {{ {fields} }};", "", ""),
            (f"struct S {{ {fields} }}; ConstantBuffer<S> c : register(b0);", "", "c."),
            (f"struct S {{ {fields} }}; cbuffer C : register(b0) {{ S c; }};", "S d = c;", "d."),
        ]
    )
    chosen = rng.sample(list(members), rng.randint(1, len(members)))
    reads = [rng.choice(MEMBERS[members[name]]).replace("$", prefix + name) for name in chosen]
    return f"""{HELPERS}{declaration}
float hidden(float m3) {{ float m2 = m3; return m2; }}
[RootSignature("RootConstants(b0, num32BitConstants = COUNT)")]
float4 main(float x : X) : SV_Target {{ {local} return hidden(x) + {" + ".join(reads)}; }}
"""
