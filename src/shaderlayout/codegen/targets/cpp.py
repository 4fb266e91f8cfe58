"""C++17."""

from collections.abc import Iterable, Sequence
from functools import partial
from zlib import crc32

from shaderlayout.codegen.inputs import Input, Output, Settings, heading, namespace_parts
from shaderlayout.codegen.names import upper_snake
from shaderlayout.codegen.pipelines import API_HEADERS, pipeline_sections
from shaderlayout.codegen.plan.dialect import host_dialect
from shaderlayout.codegen.plan.document import Document
from shaderlayout.codegen.plan.modules import Module, plan_modules
from shaderlayout.codegen.plan.types import TargetStruct, peel
from shaderlayout.codegen.targets import c_family
from shaderlayout.codegen.text import INDENT, comment_lines, file_text, indented, spaced
from shaderlayout.types.spelling import subscripts

_PRIMITIVE = partial(c_family.as_arrays, namespace="std::")


def write(inputs: Sequence[Input], settings: Settings) -> Output:
    naming = c_family.naming_for(settings.api)
    root = namespace_parts(inputs, settings, naming)
    modules = plan_modules(
        inputs,
        host_dialect("C++", naming, settings),
        qualify=lambda here, there, name: "::".join(["", *root, *there, name]),
    )
    glm = ["<glm/glm.hpp>", "<glm/gtc/type_precision.hpp>"] if settings.glm else []
    sections = [
        ["#include <cstddef>", "#include <cstdint>"],
        c_family.include_lines([*glm, *settings.includes, *API_HEADERS[settings.api]]),
    ]
    for module in modules:
        namespace = "::".join([*root, *module.path])
        if (lines := _module(module, settings)) or len(modules) == 1:
            sections += [[f"namespace {namespace} {{"], lines, [f"}}  // namespace {namespace}"]]
    body = file_text(sections)
    guard = f"SHADERLAYOUT_{upper_snake('::'.join(root))}_{crc32(body.encode()):08X}"
    return Output(f"// {heading(inputs)}\n\n#ifndef {guard}\n#define {guard}\n\n{body}\n#endif\n")


def _module(module: Module, settings: Settings) -> list[str]:
    _, inputs, document = module
    writer = c_family.StructWriter(document, _PRIMITIVE, "std::uint8_t")
    return spaced(
        [
            _asserted(writer.mapped_assertions()),
            *(_struct(document, writer, struct) for struct in document.structs),
            [f"using {name} = {document.name(type)};" for name, type in document.aliases()],
            *(
                [f"inline constexpr {_integer(n)} {name} = {n};" for name, n, _ in group]
                for group in document.constants(inputs)
            ),
            *pipeline_sections(module, settings.api, "cpp"),
        ]
    )


def _integer(value: int) -> str:
    return "std::uint64_t" if value >> 32 else "std::uint32_t"


def _struct(document: Document, writer: c_family.StructWriter, struct: TargetStruct) -> list[str]:
    name = document.name(struct)
    if origin := document.origins.get(struct):
        return [f"using {name} = {origin};"]
    members = [*writer.members(struct, "1"), *_runtime_array(document, struct)]
    return [
        *comment_lines(struct.note),
        *c_family.packed(struct, [f"struct {name} {{", *members, "};"]),
        *_asserted(writer.assertions(struct)),
    ]


def _runtime_array(document: Document, struct: TargetStruct) -> list[str]:
    """Methods that reach a runtime array, since indexing past its one element is undefined."""
    if not struct.runtime_array:
        return []
    field, array = struct.runtime_array
    size_for, data = struct.method_names(document.name(struct), "size_for", f"{field.name}_in")
    element, lengths = peel(array.element)
    name, inner = (
        (document.tag(element), ()) if isinstance(element, TargetStruct) else _PRIMITIVE(element)
    )
    rest = subscripts((*lengths, *inner))
    pointer = f"{name} (*){rest}" if rest else f"{name}*"
    start = f"static_cast<unsigned char*>(buffer) + {field.offset}"
    lines = [
        f"// `{field.name}` runs on to the end of the buffer.",
        f"static constexpr std::size_t {size_for}(std::size_t count) {{",
        f"{INDENT}return {field.offset} + {array.stride} * count;",
        "}",
        f"static auto* {data}(void* buffer) {{",
        f"{INDENT}return reinterpret_cast<{pointer}>({start});",
        "}",
    ]
    return ["", *indented(lines)]


def _asserted(assertions: Iterable[tuple[str, str]]) -> list[str]:
    return [f"static_assert({condition});" for condition, _ in assertions]
