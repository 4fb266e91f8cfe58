"""A verdict holds for every version of an absent library, and however GLM may be set up."""

import pytest

from support.checking import check_all, glsl, write

FROM_SUBMODULE = "#include <engine/core.h>\n"


@pytest.fixture(autouse=True)
def in_empty_repository(tmp_path):
    (tmp_path / ".git").mkdir()


def verdict(members, host):
    """`None` if there is none."""
    result = check_all(write("host.hpp", host), {"S": glsl(members)})["S"]
    return getattr(result, "ok", None)


@pytest.mark.parametrize(
    ("members", "host", "expected"),
    [
        ("mat4 m; float t;", "glm::mat4 m; float t;", True),
        ("mat4 m; float t;", "float t; glm::mat4 m;", False),
        ("vec3 a; float t;", "glm::vec3 a; float t;", None),
        ("vec3 a; vec3 b;", "glm::vec3 a, b;", None),
        ("vec4 q;", "glm::quat q;", None),
    ],
)
def test_glm_may_come_from_a_missing_header(members, host, expected):
    assert verdict(members, f"{FROM_SUBMODULE}struct S {{ {host} }};") == expected


@pytest.mark.parametrize("head", ["", f"#define GLM_FORCE_INTRINSICS\n{FROM_SUBMODULE}"])
def test_glm_is_not_assumed_without_a_missing_header_or_against_the_projects_macros(head):
    assert verdict("mat4 m;", f"{head}struct S {{ glm::mat4 m; }};") is None


@pytest.mark.parametrize(
    ("test", "other", "expected"),
    [
        ("DIRECTX_MATH_VERSION < 315", "DirectX::XMFLOAT4 a;", True),
        ("DIRECTX_MATH_VERSION < 315", "DirectX::XMFLOAT3 a;", None),
        ("DIRECTX_MATH_VERSION != 315", "DirectX::XMFLOAT3 a;", None),
        ("DIRECTX_MATH_VERSION / 100 < 4", "DirectX::XMFLOAT3 a;", None),
        ("DIRECTX_MATH_VERSION < 3 * 100", "DirectX::XMFLOAT3 a;", None),
    ],
)
def test_a_librarys_version_may_decide_how_a_type_is_written(test, other, expected):
    body = f"#if {test}\nfloat a[4];\n#else\n{other}\n#endif"
    assert verdict("vec4 a;", f"#include <DirectXMath.h>\nstruct S {{\n{body}\n}};") == expected
