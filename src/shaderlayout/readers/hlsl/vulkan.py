"""Where DXC's SPIR-V back end departs from the rule set that a flag chooses."""

from itertools import pairwise

from shaderlayout.diagnostics import codes
from shaderlayout.readers.hlsl.lowering import BackEnd, Lowering
from shaderlayout.readers.hlsl.model import HlslType, Numeric, Record, Variable, peel
from shaderlayout.rules.engine import compute_layout, place_members
from shaderlayout.rules.rule_sets import SCALAR_DXC, SCALAR_DXC_1_8, Rules
from shaderlayout.types.declared import (
    BOOL,
    I32,
    U32,
    Field,
    Major,
    Matrix,
    Struct,
    Type,
    peel_arrays,
    vector_of,
)
from shaderlayout.types.differences import differences
from shaderlayout.types.interning import replace_fields
from shaderlayout.types.layouts import MatrixLayout, StructLayout, array_levels
from shaderlayout.types.numbers import round_up

_STRIDE_NOTE = "; its elements are shown as far apart as they should be"


class Vulkan(BackEnd):
    """The back end for SPIR-V, under one rule set."""

    def __init__(self, lowering: Lowering, rules: Rules) -> None:
        super().__init__(lowering)
        self._rules = rules

    def compiled(self, type: HlslType) -> Type:
        if not isinstance(type, Numeric):
            return super().compiled(type)
        shape = type.type
        if type.is_enum:
            return shape if shape is U32 else I32
        if not isinstance(shape, Matrix) or 1 not in (shape.rows, shape.columns):
            return super().compiled(type)
        vectors = shape.rows if self.lowering.major(type) == "row" else shape.columns
        if vectors > 1 and self._rules.thin_matrices:
            return shape
        return vector_of(shape.scalar, shape.rows * shape.columns)

    def struct(self, record: Record) -> Struct:
        members = self.lowering.members(record)
        if record.has_objects and not record.is_buffer:
            self.report.warn(
                codes.RESOURCE_IN_BUFFER,
                f"`{record.name}` has resources among its data, which DXC cannot put in SPIR-V",
                record.at,
                note="it is laid out here without them",
            )
        fields = [
            self._field(member, field)
            for member, field in zip(members, self.lowering.struct(record).fields, strict=True)
        ]
        if any(member.bits for member in members):
            fields = _with_units_of_one_type(members, fields)
            fields[-1] = self._with_room_for_spellings(record, members, fields)
        return Struct(record.name, fields)

    def _with_room_for_spellings(
        self, record: Record, members: list[Variable], fields: list[Field]
    ) -> Field:
        """The last field, enlarged as DXC sizes a struct: as if each spelling began a new unit."""
        apart = fields[:1] + [
            replace_fields(field, boundary=1) if member.spelling != before.spelling else field
            for (before, member), field in zip(pairwise(members), fields[1:], strict=True)
        ]
        last, counted = (
            place_members(Struct("", each), self._rules, "column")[-1].member
            for each in (fields, apart)
        )
        if record.is_buffer or counted.offset <= last.offset:
            return fields[-1]
        note = "in a struct's size, DXC counts a new unit wherever a type is spelled otherwise"
        self.report.warn(
            codes.COMPILER_BUG,
            f"DXC 1.8 makes `{record.name}` larger than its members need",
            record.at,
            note=note,
            help="declare neighbouring bit-fields with one type, spelled the same",
        )
        return replace_fields(
            fields[-1], size=counted.offset + counted.size - last.offset, note=note
        )

    def _field(self, member: Variable, field: Field) -> Field:
        type = self.compiled(member.type)
        if type is not field.type:
            field = replace_fields(field, type=type)
        element, lengths = peel(member.type)
        if isinstance(element, Record):
            return self._sized_by_last_member(member, field) if element.members else field
        if isinstance(element, Numeric):
            self.check_element(element, member.name, member.at)
        if len(lengths) > 1 and isinstance(peel_arrays(type)[0], Matrix):
            found = self.report.warn(
                codes.COMPILER_BUG,
                f"DXC 1.8.2405 gives the matrices of `{member.name}` no stride and no orientation",
                member.at,
                note="in an array of arrays it omits both, so a driver may read other bytes",
                help="use one array level, or put the matrix in a struct",
            )
            self.report.mark_unproved_in_older_dxc(found, member.at)
        if field.major and self._rules.thin_matrices:
            return self._as_wide_matrix(member, field, bool(lengths))
        return field

    def check_element(self, type: Numeric, name: str, at: int) -> None:
        shape = type.type
        if type.is_enum and self.compiled(type) is not shape:
            message = f"in SPIR-V, DXC stores `{name}` as an `int`, whatever its enum's type"
            self.report.warn(
                codes.COMPILER_BUG, message, at, help="declare it as that integer type"
            )
        if (
            isinstance(shape, Matrix)
            and shape.scalar.kind != "float"
            and 1 not in (shape.rows, shape.columns)
            and self.lowering.major(type) == "column"
        ):
            found = self.report.warn(
                codes.INTEGER_MATRIX,
                f"`{name}` is a column-major matrix of integers, which DXC cannot put in SPIR-V",
                at,
                note="it is laid out here by columns, but DXC refuses it or reads it by rows",
                help="declare it `row_major`",
            )
            self.report.mark_unproved(found, at)

    def _as_wide_matrix(self, member: Variable, field: Field, is_array: bool) -> Field:
        """A matrix of wide vectors, for each of which `-fvk-use-dx-layout` counts only one row."""
        _, matrix = array_levels(compute_layout(field.type, self._rules, field.major or "column"))
        if not isinstance(matrix, MatrixLayout) or matrix.stride <= 16 or matrix.vector_count == 1:
            return field
        note = "under `-fvk-use-dx-layout`, DXC counts 16 bytes for each vector but the last"
        found = self.report.warn(
            codes.COMPILER_BUG,
            f"DXC gives `{member.name}` too little room, so whatever follows overlaps it",
            member.at,
            note=note + _STRIDE_NOTE if is_array else note,
            help="use vectors of at most 16 bytes, or another layout flag",
        )
        if is_array:
            self.report.mark_unproved(found, member.at, self._rules)
            return replace_fields(field, align=matrix.stride, note=note)
        size = 16 * (matrix.vector_count - 1) + matrix.vector_length * matrix.component.size
        return replace_fields(field, align=matrix.stride, size=size, note=note)

    def _sized_by_last_member(self, member: Variable, field: Field) -> Field:
        """A struct field that ends with its last member, even if `vk::offset` puts that first."""
        levels, struct = array_levels(compute_layout(field.type, self._rules))
        assert isinstance(struct, StructLayout)
        end = struct.members[-1].offset + struct.members[-1].size if struct.members else 0
        size = round_up(end, struct.align) if self._rules.pad_structs else end
        if size >= struct.size:
            return field
        note = "DXC ends a struct with the member that is declared last"
        found = self.report.warn(
            codes.COMPILER_BUG,
            f"DXC gives `{member.name}` {size} bytes, though its members need {struct.size}",
            member.at,
            note=note + _STRIDE_NOTE if levels else note,
            help="declare the members in the order of their offsets",
        )
        if levels:
            self.report.mark_unproved(found, member.at, self._rules)
            return field
        return replace_fields(field, size=size, note=note)


def _with_units_of_one_type(members: list[Variable], fields: list[Field]) -> list[Field]:
    """The fields, with bit-fields sharing a unit only if SPIR-V stores them as one type."""
    result, before = [], None
    for member, field in zip(members, fields, strict=True):
        is_enum = isinstance(member.type, Numeric) and member.type.is_enum
        stored = I32 if is_enum else U32 if field.type is BOOL else field.type
        if field.bits:
            field = replace_fields(field, type=stored)
            if before not in (None, stored):
                note = "in SPIR-V, only bit-fields of one type share a unit"
                field = replace_fields(field, boundary=1, note=note)
        before = stored if field.bits else None
        result.append(field)
    return result


def first_difference(type: Type, major: Major, name: str) -> str | None:
    """A sentence about the first offset or stride that depends on the version."""
    new, old = compute_layout(type, SCALAR_DXC, major), compute_layout(type, SCALAR_DXC_1_8, major)
    for found in differences(new, old, name):
        if found.kind == "offset":
            return (
                f"`{found.path}` is at byte {found.start + found.first} since DXC 1.9, "
                f"and at {found.start + found.second} in DXC 1.8"
            )
        if found.kind == "element_size":
            return (
                f"the elements of `{found.path}` are {found.first} bytes apart since DXC 1.8.2502, "
                f"and {found.second} before it"
            )
    return None
