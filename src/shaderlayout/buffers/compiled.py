"""A small layout's `pack`, written out as Python around the `struct` module.

For a camera's uniforms, one call into NumPy costs as much as the whole job should. So such a
layout gets the function that one would write by hand: take the values apart into locals, and
give them to `Struct.pack`. It knows only the common forms of values and explains nothing. On any
other form it writes nothing, and calls the general path, which packs the value or reports it.

No text from a shader enters the source: names reach it as variables.
"""

import operator
from collections.abc import Callable, Container, Iterator
from functools import partial
from struct import Struct
from typing import Any, NamedTuple

import numpy as np

from shaderlayout.buffers.component_order import interpret
from shaderlayout.buffers.encodings import Bool, Encoding, Float
from shaderlayout.buffers.fields import StridedField
from shaderlayout.buffers.value_forms import PLAIN_DTYPES, PLAIN_NUMBERS, as_record

Pack = Callable[[Any, Any, int], Any]

_MOST_NUMBERS = 512
_MOST_AXES = 32  # Each indents the source once more.
_PLAIN_INTEGERS = PLAIN_NUMBERS - {np.bool_}  # Before NumPy 2.3, it warns when used as one.

_SOURCE = """\
def pack(values, out, offset):
    try:
        if type(offset) is not int:
            offset = index(offset)
        {statements}
        if out is None:
            if offset == 0:
                return bytearray(whole({numbers}))
        elif 0 <= offset <= (len(out) if type(out) is bytearray else byte_length(out)) - {size}:
            {stores}
            return out
    except Exception:
        pass
    return general(values, out, offset)
"""


class _Number(NamedTuple):
    """One scalar: its bytes, its `struct` format letter, and the code that gives its value."""

    offset: int
    size: int
    letter: str
    expression: str


def compile_pack(root: StridedField, size: int, general: Pack, fills_zeros: bool) -> Pack:
    """A quick `pack` for a small layout of numbers that `struct` knows, or else `general`."""
    leaves = list(root.leaves())
    is_simple = all(
        leaf.encoding.letter and 0 not in leaf.shape and len(leaf.shape) <= _MOST_AXES
        for leaf in leaves
    )
    if not is_simple or not 0 < root.number_count <= _MOST_NUMBERS or size > 64 * _MOST_NUMBERS:
        return general
    return _Compiler(general, fills_zeros).function(root, size)


class _Compiler:
    def __init__(self, general: Pack, fills_zeros: bool) -> None:
        self._fills_zeros = fills_zeros
        self._statements: list[str] = []
        self._numbers: list[_Number] = []
        self._locals = 0
        self._globals: dict[str, Any] = {
            "general": general,
            "ndarray": np.ndarray,
            "index": operator.index,
            "struct_items": _struct_items,
            "as_dict": _as_dict,
            "byte_length": _byte_length,
            "BOOLS": {False: 0, True: 1},
            "PLAIN_DTYPES": PLAIN_DTYPES,
            "PLAIN_NUMBERS": PLAIN_NUMBERS,
            "PLAIN_INTEGERS": _PLAIN_INTEGERS,
        }

    def function(self, root: StridedField, size: int) -> Pack:
        self._statements.append("v0 = values")
        self._take_apart(root, "v0")
        numbers = sorted(self._numbers)
        self._globals["whole"] = Struct(_format(numbers, 0, size)).pack
        # `pack_into` would write until it met a bad value, and would clear the padding.
        packs, stores = [], []
        for index, run in enumerate(_runs(numbers)):
            start, end = run[0].offset, run[-1].offset + run[-1].size
            pack = self._constant(Struct(_format(run, start, end)).pack)
            store = self._constant(Struct(f"{end - start}s").pack_into)
            place = f"offset + {start}" if start else "offset"
            packs.append(f"run{index} = {pack}({_arguments(run)})")
            stores.append(f"{store}(out, {place}, run{index})")
        source = _SOURCE.format(
            statements="\n        ".join(self._statements),
            numbers=_arguments(numbers),
            stores="\n            ".join(packs + stores),
            size=size,
        )
        exec(compile(source, "<shaderlayout pack>", "exec"), self._globals)
        function: Pack = self._globals["pack"]
        return function

    def _constant(self, value: object) -> str:
        name = f"c{len(self._globals)}"
        self._globals[name] = value
        return name

    def _local(self) -> str:
        self._locals += 1
        return f"v{self._locals}"

    def _take_apart(self, field: StridedField, value: str) -> None:
        if not field.is_struct:
            self._take_numbers(field, value, field.offset, 0)
        elif field.rank:
            self._statements.append(f"kind = type({value})")
            items = self._items(value, field.lengths[0], "struct_items", _zero(field, 1))
            for index, item in enumerate(items):
                self._take_apart(field.at(index), item)
        else:
            names = self._constant(frozenset(field.members))
            self._statements.append(
                f"if type({value}) is not dict: {value} = as_dict({value}, {names})"
            )
            if self._fills_zeros:
                zeros = {name: _zero(member, 0) for name, member in field.members.items()}
                self._statements.append(f"{value} = {self._constant(zeros)} | {value}")
            self._statements.append(f"if len({value}) != {len(field.members)}: raise KeyError")
            for name, member in field.members.items():
                item = self._local()
                self._statements.append(f"{item} = {value}[{self._constant(name)}]")
                self._take_apart(member, item)

    def _take_numbers(self, leaf: StridedField, value: str, offset: int, axis: int) -> str:
        """Take a leaf apart from one axis on, and return the assignment target for its numbers."""
        if axis == len(leaf.shape):
            self._take_number(leaf.encoding, value, offset)
            return value
        first = len(self._statements)
        convert = self._constant(partial(_leaf_items, leaf, (0,) * axis))
        filler = _zero(leaf, axis + 1) if axis < leaf.rank else None
        targets = [
            self._take_numbers(leaf, item, offset + index * leaf.strides[axis], axis + 1)
            for index, item in enumerate(self._items(value, leaf.shape[axis], convert, filler))
        ]
        target = f"[{', '.join(targets)}]"
        self._statements[first:] = [
            f"kind = type({value})",
            f"if kind is ndarray and {value}.dtype in PLAIN_DTYPES:",
            f"    {target} = {value}.tolist()",
            "else:",
            *(f"    {statement}" for statement in self._statements[first:]),
        ]
        return target

    def _take_number(self, encoding: Encoding, value: str, offset: int) -> None:
        usual = "float" if isinstance(encoding, Float) else "int"
        plain = "PLAIN_NUMBERS" if isinstance(encoding, Float | Bool) else "PLAIN_INTEGERS"
        self._statements.append(
            f"if type({value}) is not {usual} and type({value}) not in {plain}: raise TypeError"
        )
        expression = f"BOOLS[{value}]" if isinstance(encoding, Bool) else value
        letter = encoding.letter or ""
        self._numbers.append(_Number(offset, encoding.stored.itemsize, letter, expression))

    def _items(self, value: str, length: int, convert: str, filler: object) -> list[str]:
        """Take a sequence apart into new locals. `convert` names the function for other types.

        The local `kind` must hold its type. `filler` is an array's zero element, and `None` for a
        vector, which is never filled up.
        """
        items = [self._local() for _ in range(length)]
        self._statements += [
            "if kind is not list and kind is not tuple:",
            f"    {value} = {convert}({value})",
        ]
        if self._fills_zeros and filler is not None:
            value = f"*{value}, *{self._constant([filler] * length)}[len({value}):]"
        self._statements.append(f"{', '.join(items)}, = {value}")
        return items


def _zero(field: StridedField, axis: int) -> object:
    """The shortest value that makes a field zero from one axis on, once it is filled up."""
    if axis < field.rank:
        return ()
    return {} if field.is_struct else np.zeros(field.shape[axis:], int).tolist()


def _byte_length(out: Any) -> int:
    if isinstance(out, np.ndarray):
        return 0 if out.dtype.hasobject else out.nbytes
    return memoryview(out).nbytes


def _leaf_items(leaf: StridedField, index: tuple[int, ...], value: Any) -> Any:
    """The items of a vector or matrix that is not a list, in order. Raises if that is unknown."""
    plain = interpret(leaf, value, index)
    if type(plain) is list or type(plain) is tuple:
        return plain
    if type(plain) is np.ndarray and plain.dtype in PLAIN_DTYPES:
        return plain.tolist()
    raise TypeError


def _struct_items(value: Any) -> Any:
    """The structs in a subclass of a list or a tuple. A named tuple holds members, and raises."""
    if isinstance(value, list | tuple) and not hasattr(value, "_fields"):
        return value
    raise TypeError


def _as_dict(value: Any, names: Container[str]) -> dict[str, Any]:
    return dict(as_record(value, names))  # type: ignore[arg-type]  # `None` must raise.


def _runs(numbers: list[_Number]) -> Iterator[list[_Number]]:
    """The numbers in groups with no padding inside."""
    first = 0
    for index, number in enumerate(numbers, 1):
        if index == len(numbers) or numbers[index].offset != number.offset + number.size:
            yield numbers[first:index]
            first = index


def _format(numbers: list[_Number], start: int, end: int) -> str:
    """The `struct` format of the numbers. Repeats are counted, as in `16f`, for speed."""
    codes: list[tuple[int, str]] = []
    for offset, size, letter, _ in numbers:
        if offset > start:
            codes.append((offset - start, "x"))
        repeats = codes.pop()[0] if codes and codes[-1][1] == letter else 0
        codes.append((repeats + 1, letter))
        start = offset + size
    return "<" + "".join(f"{count}{letter}" for count, letter in codes) + f"{end - start}x"


def _arguments(numbers: list[_Number]) -> str:
    return ", ".join(number.expression for number in numbers)
