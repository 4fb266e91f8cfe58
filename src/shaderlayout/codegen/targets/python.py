"""NumPy dtypes. All padding is in fields, or `np.concatenate` would drop it."""

from __future__ import annotations

import keyword
from collections.abc import Iterator, Sequence
from dataclasses import replace

from shaderlayout.codegen.inputs import Input, Output, Settings, heading
from shaderlayout.codegen.names import Naming, upper_snake
from shaderlayout.codegen.plan.dialect import HOST_SCALARS, host_dialect
from shaderlayout.codegen.plan.document import Document
from shaderlayout.codegen.plan.modules import Module, plan_modules
from shaderlayout.codegen.plan.types import Field, Gap, TargetStruct, peel
from shaderlayout.codegen.text import comment_lines, commented, file_text, indented, spaced
from shaderlayout.types.declared import F16

_NAMING = Naming("", " ".join([*keyword.kwlist, "count", "int", "np"]))
_SCALARS = HOST_SCALARS | {F16}
_LARGEST = (1 << 31) - 1  # NumPy keeps an item's size in a C int.


def write(inputs: Sequence[Input], settings: Settings) -> Output:
    dialect = host_dialect("NumPy", _NAMING, settings, largest=_LARGEST)
    dialect = replace(dialect, scalars=_SCALARS, matrices=_SCALARS)
    modules = map(_module, plan_modules(inputs, dialect, prefix=""))
    return Output(file_text([[f'"""{heading(inputs)}"""'], ["import numpy as np"], *modules]))


def _module(module: Module) -> list[str]:
    _, inputs, document = module
    sections = [
        *(_dtype(document, struct) for struct in document.structs),
        [f"{name} = {document.name(type)}" for name, type in document.aliases()],
        *([f"{name} = {n}" for name, n, _ in group] for group in document.constants(inputs)),
    ]
    return spaced(sections)


def _dtype(document: Document, struct: TargetStruct) -> list[str]:
    name = document.name(struct)
    fields = indented(_fields(document, struct))
    if not struct.runtime_array:
        note = struct.note if struct.role == "trimmed" else ""
        return [
            *comment_lines(note, "#"),
            f"{name} = np.dtype([",
            *fields,
            "])",
            f"assert {name}.itemsize == {struct.size}",
        ]
    function = document.scope.claim(f"{upper_snake(name).lower()}_dtype")
    return [
        "",
        f"def {function}(count: int) -> np.dtype:",
        f'    """The whole buffer, with `count` elements in `{struct.runtime_array[0].name}`."""',
        *indented(["return np.dtype([", *fields, "])"]),
        "",
        "",
        f"{name} = {function}(1)",
    ]


def _fields(document: Document, struct: TargetStruct) -> Iterator[str]:
    for item in struct.contents():
        if isinstance(item, Gap):
            yield f'("{item.name}", "V{item.size}"),'
        else:
            yield commented(f'("{item.name}", {_format(document, item)}),', item.host_note, "#")


def _format(document: Document, field: Field) -> str:
    element, lengths = peel(field.shape)
    if isinstance(element, TargetStruct):
        base = document.name(element)
    else:
        scalar, inner = element.components
        base, lengths = f'"<{scalar.kind[0]}{scalar.size}"', [*lengths, *inner]
    if not lengths:
        return base
    shape = ", ".join("count" if length is None else str(length) for length in lengths)
    return f"{base}, ({shape}{',' if len(lengths) == 1 else ''})"
