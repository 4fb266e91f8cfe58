"""Compiling what we generate, with every warning an error, and reading the types back."""

from pathlib import Path

import pytest
from elftools.elf.elffile import ELFFile

from generate.cases import RUNTIME_LENGTH, cell, is_padding
from support.tools import run_tool

HOSTS = Path(__file__).with_name("hosts")
STRICT = ("-Wall", "-Wextra", "-Wpedantic", "-Werror")
LANGUAGE_FLAGS = {"c": ("-std=c11", "-xc"), "cpp": ("-std=c++17", "-xc++")}
RUST_FLAGS = ("--edition=2021", "-Dwarnings")

_KINDS = {2: "bool", 4: "float", 5: "int", 6: "int", 7: "uint", 8: "uint"}
_METAL_SCALARS = {
    "bool": "unsigned char", "char": "signed char", "uchar": "uchar", "short": "short",
    "ushort": "ushort", "int": "int", "uint": "uint", "long": "long", "ulong": "ulong",
    "half": "half", "float": "float",
}  # fmt: skip


def metal_stdlib():
    """Metal's types, with the sizes and alignments of its specification."""
    lines = [
        "namespace metal {",
        "using uchar = unsigned char; using ushort = unsigned short; using uint = unsigned;",
        "using ulong = unsigned long; using half = unsigned short;",
    ]
    for name, scalar in _METAL_SCALARS.items():
        for n in (2, 3, 4):
            lines.append(f"typedef {scalar} {name}{n} __attribute__((ext_vector_type({n})));")
            lines.append(f"struct packed_{name}{n} {{ {scalar} v[{n}]; }};")
            lines += [f"struct {name}{c}x{n} {{ {name}{n} v[{c}]; }};" for c in (2, 3, 4)]
    return "\n".join([*lines, "}"])


def need_header(name, compiler="gcc", *flags):
    text = f"#if !__has_include(<{name}>)\n#error\n#endif\n"
    if run_tool(compiler, *flags, "-E", "-", input=text, check=False).returncode:
        pytest.skip(f"needs the header {name}")


def webgpu_types():
    """The declarations in `@webgpu/types`, which must be among npm's global packages."""
    path = Path(run_tool("npm", "root", "-g").stdout.strip(), "@webgpu/types/dist/index.d.ts")
    return path if path.exists() else pytest.skip("needs `npm install -g @webgpu/types`")


def compile_c(folder, compiler, language, header, code="", *flags, check=True):
    (folder / "generated.h").write_text(header)
    (folder / "use.src").write_text(f'#include "generated.h"\n{code}\n')
    arguments = [*LANGUAGE_FLAGS[language], *STRICT, *flags, "use.src", "-o", "built"]
    return run_tool(compiler, *arguments, cwd=folder, check=check)


def compile_metal(folder, text, code=""):
    (folder / "metal_stdlib").write_text(metal_stdlib())
    flags = ("-target", "x86_64-linux-gnu", "-I.", "-g", "-c", "-fstandalone-debug")
    compile_c(folder, "clang", "cpp", text, code, *flags)


def compile_rust(folder, text, code, *flags, check=True):
    (folder / "generated.rs").write_text(text)
    (folder / "use.rs").write_text(f"pub mod generated;\npub use generated::*;\n{code}\n")
    return run_tool("rustc", *RUST_FLAGS, *flags, "use.rs", "-o", "built", cwd=folder, check=check)


def compile_csharp(folder, text, code):
    (folder / "generated.cs").write_text(text)
    (folder / "use.cs").write_text(code)
    flags = ("-unsafe", "-warn:4", "-warnaserror", "-checked", "-r:System.Numerics", "-out:use.exe")
    run_tool("mcs", *flags, "generated.cs", "use.cs", cwd=folder)


def compile_typescript(folder, text, code, *declarations):
    (folder / "generated.ts").write_text(text)
    (folder / "use.ts").write_text(f"declare const console: any;\n{code}")
    flags = ["--strict", "--noUnusedLocals", "--noUnusedParameters", "--skipLibCheck"]
    flags += ["--target", "es2020", "--lib", "es2020", "--module", "commonjs", "--typeRoots", "."]
    run_tool("tsc", *flags, "use.ts", *declarations, cwd=folder)


def run_built(folder):
    return run_tool(str(folder / "built")).stdout


def debug_types(path, names):
    """By name: a struct's size and its cells, as the compiler's debug information has them."""
    with open(path, "rb") as file:
        units = ELFFile(file).get_dwarf_info().iter_CUs()
        return {
            _name(die): (_size(die), list(_cells(die, 0, "")))
            for unit in units
            for die in unit.iter_DIEs()
            if die.tag == "DW_TAG_structure_type" and _name(die) in names
        }


def _value(die, name):
    attribute = die.attributes.get(f"DW_AT_{name}")
    return attribute and attribute.value


def _name(die):
    return (_value(die, "name") or b"").decode()


def _target(die):
    die = die.get_DIE_from_attribute("DW_AT_type")
    return _target(die) if die.tag == "DW_TAG_typedef" else die


def _lengths(array):
    ranges = [
        (_value(each, "count"), _value(each, "upper_bound")) for each in array.iter_children()
    ]
    return [count or (0 if last is None else last + 1) for count, last in ranges]


def _size(die):
    if (size := _value(die, "byte_size")) is not None:
        return size
    size = _size(_target(die))
    for length in _lengths(die):
        size *= length
    return size


def _cells(die, offset, path):
    if die.tag == "DW_TAG_base_type":
        yield cell(offset, _size(die), _KINDS[_value(die, "encoding")], path)
    elif die.tag == "DW_TAG_array_type":
        element, (count, *inner) = _target(die), _lengths(die)
        count = RUNTIME_LENGTH if path == ".tail" else count
        for length in inner:
            count *= length
        for index in range(count):
            yield from _cells(element, offset + index * _size(element), f"{path}[]")
    else:
        for member in die.iter_children():
            if member.tag == "DW_TAG_member" and not is_padding(_name(member)):
                at = offset + _value(member, "data_member_location")
                yield from _cells(_target(member), at, f"{path}.{_name(member)}")
