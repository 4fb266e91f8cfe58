"""Each host language's own tool finds every scalar of random blocks where the shader has it."""

import json

import numpy as np
import pytest

from generate import compilers
from generate.cases import (
    EVERY_SCALAR,
    RUNTIME_LENGTH,
    assert_same_cells,
    cell,
    is_padding,
    random_blocks,
)
from shaderlayout import generate
from shaderlayout.types import F64
from shaderlayout.types.layouts import runtime_array
from support.tools import run_tool

BLOCKS = random_blocks()


def assert_debug_types(folder, blocks):
    found = compilers.debug_types(folder / "built", {block.name for block in blocks})
    assert_same_cells({name: cells for name, (_, cells) in found.items()}, blocks)
    for block in blocks:
        assert runtime_array(block.layout) or found[block.name][0] == block.size


@pytest.mark.parametrize(
    ("compiler", "language"), [("gcc", "c"), ("clang", "c"), ("g++", "cpp"), ("clang", "cpp")]
)
def test_c_and_cpp(tmp_path, compiler, language):
    scope = "gpu::" if language == "cpp" else ""
    header = generate(BLOCKS, language, namespace="gpu" if scope else None)
    code = "".join(f"{scope}{block.name} the_{block.name};\n" for block in BLOCKS)
    compilers.compile_c(tmp_path, compiler, language, header, code, "-g", "-c")
    assert_debug_types(tmp_path, BLOCKS)


def test_metal(tmp_path):
    blocks = random_blocks(tuple(each for each in EVERY_SCALAR if each is not F64))
    code = "".join(f"{block.name} the_{block.name};\n" for block in blocks)
    compilers.compile_metal(tmp_path, generate(blocks, "metal"), code)
    assert_debug_types(tmp_path, blocks)


def test_rust(tmp_path):
    code = "".join(f"pub static THE_{b.name}: Option<&{b.name}> = None;\n" for b in BLOCKS)
    flags = ("--crate-type=lib", "--emit=obj", "-g")
    compilers.compile_rust(tmp_path, generate(BLOCKS, "rust"), code, *flags)
    assert_debug_types(tmp_path, BLOCKS)


def test_numpy():
    def cells(dtype, offset, path):
        if dtype.subdtype:
            starts = range(offset, offset + dtype.itemsize, dtype.base.itemsize)
            return [each for start in starts for each in cells(dtype.base, start, path)]
        if not dtype.names:
            kind = {"f": "float", "i": "int", "u": "uint"}[dtype.kind]
            return [cell(offset, dtype.itemsize, kind, path)]
        fields = [(name, *dtype.fields[name]) for name in dtype.names if not is_padding(name)]
        return [e for name, part, at in fields for e in cells(part, offset + at, f"{path}.{name}")]

    module = {}
    exec(generate(BLOCKS, "python"), module)
    found = {}
    for block in BLOCKS:
        make = module.get(f"{block.name.lower()}_dtype")
        dtype = make(RUNTIME_LENGTH) if make else module[block.name]
        found[block.name] = cells(dtype, 0, "")
        doubled = np.concatenate([np.zeros(1, dtype)] * 2)
        assert memoryview(doubled).nbytes == 2 * (block.size_for(2) if make else block.size)
    assert_same_cells(found, BLOCKS)


CSHARP = """
using System; using System.Reflection; using System.Runtime.InteropServices;
static class Program {
    static void Walk(Type type, long at, string path) {
        if (type.IsPrimitive) {
            Console.WriteLine($"{at} {Marshal.SizeOf(type)} {type.Name} {path}");
        } else if (type.GetField("Length") != null) {
            var element = type.GetField("first", BindingFlags.NonPublic | BindingFlags.Instance);
            int length = (int)type.GetField("Length").GetValue(null);
            if (length * Marshal.SizeOf(element.FieldType) != Marshal.SizeOf(type)) throw null;
            Elements(element.FieldType, length, at, path);
        } else {
            foreach (var field in type.GetFields())
                Walk(field.FieldType, at + (long)Marshal.OffsetOf(type, field.Name),
                     path + "." + field.Name);
        }
    }
    static void Elements(Type type, int count, long at, string path) {
        for (int i = 0; i < count; i++) Walk(type, at + i * Marshal.SizeOf(type), path);
    }
    static unsafe void Main() { %s }
}
"""


def test_csharp(tmp_path):
    calls = []
    for block in BLOCKS:
        type = f"Gpu.{block.name}"
        calls.append(f'Walk(typeof({type}), 0, "{block.name}");')
        if runtime_array(block.layout):
            element = f'typeof({type}).GetMethod("tail").ReturnType.GetElementType()'
            start = f"(long){type}.tail(null)"
            calls.append(f'Elements({element}, {RUNTIME_LENGTH}, {start}, "{block.name}.tail");')
        else:  # Only a blittable struct can be pinned.
            calls.append(f"GCHandle.Alloc(new {type}(), GCHandleType.Pinned);")
            calls.append(f"if (sizeof({type}) != {block.size}) throw null;")
    text = generate(BLOCKS, "csharp", namespace="Gpu")
    compilers.compile_csharp(tmp_path, text, CSHARP % "\n".join(calls))
    found = {block.name: [] for block in BLOCKS}
    for line in run_tool("mono", tmp_path / "use.exe").stdout.splitlines():
        offset, size, type, path = line.split()
        kind = "float" if type in ("Single", "Double") else "uint" if type[0] in "UB" else "int"
        found[path.partition(".")[0]].append(cell(int(offset), int(size), kind, path))
    assert_same_cells(found, BLOCKS)


# A scalar is a property, so it is found by writing to it and seeing which bytes change.
TYPESCRIPT = """
import * as generated from "./generated";
function* walk(view: any, path: string): any {
  if (ArrayBuffer.isView(view)) {
    const size = (view as any).BYTES_PER_ELEMENT;
    for (let at = 0; at < view.byteLength; at += size)
      yield [view.byteOffset + at, size, view.constructor.name, path];
  } else if (view instanceof generated.Strided) {
    for (let i = 0; i < view.length; i++) yield* walk(view.get(i), path);
  } else for (const name of Object.getOwnPropertyNames(Object.getPrototypeOf(view)).slice(1)) {
    const value = view[name], bytes = new Uint8Array(view.buffer);
    if (typeof value == "object") { yield* walk(value, `${path}.${name}`); continue; }
    view[name] = typeof value == "bigint" ? -1n : -1.1;
    const read = view[name], start = bytes.findIndex((byte) => byte != 0);
    const size = bytes.filter((byte) => byte != 0).length;
    yield [start, size, read > 0 ? "Uint" : read == -1 ? "Int" : "Float", `${path}.${name}`];
    bytes.fill(0);
  }
}
const found: any = {};
for (const [name, type] of Object.entries(generated) as any)
  if (/^B\\d+$/.test(name)) found[name] = [...walk(type.allocate?.(%d) ?? new type(), "")];
console.log(JSON.stringify(found));
"""


def test_typescript(tmp_path):
    text = generate(BLOCKS, "typescript")
    compilers.compile_typescript(tmp_path, text, TYPESCRIPT % RUNTIME_LENGTH)
    found = {
        name: [
            cell(offset, size, next(k for k in ("float", "uint", "int") if k in type.lower()), path)
            for offset, size, type, path in rows
        ]
        for name, rows in json.loads(run_tool("node", tmp_path / "use.js").stdout).items()
    }
    assert_same_cells(found, BLOCKS)
