"""C11."""

from collections.abc import Sequence
from zlib import crc32

from shaderlayout.codegen.inputs import Input, Output, Settings, heading, namespace_parts
from shaderlayout.codegen.names import upper_snake
from shaderlayout.codegen.pipelines import API_HEADERS, pipeline_sections
from shaderlayout.codegen.plan.dialect import host_dialect
from shaderlayout.codegen.plan.document import Document
from shaderlayout.codegen.plan.modules import Module, plan_modules
from shaderlayout.codegen.plan.types import TargetStruct
from shaderlayout.codegen.targets import c_family
from shaderlayout.codegen.text import comment_lines, file_text, spaced


def write(inputs: Sequence[Input], settings: Settings) -> Output:
    parts = namespace_parts(inputs, settings, c_family.NAMING) if settings.namespace else []
    prefix = "".join(f"{part.rstrip('_')}_" for part in parts)
    dialect = host_dialect("C", c_family.naming_for(settings.api), settings)
    modules = plan_modules(inputs, dialect, prefix=prefix, qualify=lambda here, there, name: name)
    body = spaced(
        [
            ["#include <assert.h>", "#include <stddef.h>", "#include <stdint.h>"],
            c_family.include_lines([*settings.includes, *API_HEADERS[settings.api]]),
            *(_module(each, settings) for each in modules),
        ]
    )
    return Output(file_text([[f"// {heading(inputs)}"], _guarded("H", body)]))


def _module(module: Module, settings: Settings) -> list[str]:
    _, inputs, document = module
    writer = c_family.StructWriter(document, c_family.as_arrays, "uint8_t")
    return spaced(
        [
            c_family.static_asserts(writer.mapped_assertions()),
            *(_struct(document, writer, struct) for struct in document.structs),
            [f"typedef {document.name(type)} {name};" for name, type in document.aliases()],
            *(
                [f"#define {name} {value}" for name, value, _ in group]
                for group in document.constants(inputs)
            ),
            *pipeline_sections(module, settings.api, "c"),
        ]
    )


def _struct(document: Document, writer: c_family.StructWriter, struct: TargetStruct) -> list[str]:
    name = document.name(struct)
    is_alone = struct.size == 0  # C has no struct of a flexible array and nothing else.
    members = writer.members(struct, "1" if is_alone else "")
    lines = [
        *comment_lines(struct.note),
        *c_family.packed(struct, [f"typedef struct {name} {{", *members, f"}} {name};"]),
        *c_family.static_asserts(writer.assertions(struct)),
    ]
    if origin := document.origins.get(struct):
        lines = [f"typedef {origin} {name};"]
    if struct.runtime_array:
        field, array = struct.runtime_array
        macro = document.scope.claim(f"{upper_snake(name)}_SIZE_FOR", document.member_names)
        lines += [
            f"// The bytes of a {name} with `count` elements in `{field.name}`.",
            f"#define {macro}(count) ({field.offset} + {array.stride} * (size_t)(count))",
        ]
    # C has no namespaces, and two headers may well need the same small type.
    return lines if struct.role == "struct" else _guarded(name, lines, gap=[])


def _guarded(name: str, lines: list[str], gap: Sequence[str] = ("",)) -> list[str]:
    digest = crc32("\n".join(lines).encode())
    guard = f"SHADERLAYOUT_{upper_snake(name)}_{digest:08X}"
    return [f"#ifndef {guard}", f"#define {guard}", *gap, *lines, *gap, "#endif"]
