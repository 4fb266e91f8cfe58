"""Seeded random HLSL that DXC accepts: buffers, resources and stage interfaces."""

import random

SCALARS = "float float float int uint bool half double uint64_t min16float min16uint".split()
SCALARS_16 = [*SCALARS, "float16_t", "int16_t", "uint16_t", "half"]
FLOATS = ("float", "half", "double", "min16float", "float16_t")
OBJECTS = ("Texture2D", "Material", "StructuredBuffer<float3>", "RWStructuredBuffer<float2x2>")
OUTPUT = "RWBuffer<float> Output : register(u0, space9);\n"


class Buffers:
    """A compute shader with many buffers, all of them used."""

    def __init__(self, seed, flags, count):
        self.rng = random.Random(seed)
        self.flags = flags
        self.spirv = "-spirv" in flags
        self.scalars = SCALARS_16 if "-enable-16bit-types" in flags else SCALARS
        self.lines = [OUTPUT, "enum Mode { Off, On };", "enum Mask : uint { All };"]
        self.lines += ["struct Empty {};", "struct Material { Texture2D t; SamplerState s; };"]
        self.names = self.structs = 0
        uses = [self.buffer(f"Block{index}") for index in range(count)]
        self.allows_objects = False
        members, use = self.members(2)
        self.lines += [*members, f"[numthreads(1, 1, 1)] void main() {{ Output[0] = {use}"]
        self.text = "\n".join([*self.lines, *(f" + {use}" for use in uses), "; }"])

    def name(self):
        self.names += 1
        return f"m{self.names}"

    def numeric(self):
        rng = self.rng
        scalar, roll = rng.choice(self.scalars), rng.random()
        if roll < 0.3:
            return scalar
        if roll < 0.33:
            return rng.choice(("Mode", "Mask"))
        if roll < 0.7:
            return f"{scalar}{rng.randint(1, 4)}"
        major = rng.choice(("", "row_major ", "column_major "))
        if self.spirv and scalar not in FLOATS:
            major = "row_major "
        # Under this flag, DXC makes a wider matrix overlap what follows.
        most = 2 if "-fvk-use-dx-layout" in self.flags and scalar in ("double", "uint64_t") else 4
        return f"{major}{scalar}{rng.randint(1, most)}x{rng.randint(1, most)}"

    def members(self, depth):
        """Their declarations, and the name of a float among them."""
        rng, lines = self.rng, []
        objects = OBJECTS if self.allows_objects else ()
        for _ in range(rng.randint(0, 5)):
            type = self.struct(depth - 1)[0] if depth and rng.random() < 0.2 else self.numeric()
            lengths = [rng.randint(1, 3) for _ in range(rng.choice((0, 0, 0, 0, 1, 1, 2)))]
            if self.spirv and "x" in type:
                lengths = lengths[:1]  # DXC forgets the stride of a matrix in a deeper array.
            elif not self.spirv and rng.random() < 0.05:
                type = rng.choice(("Empty", "Empty", *objects))
                lengths = lengths[:1] * (type != "Empty")  # DXC crashes on more.
            lines.append(f"{type} {self.name()}{''.join(f'[{n}]' for n in lengths)};")
        used = self.name()
        lines.insert(rng.randint(0, len(lines)), f"float {used};")
        return lines, used

    def struct(self, depth):
        rng = self.rng
        base = f" : {self.struct(depth - 1)[0]}" if depth and rng.random() < 0.1 else ""
        if rng.random() < 0.1:
            self.lines.append(f"#pragma pack_matrix({rng.choice(('row', 'column'))}_major)")
        members, used = self.members(depth)
        if rng.random() < 0.1:
            types = [rng.choice(("uint", "uint", "int")) for _ in range(rng.randint(1, 4))]
            at = rng.randint(0, len(members))
            members[at:at] = [f"{type} {self.name()} : {rng.randint(1, 20)};" for type in types]
        self.structs += 1
        self.lines.append(f"struct S{self.structs}{base} {{ {' '.join(members)} }};")
        return f"S{self.structs}", used

    def buffer(self, name):
        """Declares it, and returns an expression that reads it."""
        kinds = "cbuffer cbuffer tbuffer ConstantBuffer TextureBuffer StructuredBuffer"
        kind = self.rng.choice(kinds.split())
        self.allows_objects = kind == "cbuffer"
        if kind.islower():
            members, used = self.members(2)
            self.lines.append(f"{kind} {name} {{ {' '.join(members)} }};")
            return used
        struct, used = self.struct(2)
        self.lines.append(f"{kind}<{struct}> {name};")
        return f"{name}{'[0]' * (kind == 'StructuredBuffer')}.{used}"


# Each with its letter, and what reads a float from it.
RESOURCES = [
    ("Texture2D<float>", "t", "[uint2(0, 0)]"),
    ("Buffer<float>", "t", "[0]"),
    ("StructuredBuffer<float>", "t", "[0]"),
    ("ByteAddressBuffer", "t", ".Load(0)"),
    ("TextureBuffer<One>", "t", ".x"),
    ("ConstantBuffer<One>", "b", ".x"),
    ("RWTexture2D<float>", "u", "[uint2(0, 0)]"),
    ("RWStructuredBuffer<float>", "u", "[0]"),
    ("ConsumeStructuredBuffer<float>", "u", ".Consume()"),
]


def resources(seed, spirv):
    """A compute shader whose resources have every kind of annotation. Some go unused."""
    rng = random.Random(seed)
    lines, uses = ["struct One { float x; };", OUTPUT], ["0"]
    for index, number in enumerate(rng.sample(range(0, 48, 3), 14)):
        type, letter, read = rng.choice(RESOURCES)
        name, space, roll = f"r{index}", rng.choice(("", "", ", space1")), rng.random()
        register = f" : register({letter}{number}{space})" if roll < 0.3 else ""
        register = " : register(space1)" if roll > 0.9 else register
        binding = f"[[vk::binding({number}{space and ', 1'})]] " * (spirv and 0.2 < roll < 0.4)
        is_array = rng.random() < 0.25 and "Structured" not in type and "<One>" not in type
        if (roll := rng.random()) < 0.1:
            lines.append(f"float {name};")
        elif roll < 0.25 and letter in "bt":
            keyword = "cbuffer" if letter == "b" else "tbuffer"
            lines.append(f"{binding}{keyword} B{index}{register} {{ float {name}; }}")
        else:
            declaration = f"{binding}{type} {name}{'[3]' * is_array}{register};"
            if (
                roll > 0.8
                and not (register or is_array)
                and type.endswith(("2D<float>", "AddressBuffer"))
            ):
                declaration = f"cbuffer B{index} {{ {declaration} }}"
            lines.append(declaration)
            name += "[1]" * is_array + read
        if rng.random() < 0.8:
            uses.append(name)
    main = f"[numthreads(1, 1, 1)] void main() {{ Output[0] = {' + '.join(uses)}; }}"
    return "\n".join([*lines, main])


def _varyings(rng, prefix, system_values, manners=("",)):
    lines = []
    for index in range(rng.randint(1, 6)):
        scalar = rng.choice(("float", "float", "float", "uint", "bool", "half", "min16float"))
        shape = rng.choice(("", "", "2", "2", "3", "4"))
        manner = rng.choice(manners) if "f" in scalar else ""
        if scalar == "float" and rng.random() < 0.15:
            shape = f"{rng.randint(1, 3)}x{rng.randint(1, 4)}"
            manner += rng.choice(("", " row_major"))
        array = "[2]" * (rng.random() < 0.15 and "x" not in shape and scalar != "bool")
        semantic = (
            f"{prefix}{rng.choice('ABCab')}{chr(97 + index)}{rng.choice(('', '0', '3', '12'))}"
        )
        lines.append(f"{manner} {scalar}{shape} v{index}{array} : {semantic};")
    for declaration in system_values:
        if rng.random() < 0.4 or "TessFactor" in declaration or "SV_Position" in declaration:
            lines.insert(rng.randint(0, len(lines)), declaration)
    return " ".join(lines)


def stage(seed):
    """A profile's first letters, and an entry point with random inputs and outputs."""
    rng = random.Random(seed)
    manners = ("", "", "", "nointerpolation", "noperspective", "centroid", "sample", "linear")
    rasterized = [
        "float4 p : SV_Position;",
        "float2 clip : SV_ClipDistance0;",
        "float3 cull : SV_CullDistance;",
        "uint layer : SV_RenderTargetArrayIndex;",
    ]
    factors = ["float e[3] : SV_TessFactor;", "float i : SV_InsideTessFactor;"]
    generated = ["bool front : SV_IsFrontFace;", "uint id : SV_PrimitiveID;"]
    profile = rng.choice(("vs", "ps", "hs", "ds", "gs"))
    inputs = {
        "vs": ["uint id : SV_VertexID;", "uint instance : SV_InstanceID;"],
        "ps": [*rasterized, *generated, "uint n : SV_SampleIndex;"],
    }.get(profile, rasterized[:2])
    outputs = rasterized[:2] if profile == "hs" else rasterized
    structs = (
        f"struct In {{ {_varyings(rng, 'I', inputs, manners if profile == 'ps' else ('',))} }};\n"
        f"struct Out {{ {_varyings(rng, 'O', outputs, manners)} }};\n"
        f"struct Patch {{ {_varyings(rng, 'P', factors)} }};\n"
    )
    return profile, structs + {
        "vs": "Out main(In i, out float2 extra : EXTRA) { extra = 0; return (Out)0; }",
        "ps": "float4 main(In i, out float4 more : SV_Target0, out float z : SV_Depth) : SV_Target3"
        " { more = z = 0; return 0; }",
        "hs": "Patch constants(InputPatch<In, 3> i) { return (Patch)0; }\n"
        '[domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_ccw")]\n'
        '[outputcontrolpoints(3)] [patchconstantfunc("constants")]\n'
        "Out main(InputPatch<In, 3> i, uint n : SV_OutputControlPointID) { return (Out)0; }",
        "ds": '[domain("tri")] Out main(Patch p, float3 at : SV_DomainLocation,'
        " const OutputPatch<In, 3> i) { return (Out)0; }",
        "gs": "[maxvertexcount(1)] void main(line In i[2], inout PointStream<Out> o)"
        " { o.Append((Out)0); }",
    }[profile]
