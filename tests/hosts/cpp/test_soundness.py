"""A type that an error touches is refused, and one that none touches is read."""

import os
import random

import pytest

from shaderlayout import Error
from shaderlayout.hosts.cpp.reader import Reader
from shaderlayout.hosts.host_type import Sources, Toolchain
from support.cpp_hosts import offsets, read, refusal, write_files

GONE = '#include "gone.h"\n'
TOUCHED = [
    "typedef Gone T; struct S { T a; };",
    "using T = Gone; struct S { T a; };",
    "struct S : Gone { int a; };",
    "struct B : Gone {}; struct S : B { int a; };",
    "struct S { int a; GONE_ALIGN(16) float b; };",
    "struct S { GONE_MEMBERS(x); float b; };",
    "struct S { GONE_MEMBERS\n void f(); float b; };",
    "struct S { GONE_MEMBERS\n S(); float b; };",
    "struct S { GONE_MEMBERS\n static void f(); float b; };",
    "struct S { float b; GONE_MEMBERS\n public: float c; };",
    'struct S { int a;\n#include "members.inc"\n};',
    "struct GONE_ALIGN S { int a; };",
    "GONE_ALIGN(16) struct S { int a; };",
    "struct S { char a; int b; } GONE_PACKED;",
    "struct S { char a; int b; } GONE_ALIGN(16);",
    "typedef struct { char a; int b; } GONE_PACKED S;",
    "struct S { struct { char a; int b; } GONE_PACKED; };",
    "struct S { char a; int b; } __packed;",
    "struct S { float a[GONE_COUNT]; };",
    "namespace n { typedef Gone T; } using namespace n; struct S { alignas(T) char a; };",
    "namespace n { typedef Gone T; } namespace m = n; struct S { alignas(m::T) char a; };",
    "namespace n::m { typedef Gone T; } using namespace n; struct S { alignas(m::T) char a; };",
    "namespace n::m { typedef Gone T; } namespace k = n::m; struct S { alignas(k::T) char a; };",
    "namespace n { typedef Gone T; } using n::T; struct S { T a; };",
    "namespace n { enum { N = GONE }; } using n::N; struct S { char a[N + 1]; };",
    "struct B { typedef Gone T; }; struct O : B { struct S { alignas(T) char a; }; };",
    "typedef Gone T; template <class U> constexpr int n = sizeof(U); struct S { char a[n<T>]; };",
    "template <class U> constexpr int n = 1; template <> constexpr int n<Gone> = 2;"
    " struct S { char a[n<int>]; };",
    "typedef Gone T; typedef float V __attribute__((vector_size(sizeof(T)))); struct S { V a; };",
    "typedef Gone T;\n#define MEMBER(n) T n;\nstruct S { MEMBER(a) };",
    "typedef Gone T;\n#define BOTH(n) T n; void get_##n();\nstruct S { BOTH(a) };",
    "#define BOTH(n) Gone n; void get_##n();\nstruct S { BOTH(a) int b; };",
    "typedef Gone T1;\n#define JOIN(a, b) a##b\nstruct S { JOIN(T, 1) a; };",
    "struct S { int a = 1, b[GONE]; };",
    "typedef Gone T; template <int> constexpr int n = sizeof(T); struct S { char a[n<1>]; };",
    "typedef Gone T; template <int> constexpr int n = 1; template <> constexpr int n<1> ="
    " sizeof(T); struct S { char a[n<1>]; };",
    "struct S { bool a = x<1; Gone b; bool c = 2>1; };",
    "struct S { void f() {} Gone a; void g() {} };",
    "struct S { STDMETHOD(Draw)(); int a; };",
    "struct S { ~S() GONE_NOEXCEPT; int a; };",
    "struct A { int a; }; struct S { A a; }; struct A { Gone b; };",
    "struct B { int a; }; template <class T> struct D : T, Gone {}; struct S { D<B> a; };",
    "#ifdef WIDE\n#include <pshpack1.h>\n#endif\nstruct S { char a; int b; };",
    "enum E { A,\n#ifdef MORE\nB,\n#endif\nN }; struct S { char a[N]; };",
    "struct\n#ifdef ALIGN\nalignas(16)\n#endif\nS { char a; };",
    "#define COUNT (GONE_COUNT + 1)\nstruct S { float a[COUNT]; };",
    "enum { N = GONE_COUNT }; struct S { float a[N + 1]; };",
    "enum { M = GONE_COUNT, N }; struct S { float a[N]; };",
    "enum class E { M = GONE_COUNT, N }; struct S { alignas(int(E::N)) char a; };",
    "enum struct E { M = GONE_COUNT, N }; using enum E; struct S { alignas(int(N)) char a; };",
    "const int M = GONE_COUNT; enum { N = M }; struct S { float a[N + 1]; };",
    "typedef Gone T; constexpr int N = sizeof(T); struct S { float a[N]; };",
    "typedef Gone T; constexpr int N = sizeof(T); struct S { char a; alignas(N) char b; };",
    "typedef Gone T; struct S { char a; alignas(T) char b; };",
    "typedef Gone T;\n#define ALIGNED alignas(T)\nstruct ALIGNED S { char a; };",
    "typedef Gone T; constexpr int n() { return sizeof(T); } struct S { float a[n()]; };",
    "typedef Gone T; struct S { unsigned a : sizeof(T); };",
    "struct O { typedef Gone T; static const int N = sizeof(T); }; struct S { char a[O::N]; };",
    "typedef Gone T; T variable; struct S { decltype(variable) a; };",
    "enum E : Gone { A }; struct S { E a; };",
    "enum E { A = GONE_HUGE }; struct S { E a; };",
    "typedef Gone T; template <class U> struct W { U u; }; struct S { W<T> a; };",
    "typedef Gone T; template <class U = T> struct W; template <class U> struct W { U u; };"
    " struct S { W<> a; };",
    "typedef Gone T; template <class U> using A = T; struct S { A<int> a; };",
    "struct R { typedef Gone type; }; template <class U> struct W { typename U::type u; };"
    " struct S { W<R> a; };",
    "template <class> struct R { typedef int type; };"
    " template <> struct R<float> { typedef Gone type; }; struct S { R<float>::type a; };",
    "template <class> struct R { int a; }; template <> struct R<Gone> { double a; };"
    " struct S { R<float> a; };",
    "#include <array>\ntypedef Gone T; struct S { std::array<T, 2> a; };",
    "struct S { virtual void f(Gone); int a; };",
    "struct B { B(Gone); double d; int a; }; struct S : B { int b; };",
    "struct S { union { Gone a; int b; }; };",
    "struct S { struct { typedef Gone T; T a; } inner; };",
    "typedef float T; struct S { using T = Gone; T a; };",
    "typedef float T; struct O { using T = Gone; struct S { T a; }; };",
    "typedef float T; struct O : Gone { struct S { T a; }; };",
    "typedef float T; namespace n { struct S { T a; }; }",
    "typedef float T; void f() { using gone::T; struct S { T a; }; }",
    "struct Ligth { int a; }; struct S { Light a; };",
    "#ifndef N\n#define N 4\n#endif\nstruct S { float a[N]; };",
    "struct S {\n#if WITH_ID\nint id;\n#endif\nfloat a; };",
    "#ifdef WIDE\ntypedef double T;\n#else\ntypedef float T;\n#endif\nstruct S { T a; };",
    "#ifdef WIDE\nstruct S { double a; };\n#else\nstruct S { float a; };\n#endif",
    "#ifdef A\n#define B 1\n#else\n#define B 2\n#endif\n#define N B\nstruct S { float a[N]; };",
    "#ifdef TIGHT\n#pragma pack(1)\n#endif\nstruct S { char a; int b; };",
    "#if __GONE_VERSION(2)\n#define N 1\n#else\n#define N 2\n#endif\nstruct S { float a[N]; };",
    "#pragma pack(push, GONE_PACKING)\nstruct S { char a; int b; };\n#pragma pack(pop)",
    "#pragma pack(GONE_PACKING)\nstruct S { char a; int b; };",
    "struct S { char a; int b; };\n#pragma pack(pop)",
    "GONE_PACK_BEGIN\nstruct A { int a; };\nstruct S { char a; int b; };\nGONE_PACK_END",
    "#include <glm/glm.hpp>\nstruct S { glm::vec3 a, b; };",
]
UNTOUCHED = [
    "typedef float T; struct O { Gone f(const Gone &T = Gone(), int n = 1); };"
    " struct S { int a; T b; };",
    "struct S { int a; static const GONE_DESC table[2]; static GONE_LIST<2> list(); float b; };",
    "namespace far::detail { typedef Gone T; } namespace detail { typedef float T; }"
    " struct S { int a; alignas(detail::T) float b; };",
    "enum class Key { T = GONE }; using T = float;\n#define REAL T\nstruct S { int a; REAL b; };",
    "Gone g; void f(Gone) { gone(); } struct S { int a; float b; };",
    "struct S { int a; void f(Gone g) const { g.h(); } Gone g(); float b; };",
    "struct S { S(Gone g) : a{g.a}, b(g.b) { gone(); } int a; float b; };",
    "struct S { int a = gone(1, 2); float b{Gone<int, 2>::value}; };",
    "struct S { static const Gone none; using G = Gone; struct In { Gone g; }; int a; float b; };",
    "struct S { int a; friend Gone; static_assert(sizeof(Gone) == 4); float b; };",
    "struct O { Gone g; static const int N = 1; struct S { int a[N]; float b; }; };",
    "struct O { Gone g; static const int N = 1; }; struct S { int a[O::N]; float b; };",
    "struct S { int a; float b; } STATE; int f() { return STATE.a; }",
    "namespace other { typedef Gone T; } typedef int T; struct S { alignas(T) int a; float b; };",
    "struct S { int a; template <class T> Gone f(T) { return gone<T>(); } float b; };",
    "struct S { int a; bool operator==(const Gone &) const; operator bool() const; float b; };",
    "struct S { int a; [[nodiscard]] static lib::Gone<int> make(); float b; };",
    "struct S { int a; auto operator<=>(const S &) const = default; float b; };",
    "GONE_DECLARE(x);\nstruct S { int a; float b; };\nGONE_REGISTER(S);",
    "struct O : Gone { struct S { int a; float b; }; };",
    "namespace other { typedef Gone T; } typedef int T; struct S { T a; float b; };",
    "struct O { using T = Gone; }; typedef int T; struct S { T a; float b; };",
    "void f() { Gone g; struct S { int a; float b; } s{g.a}; g.put(s); }",
    "#ifndef S_H\n#define S_H\nstruct S { int a; float b; };\n#endif",
    "#ifdef LOG\nvoid log();\n#endif\nstruct S { int a; float b; };",
    "struct S { int a; float b; void f() {\n#ifdef LOG\nlog();\n#endif\n} };",
    "#ifdef HLSL\n#define T uint\n#else\n#define T int\n#endif\nstruct S { T a; float b; };",
    "#define WIDE 0\n#if WIDE\ntypedef long T;\n#else\ntypedef int T;\n#endif\n"
    "struct S { T a; float b; };",
    "#ifdef P\n#pragma pack(push, 1)\nstruct A {};\n#pragma pack(pop)\n#endif\n"
    "struct S { int a; float b; };",
]


@pytest.mark.parametrize("code", TOUCHED)
def test_a_type_that_a_missing_header_touches_is_refused(code):
    write_files({"a.hpp": GONE + code + "\n"})
    found = refusal("a.hpp")
    assert found.code == "host-compile-error" and "gone.h" in found.message
    assert found.span.path == "a.hpp" and found.span.line


@pytest.mark.parametrize("code", UNTOUCHED)
def test_errors_elsewhere_do_not_matter(code):
    write_files({"a.hpp": GONE + code + "\n"})
    assert offsets(read("a.hpp")) == [0, 4]


@pytest.mark.parametrize("code", ["struct S { const GONE a; };", "struct S { GONE; int a; };"])
def test_c_takes_an_unknown_name_for_an_int(code):
    write_files({"a.c": GONE + code})
    assert refusal("a.c", "S", "-std=c89").code == "host-compile-error"


@pytest.mark.parametrize("head", ["if (gone())", "while (gone)", "for (auto &x : gone::all)"])
def test_a_struct_in_a_broken_statement(head):
    write_files({"a.cpp": f"{GONE}void f() {{ {head} {{ struct S {{ int a, b; }} s; }} }}"})
    assert offsets(read("a.cpp", "f::S")) == [0, 4]


def test_a_lambda_with_an_unknown_parameter_hides_no_name():
    inside = "auto g = [&](Gone<int> x) { struct S { T a, b; } s; };"
    write_files({"a.cpp": f"{GONE}typedef short T;\nvoid f() {{ {inside} }}"})
    assert offsets(read("a.cpp")) == [0, 2]


def test_a_struct_that_uses_its_loops_variable():
    loop = "for (short x : all) { struct S { decltype(x) a, b; } s; }"
    write_files({"a.cpp": f"#include <vector>\nint x;\nvoid f(std::vector<int> all) {{ {loop} }}"})
    assert offsets(read("a.cpp")) == [0, 2]


def test_a_struct_that_clang_drops_is_listed_and_refused():
    write_files({"a.cpp": GONE + "void Gone::f() { struct S { lib::V a, b[2]; int c; } s; }"})
    [found] = Reader(Sources()).structs("a.cpp", Toolchain())
    assert (found.name, [name for name, _ in found.members]) == ("S", ["a", "b", "c"])
    assert "gone.h" in refusal("a.cpp").message


def test_a_flag_settles_a_macro():
    write_files({"a.hpp": GONE + "#ifndef N\n#define N 4\n#endif\nstruct S { float a[N]; };"})
    assert "-DN" in refusal("a.hpp").help
    assert read("a.hpp", "S", "-DN=2").layout.size == 8
    assert read("a.hpp", "S", "-UN").layout.size == 16


def test_a_platforms_header_defines_no_macro_of_the_project():
    tested = "#ifndef N\n#define N 4\n#endif\nstruct S { float a[N]; };"
    write_files({"a.hpp": f"#include <d3dcompiler.h>\n#include <GLFW/glfw3.h>\n{tested}"})
    assert read("a.hpp").layout.size == 16


def test_another_librarys_header_does_not_choose_glms_settings():
    code = "#include <glm/glm.hpp>\nstruct S { glm::vec3 a, b; };"
    write_files({"a.hpp": f'#include "framework/window.hpp"\n{code}'})
    assert offsets(read("a.hpp", "S", "-nostdinc")) == [0, 12]


@pytest.mark.skipif(os.name == "nt", reason="needs named pipes among files")
def test_a_header_that_is_no_regular_file_counts_as_missing():
    os.mkfifo("pipe.h")
    write_files({"a.hpp": '#include "pipe.h"\nstruct S { T a; };'})
    assert "pipe.h" in refusal("a.hpp").message


def test_headers_that_set_the_packing():
    struct = "struct S { char a; int b; };"
    write_files({"a.hpp": f"#include <pshpack2.h>\n{struct}\n#include <poppack.h>\n"})
    write_files({"b.hpp": f'#include "begin_packed.h"\n{struct}\n#include "end_packed.h"\n'})
    assert offsets(read("a.hpp")) == [0, 2]
    assert "begin_packed.h" in refusal("b.hpp").message


@pytest.mark.parametrize(
    "code", ["struct S { int a; }", "struct S { int a;", "struct S { int a }; "]
)
def test_a_syntax_error_is_located(code):
    write_files({"a.hpp": code})
    found = refusal("a.hpp")
    assert (found.code, found.span.path) == ("host-compile-error", "a.hpp")


def random_declarations(rng):
    """Declarations that build on one another, each a line, and the names of their structs."""
    types, constants, structs = ["char", "short", "float", "double"], ["1", "2", "3"], []
    lines, templates, attributes = [], [], [""]
    for n in range(40):
        type, other, constant = rng.choice(types), rng.choice(types[-6:]), rng.choice(constants)
        kind = rng.randrange(10)
        if kind == 0:
            lines.append(rng.choice([f"typedef {type} T{n};", f"using T{n} = {type};"]))
            types.append(f"T{n}")
        elif kind == 1:
            value = f"(sizeof({other}) + {constant}) % 5 + 1"
            forms = [f"constexpr int C{n} = {value};", f"enum {{ C{n} = {value} }};"]
            lines.append(rng.choice([*forms, f"#define C{n} ({value})"]))
            constants.append(f"C{n}")
        elif kind == 2:
            lines.append(f"template <class U> struct W{n} {{ U u[{constant}]; {other} o; }};")
            templates.append(f"W{n}")
        elif kind == 3:
            lines.append(f"#define ALIGN{n} alignas(16 << ({constant}) % 2) alignas(64)")
            attributes.append(f"ALIGN{n}")
        elif kind == 4:
            lines.append(f"enum E{n} : {rng.choice(['char', 'long'])} {{ C{n} = {constant} }};")
            types.append(f"E{n}")
            constants.append(f"C{n}")
        else:
            base = f": {rng.choice(structs)}" if structs and rng.random() < 0.3 else ""
            wrapped = f"{rng.choice(templates)}<{type}>" if templates and kind == 5 else type
            members = [
                f"{rng.choice(attributes)} {wrapped} a{n}[{constant}];",
                f"{rng.choice(types[:6])} b{n};",
                f"{rng.choice(['', 'virtual'])} void f{n}({rng.choice(types)});",
                f"S{n}({rng.choice(types)}, int);",
            ]
            lines.append(f"struct S{n} {base} {{ {' '.join(rng.sample(members, 3))} }};")
            types.append(f"S{n}")
            structs.append(f"S{n}")
    return lines, structs


def layouts_or_none(names):
    reader, found = Reader(Sources()), {}
    for name in names:
        try:
            found[name] = reader.read("main.cpp", name, Toolchain())[0].layout
        except Error:
            found[name] = None
    return found


@pytest.mark.parametrize("seed", range(8))
def test_removing_headers_and_declarations_never_changes_a_type(seed, tmp_path):
    rng = random.Random(seed)
    lines, structs = random_declarations(rng)
    headers = {f"part{n}.h": lines[n : n + 2] for n in range(0, len(lines), 2)}
    # A default that only a missing header overrides is the change that gives no error.
    headers = {"settings.h": ["#define WIDE", "#define COUNT 3"], **headers}
    last = "#ifndef COUNT\n#define COUNT 1\n#endif\nstruct Counted { int a[COUNT]; };\n"
    last += "struct Wide {\n#ifdef WIDE\ndouble a;\n#endif\nint b; };\n"
    write_files({"main.cpp": "".join(f'#include "{name}"\n' for name in headers) + last})
    write_files({name: "\n".join(text) + "\n" for name, text in headers.items()})
    whole = layouts_or_none([*structs, "Counted", "Wide"])
    assert all(whole.values())
    outcomes = set()
    for _ in range(5):
        for name, text in headers.items():
            kept = [line for line in text if rng.random() > 0.04 or name == "settings.h"]
            write_files({name: "\n".join(kept) + "\n"})
            if rng.random() < (0.5 if name == "settings.h" else 0.04):
                (tmp_path / name).unlink()
        for name, layout in layouts_or_none(whole).items():
            assert layout in (whole[name], None), name
            outcomes.add(layout is None)
    assert outcomes == {True, False}


@pytest.mark.parametrize(
    "text",
    [
        "typedef char Pad[sizeof(std::vector<int>)]; struct S { Pad a; };",
        "std::vector<int> first; typedef char Pad[sizeof(first)]; struct S { Pad a; };",
        "struct S { char a; } __attribute__((aligned(sizeof(std::vector<int>) / 3)));",
        "struct S { char a[sizeof(std::vector<int>)]; };",
    ],
)
def test_a_container_counts_up_to_the_end_of_the_struct(text):
    write_files({"a.cpp": f"#include <vector>\n{text}\nstd::vector<int> a; std::vector<char> b;"})
    assert read("a.cpp").layout.size == (8 if "aligned" in text else 24)


def test_a_macro_that_a_test_reaches_through_another_may_be_in_a_missing_header():
    header = "#define WIDE USE_WIDE\nstruct S {\n#if WIDE\nint b;\n#endif\nint a; };"
    write_files({"a.hpp": f'#include "gone.h"\n{header}'})
    assert "`USE_WIDE`" in refusal("a.hpp").message


def test_a_word_outside_a_function_does_not_mean_its_broken_local():
    outside = "constexpr int n = 4; struct V { alignas(n) int x; };"
    function = "void f() { const Gone n = gone(); struct S { V a, b; }; }"
    write_files({"a.cpp": f"{GONE}{outside}\n{function}"})
    assert offsets(read("a.cpp", "f::S")) == [0, 4]
    inside = "void f() { const Gone n = gone(); struct S { alignas(n) char a, b; }; }"
    write_files({"b.cpp": f"{GONE}{outside}\n{inside}"})
    assert "gone.h" in refusal("b.cpp", "f::S").message


def test_a_missing_header_of_a_shader_compiler_does_not_choose_glms_settings():
    code = "#include <glm/glm.hpp>\nstruct S { glm::vec3 a, b; };"
    write_files({"a.hpp": f'#include "glslang_c_interface.h"\n{code}'})
    assert offsets(read("a.hpp", "S", "-nostdinc")) == [0, 12]
