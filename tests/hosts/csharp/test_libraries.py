"""The table of library types."""

import pytest

from generate.cases import cells
from hosts.csharp.judges import read, write
from shaderlayout.hosts.csharp.libraries import STRUCTS


def field(folder, type, *flags):
    (host,) = read(write(folder, {"a.cs": f"struct S {{ byte a; {type} b; }}"}), "S", *flags)
    return host.layout.members[1]


def test_every_entry_has_a_layout_without_gaps(tmp_path):
    types = [f"{name}<float>" if each.is_generic else name for name, each in STRUCTS.items()]
    fields = "".join(f"{type} m{index};" for index, type in enumerate(types))
    (host,) = read(write(tmp_path, {"a.cs": f"struct S {{ {fields} }}"}), "S")
    for member in host.layout.members:
        assert sum(cell.size for cell in cells(member.layout)) == member.size, member


@pytest.mark.parametrize(
    ("type", "path", "offset"),
    [
        ("UnityEngine.Matrix4x4", "m03", 48),
        ("System.Numerics.Matrix4x4", "M14", 12),
        ("System.Numerics.Matrix3x2", "M31", 16),
        ("Microsoft.Xna.Framework.Matrix", "M41", 48),
        ("Microsoft.Xna.Framework.Plane", "Normal", 4),
        ("Unity.Mathematics.float3x4", "c3", 36),
        ("Godot.Transform3D", "Basis.Row1", 12),
        ("Godot.Projection", "W", 48),
        ("OpenTK.Mathematics.Matrix4x3d", "Row3", 72),
        ("SharpDX.Matrix", "M41", 48),
        ("SharpDX.Color4", "Alpha", 12),
        ("SharpDX.Mathematics.Interop.RawVector3", "Z", 8),
        ("Vortice.Mathematics.Matrix3x4", "M21", 16),
        ("Vortice.Mathematics.BoundingSphere", "Radius", 12),
        ("UnityEngine.LayerMask", "value", 0),
        ("Silk.NET.Maths.Matrix4X3<short>", "Row2.Y", 8),
    ],
)
def test_the_order_in_memory(tmp_path, type, path, offset):
    assert field(tmp_path, type).layout.locate(path).offset == offset


def test_color32_is_aligned_like_an_int(tmp_path):
    assert field(tmp_path, "UnityEngine.Color32").offset == 4
    assert field(tmp_path, "Vortice.Mathematics.Color").offset == 4
    assert field(tmp_path, "SharpDX.Color").offset == 1


@pytest.mark.parametrize(
    ("files", "size"),
    [
        ({}, 8),
        ({"Assets/Fx/Fx.asmdef": "{}"}, 8),
        ({"Assets/Fx/Fx.asmdef": "{}", "Assets/Fx/csc.rsp": "/d:NARROW"}, 2),
    ],
)
def test_unitys_response_file_defines_symbols(tmp_path, files, size):
    code = "struct S {\n#if NARROW\nshort a;\n#elif WIDE\nlong a;\n#else\nint a;\n#endif\n}"
    options = "# -define:NARROW\n-unsafe -define:OTHER;WIDE"
    project = {"ProjectSettings/a.txt": "", "Assets/csc.rsp": options, **files}
    write(tmp_path, {**project, "Assets/Fx/a.cs": code})
    sizes = {host.layout.size for host in read(str(tmp_path / "Assets/Fx/a.cs"), "S")}
    assert sizes == {2, size}  # The player's settings may define any other symbol.


def test_godot_with_double_precision(tmp_path):
    assert field(tmp_path, "Godot.Vector3").size == 12
    assert field(tmp_path, "Godot.Vector3", "-DGODOT_REAL_T_IS_DOUBLE").size == 24
    assert field(tmp_path, "Godot.Color", "-DGODOT_REAL_T_IS_DOUBLE").size == 16


def test_a_projects_own_source_wins_over_the_table(tmp_path):
    write(tmp_path, {"own.cs": "namespace Godot { struct Color { byte r; } }"})
    assert field(tmp_path, "Godot.Color").size == 1
