"""The stand-ins for common crates. The figures are those of the real crates."""

import pytest

from shaderlayout.hosts.host_type import Sources
from shaderlayout.hosts.rust.crates import Crates
from shaderlayout.hosts.rust.known_crates import SOURCES
from support.rust_projects import manifest, read, read_all, read_text, refusal, write

SIMD = "#[repr(C)] struct S(f32, glam::Vec4);"


@pytest.mark.parametrize("name", SOURCES)
def test_each_stand_in_parses(name):
    assert not Crates(Sources()).stand_in(name).root.node.has_error


@pytest.mark.parametrize(
    ("type", "size", "align"),
    [
        ("glam::Vec3", 12, 4),
        ("glam::Vec3A", 16, 16),
        ("glam::UVec4", 16, 4),
        ("glam::Mat2", 16, 16),
        ("glam::Mat3", 36, 4),
        ("glam::f32::Mat3A", 48, 16),
        ("glam::Affine2", 32, 16),
        ("glam::DMat4", 128, 8),
        ("bevy::prelude::Quat", 16, 16),
        ("bevy::color::LinearRgba", 16, 4),
        ("cgmath::Matrix4<f32>", 64, 4),
        ("nalgebra::Matrix2x3<f64>", 48, 8),
        ("nalgebra::UnitQuaternion<f32>", 16, 4),
        ("nalgebra_glm::Mat4", 64, 4),
        ("mint::ColumnMatrix3x4<f32>", 48, 4),
        ("ultraviolet::Rotor3", 16, 4),
        ("euclid::default::Transform3D<f32>", 64, 4),
        ("euclid::Rect<u16, elsewhere::Pixels>", 8, 2),
        ("euclid::Transform2D<f64, (), euclid::UnknownUnit>", 48, 8),
        ("macroquad::prelude::Mat4", 64, 4),
        ("macroquad::prelude::glam::f32::Vec4", 16, 4),
        ("macroquad::math::Vec3A", 16, 16),
        ("macroquad::prelude::Color", 16, 4),
        ("wgpu::util::DrawIndirectArgs", 16, 4),
        ("wgpu::util::DrawIndexedIndirectArgs", 20, 4),
        ("wgpu::util::DispatchIndirectArgs", 12, 4),
        ("half::f16", 2, 2),
    ],
)
def test_sizes_and_alignments(type, size, align):
    host = read_text(f"#[repr(C)] struct S({type});")
    assert (host.layout.size, host.layout.align) == (size, align)
    assert [note.code for note in host.diagnostics] == ["stand-in"]


def test_glams_features_come_from_the_manifests():
    def sizes(rest):
        write({"Cargo.toml": manifest(rest), "src/lib.rs": SIMD})
        return {host.configuration: host.layout.size for host in read_all("src/lib.rs", "S")}

    plain = '[dependencies]\nglam = "0.30"\n'
    scalar = '[dependencies]\nglam = { version = "0.30", features = ["scalar-math"] }\n'
    either = {'not(feature = "glam/scalar-math")': 32, 'feature = "glam/scalar-math"': 20}
    write({"tool/Cargo.toml": manifest(scalar, "tool")})
    assert sizes(plain) == {None: 32}
    assert sizes(scalar) == {None: 20}
    assert sizes(plain + '[features]\nplain = ["glam/scalar-math"]') == either
    assert sizes(plain + '[workspace]\nmembers = ["tool"]') == either


@pytest.mark.parametrize(("version", "size"), [("0.27.0", 20), ("0.30", 32)])
def test_macroquad_turns_on_scalar_math_in_the_glam_that_it_shares(version, size):
    dependencies = f'[dependencies]\nmacroquad = "0.4"\nglam = "{version}"'
    write({"Cargo.toml": manifest(dependencies), "src/lib.rs": SIMD})
    assert read("src/lib.rs", "S").layout.size == size


def test_the_projects_own_crate_wins_over_a_stand_in():
    write({"Cargo.toml": manifest('[dependencies]\nglam.path = "own"'), "src/lib.rs": SIMD})
    write({"own/Cargo.toml": manifest(name="glam"), "own/src/lib.rs": "pub type Vec4 = [f32; 4];"})
    assert read("src/lib.rs", "S").layout.size == 20


def test_a_version_with_other_layouts_is_not_known():
    write({"Cargo.toml": manifest('[dependencies]\nglam = "0.8"'), "src/lib.rs": SIMD})
    assert "only from version 0.21" in refusal("src/lib.rs", "S").message
