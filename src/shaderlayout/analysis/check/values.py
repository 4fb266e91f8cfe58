"""Comparing a scalar, a vector, a matrix or an array of them with whatever the host has there.

Coverage alone accepts too much: `float[2][4]` has a float wherever a std430 `vec2[2]` has one,
yet the second vector is wrong. So where the two sides count their items alike, their
strides must agree too, and coverage decides only where one side groups its numbers differently.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from math import prod
from typing import NamedTuple

from shaderlayout.analysis.check.bit_fields import in_whole_units
from shaderlayout.analysis.check.coverage import first_uncovered, is_packed_form
from shaderlayout.analysis.check.shapes import (
    ArrayShape,
    MemberShape,
    ScalarShape,
    Shape,
    StructShape,
    has_bit_fields,
    scalar_fits,
)
from shaderlayout.analysis.member_names import name_key, runs
from shaderlayout.diagnostics import Code, codes
from shaderlayout.diagnostics.wording import article, counted, indefinite
from shaderlayout.types.spelling import subscripts

NUMBER_CODES = (codes.TYPE_MISMATCH, codes.SIGN_MISMATCH, codes.BOOL_SIZE)
_CELL = re.compile(r"\D*(\d)(\d)")


class Difference(NamedTuple):
    """How two values differ. It reads: MEMBER `verb` `host` on the host and `shader` in the shader.

    `matching_bytes` are those at the member's start that are right all the same.
    """

    code: Code
    verb: str
    host: str
    shader: str
    is_short: bool = False
    matching_bytes: int = 0


def differences(shader: Shape, host: Shape, room: int) -> list[Difference]:
    """Every way in which two values differ, the most telling first.

    `room` is the distance to the shader's next data: the host may fill it as it likes.
    """
    first = difference(shader, host, room)
    found = [first, *swapped_pieces(shader, host)]
    if first and first.code in NUMBER_CODES:
        for kinds in ("int",), ("int", "float", "address", "pointer"):
            plain = _as_plain_bits(shader, kinds), _as_plain_bits(host, kinds)
            found.append(difference(*plain, room))
    inner = _without_wrappers(host)
    if first and isinstance(shader, ArrayShape) and isinstance(inner, ArrayShape):
        if shader.count == inner.count != 1 and shader.stride != inner.stride:
            found.append(wrong_stride(shader, inner.stride))
        elif shader.stride == inner.stride or shader.element.numbers == inner.element.numbers:
            found.append(_wrong_count(shader, inner, room))
    by_code: dict[str, Difference] = {}
    for each in filter(None, found):
        by_code.setdefault(each.code, each)
    return list(by_code.values())


def _as_plain_bits(shape: Shape, kinds: tuple[str, ...]) -> Shape:
    """The shape with unsigned integers in place of the given kinds of number."""
    if isinstance(shape, ArrayShape):
        return replace(shape, element=_as_plain_bits(shape.element, kinds))
    if isinstance(shape, StructShape):
        members = (replace(each, shape=_as_plain_bits(each.shape, kinds)) for each in shape.members)
        return replace(shape, members=tuple(members))
    return replace(shape, kind="uint", name="") if shape.kind in kinds else shape


def difference(shader: Shape, host: Shape, room: int) -> Difference | None:
    """The first way in which the numbers of two values differ in kind, place or amount."""
    if isinstance(shader, ScalarShape) and isinstance(host, ScalarShape):
        return _wrong_scalar(shader, host, is_single=True)
    host = _without_wrappers(host)
    if isinstance(host, StructShape) and host.is_union:
        return _in_union(shader, host, room)
    if wrong := wrong_dimensions(shader, host) or transposed(shader, host):
        return wrong
    if is_packed_form(shader, host):
        return None
    host = _evenly_spaced(host)
    if shader == host:
        return None
    if isinstance(shader, ArrayShape) and isinstance(host, ArrayShape):
        return _between_arrays(shader, host, room)
    if isinstance(shader, ArrayShape) and shader.count in (1, None):
        return difference(shader.element, host, room if shader.count else shader.stride)
    return _by_coverage(shader, host, room)


def _in_union(shader: Shape, union: StructShape, room: int) -> Difference | None:
    """The difference from a union: none if a member fits and no matrix in it is transposed."""
    found = [difference(shader, member.shape, room) for member in union.data]
    fitting = [member for member, wrong in zip(union.data, found, strict=True) if not wrong]
    if any(_matrix_size(member.shape) for member in fitting):
        return None
    flipped = (transposed(shader, member.shape) for member in union.data)
    return next(filter(None, flipped), None if fitting else found[0])


def _without_wrappers(shape: Shape) -> Shape:
    """Like `unwrapped`, and bit-fields that share a unit count as one integer."""
    while True:
        if isinstance(shape, StructShape) and has_bit_fields(shape):
            shape = in_whole_units(shape, includes_lone_fields=False)
        if not isinstance(shape, StructShape) or len(shape.data) != 1 or shape.data[0].offset:
            return shape
        shape = shape.data[0].shape


def _evenly_spaced(shape: Shape) -> Shape:
    """`{ x, y, z }` or `{ x_axis, y_axis, z_axis }` as the array that it is."""
    if not isinstance(shape, StructShape) or len(shape.data) < 2 or shape.data[0].offset:
        return shape
    if shape.data[-1].name.endswith("_last"):  # These are pieces, which may cut its items anywhere.
        return shape
    steps = {second.offset - first.offset for first, second in pairwise(shape.data)}
    layouts = {member.node.member.layout for member in shape.data}
    if len(steps) == 1 and len(layouts) == 1:
        return ArrayShape(len(shape.data), steps.pop(), shape.data[0].shape)
    return shape


def swapped_pieces(shader: Shape, host: Shape) -> Iterator[Difference]:
    """The host's pieces of one value, if their names put them in another order: `{ b, g, r }`.

    A union is at fault only if none of its members has the usual order.
    """
    host = _without_wrappers(host)
    if isinstance(shader, StructShape):
        return
    if isinstance(host, StructShape) and are_planes(shader, host.data):
        words = "is", "an array for each component", "an array of vectors"
        yield Difference(codes.MEMBER_ORDER, *words)
    elif isinstance(host, ArrayShape):
        yield from swapped_pieces(shader, host.element)
    elif isinstance(host, StructShape):
        orders = list(_piece_orders(host))
        wrong = [(own, usual, start) for own, usual, start in orders if own != usual]
        if not wrong and _starts_with_last_component(shader, host):
            yield Difference(codes.MEMBER_ORDER, "has", f"`{host.data[0].name}` first", "`x` first")
        elif wrong and (not host.is_union or len(wrong) == len(orders)):
            own, usual, start = wrong[0]
            words = "has the order", ", ".join(own), ", ".join(usual)
            yield Difference(codes.MEMBER_ORDER, *words, matching_bytes=start)
        elif not host.is_union:
            for member in host.data:
                yield from swapped_pieces(shader, member.shape)


def are_planes(array: Shape, pieces: Sequence[MemberShape]) -> bool:
    """Whether members such as `x[4], y[4]` hold an array of vectors component by component."""
    if not isinstance(array, ArrayShape) or array.item != "element":
        return False
    length = array.element.numbers
    planes = [piece.name for piece in pieces if 1 < piece.shape.numbers == array.count != length]
    components = (len(run.positions) for run in runs(planes) if not run.suffixes[0].isdigit())
    return any(count == length or (count, length) == (3, 4) for count in components)


def _starts_with_last_component(shader: Shape, host: StructShape) -> bool:
    """Whether a vector's pieces are like `{ s, x, y, z }` or `{ float w; vec3 v; }`."""
    is_vector = isinstance(shader, ArrayShape) and shader.item == "component"
    if not is_vector or host.is_union or len(host.data) < 2:
        return False
    first, second, *rest = host.data
    names = [name_key(member.name) for member in (first, second, *rest)]
    is_scalar_first = names[0] in ("w", "alpha") and second.shape.numbers == 3
    return first.shape.numbers == 1 and (is_scalar_first or names[1:3] == ["x", "y"])


def _piece_orders(shape: Shape) -> Iterator[tuple[tuple[str, ...], tuple[str, ...], int]]:
    """For each run of names: its order, its usual order, and its first byte out of order."""
    shape = _without_wrappers(shape)
    if isinstance(shape, StructShape) and shape.is_union:
        for member in shape.data:
            yield from _piece_orders(member.shape)
    elif isinstance(shape, StructShape):
        for _, positions, suffixes in runs([member.name for member in shape.data]):
            own = sorted(zip(positions, suffixes, strict=True))
            wrong = (
                at for (at, suffix), usual in zip(own, suffixes, strict=True) if suffix != usual
            )
            yield tuple(suffix for _, suffix in own), suffixes, shape.data[next(wrong, 0)].offset


def wrong_dimensions(shader: Shape, host: Shape) -> Difference | None:
    """The difference if nested arrays divide their elements differently: `[2][3]`, `[3][2]`."""
    in_shader = _dimensions(shader) if isinstance(shader, ArrayShape) else ()
    on_host = _dimensions(host)[: len(in_shader)]
    if len(on_host) < len(in_shader) or on_host == in_shader or prod(on_host) != prod(in_shader):
        return None
    words = "has the dimensions", subscripts(on_host), subscripts(in_shader)
    return Difference(codes.SHAPE_MISMATCH, *words)


def _dimensions(shape: Shape) -> tuple[int, ...]:
    """The lengths of nested arrays, outermost first, without those of 1."""
    shape = _without_wrappers(shape)
    if not isinstance(shape, ArrayShape) or shape.item != "element" or shape.count is None:
        return ()
    inner = _dimensions(shape.element)
    return inner if shape.count == 1 else (shape.count, *inner)


def _between_arrays(shader: ArrayShape, host: ArrayShape, room: int) -> Difference | None:
    host = _as_one_array(host, shader)
    is_packed = shader.stride == host.stride and _holds_packed(shader.element, host.element)
    if shader.first != host.first and not is_packed and (wrong := _wrong_number(shader, host)):
        return wrong
    if shader.count == 1 and (host.count != 1 or shader.element.numbers > host.element.numbers):
        return difference(shader.element, host, room)
    if host.count == 1 and shader.count not in (1, None):
        if shader.numbers <= host.numbers:
            return difference(shader, host.element, room)
        return _wrong_count(shader, host)
    if shader.stride == host.stride or shader.count == host.count == 1:
        inner = difference(shader.element, host.element, shader.stride)
        return (inner and inner._replace(is_short=False)) or _wrong_count(shader, host, room)
    is_regrouped = shader.element.numbers != host.element.numbers or shader.count is not None
    is_regrouped &= shader.count != host.count or shader.count is None
    if is_regrouped and _regroups(shader, host, room):
        return None
    if shader.count != host.count and shader.element.numbers != host.element.numbers:
        if shader.count and host.count and host.numbers < shader.numbers:
            return _wrong_amount(shader, host)
        if shader.item != "element" or shader.count:
            if shader.numbers == host.numbers:
                return _by_coverage(shader, host, 0) or wrong_stride(shader, host.stride)
            return _by_coverage(shader, host, 0) or _wrong_amount(shader, host)
    return wrong_stride(shader, host.stride)


def _as_one_array(host: ArrayShape, shader: ArrayShape) -> ArrayShape:
    """`float[8][16][4]` as `float[128][4]`, if the shader has 128 padded elements at that step."""
    rows = host.element
    if not (isinstance(rows, ArrayShape) and host.count and rows.count):
        return host
    is_alike = rows.stride == shader.stride and host.count * rows.count == shader.count
    is_padded = shader.item == "element" and shader.element.numbers < rows.element.numbers
    if is_alike and is_padded and rows.count * rows.stride == host.stride:
        return replace(rows, count=shader.count)
    return host


def _regroups(shader: ArrayShape, host: ArrayShape, room: int) -> bool:
    """Whether the host has the same numbers in longer or shorter groups, as `float[12]` does."""
    finer, coarser = sorted((shader.stride, host.stride))
    if not finer or coarser % finer:
        return False
    if shader.count is None:
        is_whole = host.count is None or host.count * host.stride % shader.stride == 0
        sample = replace(shader, count=2), replace(host, count=None)
        cuts_vectors = 1 < host.element.numbers < _longest_vector(shader)
        return (
            is_whole and host.stride == finer and not cuts_vectors and not first_uncovered(*sample)
        )
    if host.stride == coarser and host.numbers - host.element.numbers >= shader.numbers:
        return False  # Whole groups are left over, so it is the stride that is wrong.
    has_room = host.extent <= max(room, shader.count * shader.stride)
    return has_room and not first_uncovered(shader, host)


def _longest_vector(shape: Shape) -> int:
    if isinstance(shape, StructShape):
        return max((_longest_vector(member.shape) for member in shape.data), default=1)
    if isinstance(shape, ArrayShape):
        return shape.numbers if shape.item == "component" else _longest_vector(shape.element)
    return 1


def _holds_packed(shader: Shape, host: Shape) -> bool:
    """Whether two elements, or the elements of two arrays in step, are packed forms."""
    host = _without_wrappers(host)
    if (
        isinstance(shader, ArrayShape)
        and isinstance(host, ArrayShape)
        and shader.stride == host.stride
    ):
        return _holds_packed(shader.element, host.element)
    return is_packed_form(shader, host)


def _matrix_size(shape: Shape) -> tuple[int | None, int | None] | None:
    """The number of vectors and their length, for `float[3][4]` or cells named `_11` to `_34`."""
    shape = _without_wrappers(shape)
    if isinstance(shape, StructShape) and len(shape.data) > 3:
        cells = [_CELL.fullmatch(member.name) for member in shape.data]
        if all(cells):
            digits = [cell.groups() for cell in cells if cell]
            outer = 0 if digits[0][0] == digits[1][0] else 1
            count = len({each[outer] for each in digits})
            return count, len(digits) // count
    shape = _evenly_spaced(shape)
    if isinstance(shape, ArrayShape):
        inner = _without_wrappers(shape.element)
        if not isinstance(inner, ScalarShape):
            return shape.count, inner.numbers
    return None


def transposed(shader: Shape, host: Shape) -> Difference | None:
    """The difference if the host has a matrix's rows for the shader's columns, or the reverse."""
    if not isinstance(shader, ArrayShape) or shader.item not in ("column", "row"):
        return None
    count, length = shader.count, shader.element.numbers
    if count == length or _matrix_size(host) != (length, count):
        return None
    words = "is", f"{length} vectors of {count}", f"{count} {shader.item}s of {length}"
    matching = min(shader.stride, (count or 0) * _width(shader))
    return Difference(codes.SHAPE_MISMATCH, *words, matching_bytes=matching)


def wrong_stride(shader: ArrayShape, stride: int) -> Difference:
    words = f"has its {shader.item}s", f"{stride} bytes apart", f"{shader.stride} apart"
    return Difference(codes.STRIDE_MISMATCH, *words, matching_bytes=min(stride, shader.stride))


def _wrong_count(shader: ArrayShape, host: ArrayShape, room: int = 0) -> Difference | None:
    if shader.count is None or host.count is None or shader.count == host.count:
        return None
    if host.count > shader.count and host.extent <= room:
        return None
    return wrong_length(shader, host.count)


def wrong_length(shader: ArrayShape, count: int) -> Difference:
    code = codes.LENGTH_MISMATCH if shader.item == "element" else codes.SHAPE_MISMATCH
    is_short = count < (shader.count or 0)
    matching = min(count, shader.count or count) * shader.stride
    words = "has", counted(count, shader.item), str(shader.count)
    return Difference(code, *words, is_short, matching)


def _wrong_amount(shader: Shape, host: Shape) -> Difference:
    is_short = host.numbers < shader.numbers and shader.numbers * _width(shader) == shader.extent
    amounts = counted(host.numbers, "number"), str(shader.numbers)
    matching = min(shader.extent, host.extent)
    return Difference(codes.SHAPE_MISMATCH, "holds", *amounts, is_short, matching)


def _width(shape: Shape) -> int:
    return shape.first.size if shape.first else 0


def _wrong_number(shader: Shape, host: Shape) -> Difference | None:
    """The difference in the type of the first number, which explains any that follow."""
    uncovered = shader.first and first_uncovered(shader.first, host)
    if not uncovered or not uncovered.host:
        return None
    return _wrong_scalar(uncovered.shader, uncovered.host, shader is shader.first)


def _by_coverage(shader: Shape, host: Shape, room: int) -> Difference | None:
    if wrong := _wrong_number(shader, host):
        return wrong
    uncovered = first_uncovered(shader, host)
    if uncovered is None:
        return None if host.extent <= max(room, shader.extent) else _wrong_amount(shader, host)
    if uncovered.host:
        wrong = _wrong_scalar(uncovered.shader, uncovered.host, is_single=False)
        return wrong and wrong._replace(matching_bytes=uncovered.offset)
    if host.numbers < shader.numbers:
        return _wrong_amount(shader, host)
    if isinstance(shader, ArrayShape) and shader.count and shader.numbers == host.numbers:
        stride, rest = divmod(host.extent, shader.count)
        if not rest and stride != shader.stride:
            return wrong_stride(shader, stride)
    words = "has", f"no data at its byte {uncovered.offset}", _described(uncovered.shader, True)
    return Difference(codes.SHAPE_MISMATCH, *words, matching_bytes=uncovered.offset)


def _wrong_scalar(shader: ScalarShape, host: ScalarShape, is_single: bool) -> Difference | None:
    if scalar_fits(shader, host):
        return None
    code = codes.TYPE_MISMATCH
    if host.kind == "opaque":
        name = host.name.partition("<")[0]
        what = f"a {name[1:-1]}" if name.startswith("(") else indefinite(name)
        return Difference(code, "holds", f"{what}, not plain data,", _described(shader, is_single))
    is_other_sign = {shader.kind, host.kind} == {"int", "uint"}
    if host.kind == "bool" or shader.kind == "bool":
        code = codes.BOOL_SIZE if shader.size != host.size else code
    elif is_other_sign and scalar_fits(replace(shader, kind=host.kind), host):
        code = codes.SIGN_MISMATCH
    words = _described(host, is_single), _described(shader, is_single)
    return Difference(code, "is" if is_single else "holds", *words)


def _described(scalar: ScalarShape, is_single: bool) -> str:
    nouns = {"int": "signed integer", "uint": "unsigned integer", "address": "pointer"}
    noun = nouns.get(scalar.kind, scalar.kind)
    if scalar.kind == "float" and scalar.name not in ("f16", "f32", "f64"):
        noun = scalar.name
    size = f"{scalar.bits}-bit" if scalar.bits else f"{scalar.size}-byte"
    return f"{article(size)} {size} {noun}" if is_single else f"{size} {noun}s"
