"""Wrong GLSL and GLSL that cannot be translated each give a located error."""

import re

import pytest

import shaderlayout
from support.tools import run_tool

HEADER = "#version 450\n"
GLOBALS = """layout(local_size_x = 1) in;
struct S { float a; }; const int K = 2;
layout(binding = 0) uniform U { float u; };
layout(binding = 1) buffer B { int n; float f; readonly int fixed_; vec4 v; int tail[]; };
layout(binding = 2) readonly buffer R { int r; } ro;
void give(out float x) { x = 1.0; }
void both(int a, float b) {} void both(float a, int b) {}
"""

# The code, and a body with `@` before the token that the error must point to.
WRONG_BODIES = [
    ("incompatible-types", "n = @1.5;"),
    ("incompatible-types", "n @+= 1.5;"),
    ("incompatible-types", "vec3 x = @v;"),
    ("incompatible-types", "v = v @+ vec3(1);"),
    ("incompatible-types", "v = mat3(1) @* v;"),
    ("incompatible-types", "f = f @% 2.0;"),
    ("incompatible-types", "bool b = v @< v;"),
    ("incompatible-types", "bool b = n @&& n;"),
    ("incompatible-types", "n = n @<< ivec2(1);"),
    ("incompatible-types", "n = @!n;"),
    ("incompatible-types", "bool b; b@++;"),
    ("incompatible-types", "if (@n) {}"),
    ("incompatible-types", "f = n > 0 @? v : 1.0;"),
    ("incompatible-types", "f = v[@f];"),
    ("incompatible-types", "f = f@[0];"),
    ("incompatible-types", "v = @vec4(1, 2, 3);"),
    ("incompatible-types", "v = vec4(v, @1);"),
    ("incompatible-types", "v = vec4(@S(1.0));"),
    ("incompatible-types", "mat3 m = mat3(@mat2(1), v, 1);"),
    ("incompatible-types", "S s = @S(1.0, 2.0);"),
    ("incompatible-types", "int a[2] = @int[](1, 2, 3);"),
    ("incompatible-types", "int a[2] = @{ 1 };"),
    ("incompatible-types", "switch (@f) { default: break; }"),
    ("incompatible-types", "@return 1;"),
    ("incompatible-types", "int x; atomicAdd(@x, 1);"),
    ("incompatible-types", "float sin = 1.0; f = @sin(f);"),
    ("incompatible-types", "f = @give;"),
    ("no-matching-overload", "f = @dot(v, vec3(1));"),
    ("no-matching-overload", "@give(n);"),
    ("no-matching-overload", "@both(1, 1);"),
    ("not-assignable", "@u = 1.0;"),
    ("not-assignable", "@K++;"),
    ("not-assignable", "@ro.r = 1;"),
    ("not-assignable", "@fixed_ = 1;"),
    ("not-assignable", "@v.xx = vec2(1);"),
    ("not-assignable", "@float(f) = 1.0;"),
    ("not-assignable", "give(@1.0);"),
    ("not-assignable", "@gl_LocalInvocationID.x = 1u;"),
    ("unknown-name", "f = @missing;"),
    ("unknown-name", "@missing();"),
    ("unknown-name", "{ int x; } n = @x;"),
    ("unknown-name", "int x = @x;"),
    ("unknown-type", "@Missing x;"),
    ("unknown-member", "f = v.@xg;"),
    ("unknown-member", "f = vec2(1).@z;"),
    ("unknown-member", "f = S(1.0).@b;"),
    ("index-out-of-range", "f = v[@4];"),
    ("index-out-of-range", "n = tail[@-1];"),
    ("redefinition", "int x; float @x;"),
    ("not-constant", "int x = 2; float a[@x];"),
    ("not-constant", "switch (n) { case @n: break; }"),
    ("invalid-statement", "@break;"),
    ("invalid-statement", "switch (n) { case 1: @continue; }"),
    ("invalid-statement", "switch (n) { case 2: break; @case K: break; }"),
    ("invalid-statement", "@discard;"),
    ("invalid-qualifier", "@shared int x;"),
    ("syntax-error", "n = 1 @n = 2;"),
    ("syntax-error", "const int @x;"),
]
WRONG_SHADERS = [
    ("recursive-function", "int b(); int @a() { return b(); } int b() { return a(); }", "a();"),
    ("unknown-name", "int @never();", "never();"),
    ("unknown-name", "void early() { @late(); } void late() {}", "early();"),
    ("redefinition", "void twice() {} void @twice() {}", ""),
    ("incompatible-types", "int @silent() {}", ""),
    ("incompatible-types", "int clash(); float @clash() { return 1.0; }", ""),
    ("incompatible-types", "void unused() { n = @1.5; }", ""),
]
REFERENCE = "layout(buffer_reference) buffer @P { int x; };"
UNSUPPORTED = [
    ("subgroupAdd", "GL_KHR_shader_subgroup_arithmetic", "", "n = @subgroupAdd(n);"),
    ("gl_SubgroupSize", "GL_KHR_shader_subgroup_basic", "", "n = int(@gl_SubgroupSize);"),
    ("buffer reference", "GL_EXT_buffer_reference", REFERENCE, ""),
    ("int64_t", "GL_ARB_gpu_shader_int64", "", "@int64_t x;"),
    ("f16vec2", "GL_EXT_shader_16bit_storage", "layout(binding = 3) buffer H { @f16vec2 h; };", ""),
    ("on floats", "GL_EXT_shader_atomic_float", "", "@atomicAdd(f, 1.0);"),
    ("`sqrt` on doubles", "", "", "f = float(@sqrt(double(f)));"),
    ("textureProj", "", "layout(binding = 3) uniform sampler2D t;", "v = @textureProj(t, v);"),
    ("integers", "", "layout(binding = 3) uniform isampler2D t;", "n = @texture(t, v.xy).x;"),
    ("level", "", "uniform sampler2DShadow t;", "f = @textureLod(t, v.xyz, f);"),
]  # fmt: skip


def failure(marked):
    """The diagnostic, which must lie at the mark."""
    before, after = marked.split("@")
    with pytest.raises(shaderlayout.Error) as raised:
        shaderlayout.translate_text(before + after, "hlsl", path="a.comp")
    diagnostic = raised.value.diagnostic
    mark = before.count("\n") + 1, len(before.rpartition("\n")[2]) + 1
    assert (diagnostic.span.line, diagnostic.span.column) == mark, diagnostic
    return diagnostic


def shader(body, declarations="", extension=""):
    enabled = f"#extension {extension} : require\n" if extension else ""
    return f"{HEADER}{enabled}{GLOBALS}{declarations}\nvoid main() {{ {body} }}\n"


def wrong_shaders():
    yield from ((code, shader(body)) for code, body in WRONG_BODIES)
    yield from ((code, shader(body, declarations)) for code, declarations, body in WRONG_SHADERS)


@pytest.mark.parametrize(
    ("code", "marked"), [*wrong_shaders()], ids=lambda text: text[-40:].strip()
)
def test_wrong(code, marked):
    assert failure(marked).code == code


@pytest.mark.parametrize(("feature", "extension", "declarations", "body"), UNSUPPORTED)
def test_unsupported(feature, extension, declarations, body):
    diagnostic = failure(shader(body, declarations, extension))
    assert diagnostic.code == "unsupported-feature"
    assert feature in diagnostic.message


def test_glslang_agrees_on_what_is_wrong(tmp_path):
    """Each file is compiled on its own. Two faults show only when a program is linked."""
    cases = {f"wrong{at}.comp": text for at, (_, text) in enumerate(wrong_shaders())}
    cases = {
        name: text for name, text in cases.items() if "never" not in text and "@a()" not in text
    }
    cases |= {f"valid{at}.comp": shader(*case[:0:-1]) for at, case in enumerate(UNSUPPORTED)}
    del cases["valid2.comp"]  # Buffer references are for Vulkan alone.
    for name, text in cases.items():
        (tmp_path / name).write_text(text.replace("@", ""))
    printed = run_tool("glslangValidator", *cases, cwd=tmp_path, check=False).stdout
    _, *parts = re.split(r"(?m)^(\w+\.comp)$", printed)
    refused = {name for name, text in zip(parts[::2], parts[1::2], strict=True) if "ERROR" in text}
    assert refused == {name for name in cases if name.startswith("wrong")}


@pytest.mark.parametrize(
    ("first", "link", "marked", "last"),
    [
        ("n = n", " + n++", " @+ n", ";"),
        ("if (n < 0) n++;", " else if (n > 0) n--;", " else @if (true);", ""),
    ],
)
def test_the_longest_chain(first, link, marked, last):
    assert shaderlayout.translate_text(shader(first + link * 250 + last), "hlsl", path="a.comp")
    assert failure(shader(first + link * 250 + marked + last)).code == "limit-nesting"


def test_one_function_cannot_take_images_of_two_formats():
    images = """layout(r32f) uniform image2D one; layout(rgba8) uniform image2D other;
        void clear(writeonly image2D image) { imageStore(image, ivec2(0), vec4(0)); }
        void first() { clear(@one); }"""
    assert "two formats" in failure(shader("first(); clear(other);", images)).message


def test_glsl_es_converts_nothing():
    diagnostic = failure("#version 310 es\nvoid main() { float x = @1; }")
    assert diagnostic.code == "incompatible-types"
    assert "GLSL ES" in diagnostic.help


def test_what_is_never_called_need_not_be_supported():
    unused = "int sum() { return subgroupAdd(n); } void caller() { sum(); }"
    hlsl = shaderlayout.translate_text(shader("n = 1;", unused), "hlsl", path="a.comp")
    assert "sum" not in hlsl
    assert "subgroupAdd" in failure(shader("caller();", unused.replace("subg", "@subg"))).message


@pytest.mark.parametrize(
    ("code", "path", "text"),
    [
        ("unsupported-stage", "a.frag", f"{HEADER}void main() {{}}"),
        ("unsupported-stage", "a.glsl", f"{HEADER}void main() {{ gl_Position = vec4(0); }}"),
        ("unsupported-language", "a.wgsl", "@compute @workgroup_size(1) fn main() {}"),
        ("unknown-entry-point", "a.comp", HEADER),
        ("unsupported-feature", "a.comp", f"{HEADER}uniform atomic_uint c; void main() {{}}"),
        ("limit-nesting", "a.comp", f"{HEADER}void main() {'{' * 500}{'}' * 500}"),
    ],
    ids=range(6),
)
def test_whole_files(code, path, text):
    with pytest.raises(shaderlayout.Error) as raised:
        shaderlayout.translate_text(text, "hlsl", path=path)
    assert raised.value.code == code


def test_a_saved_layout_has_no_code():
    with pytest.raises(shaderlayout.Error, match="saved layout") as caught:
        shaderlayout.translate_text('{"format": 1}', "hlsl")
    assert caught.value.code == "unsupported-language"
