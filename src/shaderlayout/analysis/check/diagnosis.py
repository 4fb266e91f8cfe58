"""The second pass: every fault in a match, from the two real layouts alone.

Offsets count from each match's own start, so a struct that has only moved is one fault and not one
for each of its members. A member that is out of place after a fault that changed a size, or after
another member that is out of place, gets that fault as its cause. It is still a fault of its own.
"""

from collections.abc import Sequence

from shaderlayout.analysis.check import unread_parts, values
from shaderlayout.analysis.check.coverage import first_uncovered
from shaderlayout.analysis.check.faults import (
    Fault,
    FaultLog,
    member_name,
    short_buffer,
    stride_reasons,
)
from shaderlayout.analysis.check.matching import (
    ArrayMatch,
    Match,
    StructMatch,
    points_to_elements,
    remaining_crossings,
)
from shaderlayout.analysis.check.name_faults import add_crossing, check_loose_pieces
from shaderlayout.analysis.check.pairing import MemberPair
from shaderlayout.analysis.check.result import Side
from shaderlayout.analysis.check.shapes import (
    ArrayShape,
    MemberShape,
    StructShape,
    is_runtime_array,
    shape_of,
    unwrapped,
)
from shaderlayout.analysis.check.values import Difference
from shaderlayout.analysis.check.whole_types import TypeMatch
from shaderlayout.analysis.member_names import name_key
from shaderlayout.diagnostics import Severity, codes
from shaderlayout.shader.languages import LANGUAGES
from shaderlayout.shader.members import MemberInfo
from shaderlayout.types.layouts import MatrixLayout, runtime_array

_NOT_IN_PLACE = Difference(
    codes.TYPE_MISMATCH, "is", "a pointer to its elements", "an array in place"
)


def diagnose(types: TypeMatch, code: Sequence[str]) -> list[Fault]:
    """All the faults, each after its cause. The two sides agree if none is an error."""
    log = FaultLog(types.host)
    _Diagnosis(types, log, code).check_whole()
    # Once members are out of place, their names cross others as a matter of course.
    cause = next((each for each in log.faults if each.resizes), None)
    cause = cause or next((each for each in log.faults if each.code == codes.MEMBER_ORDER), None)
    for crossing in remaining_crossings(types.root):
        fault = add_crossing(log, crossing, types.start)
        fault.cause, cause = cause, cause or fault
    return log.faults


class _Diagnosis:
    """Collects the faults of one match.

    Each `_check` method returns the last fault that changes the host member's size, if any.
    """

    def __init__(self, types: TypeMatch, log: FaultLog, code: Sequence[str]) -> None:
        self._types, self._log, self._code = types, log, code
        self._on_host, self._in_shader = log.on_host, log.in_shader

    def check_whole(self) -> None:
        shader, host, root, stride, is_element, start = self._types
        is_fixed = runtime_array(shader.layout) is None
        if is_element and is_fixed:
            message = f"`{host.name}` is checked as one element of `{shader.name}`, not all of it"
            self._log.add("note", codes.ELEMENT_ONLY, message, shader.root, host.root)
        if wrong := _transposed_array(shader, host):
            fault = self._log.add_difference(root, wrong, None)
            fault.help = "upload `np.ascontiguousarray(array.T)`"
            return
        size_cause = self._check(root, is_last=stride is None)
        size = None
        if stride is not None:
            size = self._check_stride(stride)
        elif not host.is_shader and is_fixed:
            size = self._check_size()
        if size:
            size.subject, size.remedy, size.cause = root, "resize", size_cause
        if start:
            message = f"`{host.name}` matches when it is pushed at offset {start}"
            self._log.add("note", codes.RANGE_ONLY, message, shader.root, host.root)

    def _check_stride(self, stride: int) -> Fault | None:
        shader, host, root, *_ = self._types
        is_lone_struct = host.is_shader and host.stride is None and root.host.size == host.size
        size = host.stride or root.host.size
        if size == stride or is_lone_struct:
            return None
        is_step = shader.block is not None and shader.block.pointer_stride == stride
        spacing = (
            f"a pointer to it steps by {stride}" if is_step else f"the elements are {stride} apart"
        )
        if is_step and shader.block and shader.block.reached_by:
            spacing = f"`sizeof` gives {stride}"
        message = (
            f"`{host.name}` takes {size} bytes {self._on_host}, and {spacing} {self._in_shader}"
        )
        fault = self._log.add("error", codes.STRIDE_MISMATCH, message, shader.root, host.root)
        fault.notes = ["the first element is right, and every later one is out of place"]
        fault.matching_bytes = min(size, stride)
        if is_step and size < stride and LANGUAGES[shader.language].has_layout_qualifiers:
            fault.notes.append(
                "the step is the size rounded up to `buffer_reference_align`, so lowering that "
                "in the shader may serve instead of padding the host"
            )
        elif shader.rules and size < stride and not is_step:
            fault.notes.append(f"in {shader.rules} a stride is rounded up to the array's alignment")
        return fault

    def _check_size(self) -> Fault | None:
        shader, host, size = self._types.shader, self._types.host, self._types.minimum_size
        sizes = f"`{host.name}` is {host.size} bytes on the host and {size} in the shader"
        if host.size < size:
            severity, note = short_buffer(shader, host.size)
            fault = self._log.add(severity, codes.HOST_TOO_SMALL, sizes, shader.root, host.root)
            fault.notes, fault.matching_bytes = [note], host.size
            return fault
        has_faults = any(each.severity != "note" for each in self._log.faults)
        if shader.is_push_constant and host.size > size + -size % 4 and not has_faults:
            fault = self._log.add("note", codes.PAST_RANGE, sizes, shader.root, host.root)
            fault.notes = ["Vulkan refuses a push that ends past the pipeline layout's range"]
            fault.help = f"push {size + -size % 4} bytes, or make the range cover all {host.size}"
        return None

    def _check(self, match: Match, is_last: bool) -> Fault | None:
        """Diagnose any match. `is_last` says that nothing follows the member in its block."""
        if isinstance(match, StructMatch):
            return self._check_struct(match, is_last)
        if isinstance(match, ArrayMatch):
            return self._check_array(match, is_last)
        return self._check_value(match)

    def _check_value(self, match: Match) -> Fault | None:
        shader, host = match.shader.shape, match.host.shape
        found = [_NOT_IN_PLACE]
        if not points_to_elements(shader, host):
            found = values.differences(unwrapped(shader), host, match.room)
        first = size_cause = None
        for difference in found:
            fault = self._log.add_difference(match, difference, "redeclare")
            if first:
                first.notes.append(f"also, {fault.message}")
            fault.cause, first = first, first or fault
            keeps_width = len({(n.size, n.bits) for n in (shader.first, host.first) if n}) == 1
            is_of_numbers = difference.code in (*values.NUMBER_CODES, codes.MEMBER_ORDER)
            fault.resizes = not (keeps_width and is_of_numbers) or host.extent > match.room
            size_cause = size_cause or (fault if fault.resizes else None)
        self._check_matrix_order(match.shader.node, match.host.node, first)
        return size_cause

    def _check_matrix_order(
        self, shader: MemberInfo, host: MemberInfo, cause: Fault | None
    ) -> None:
        """Compare the majorness of two shaders' matrices. A host's type states none."""
        one, other = shader.element, host.element
        if not isinstance(one, MatrixLayout) or not isinstance(other, MatrixLayout):
            return
        if one.major != other.major:
            words = "is", f"{other.major} major", f"{one.major} major"
            message = self._log.sentence(host, Difference(codes.MATRIX_ORDER, *words))
            is_fault = shader.language == host.language
            severity: Severity = "error" if is_fault else "note"
            fault = self._log.add(severity, codes.MATRIX_ORDER, message, shader, host)
            fault.notes = ["the bytes agree, and each shader reads the transpose of the other's"]
            fault.help = f"declare it `{one.major}_major` in both" if is_fault else None
            fault.cause = cause

    def _check_array(self, match: ArrayMatch, is_last: bool) -> Fault | None:
        array, other = match.shader_array, match.host_array
        size_cause = self._check(match.element, is_last and match.is_single)
        if not match.is_single and other.stride != array.stride:
            wrong = values.wrong_stride(array, other.stride)
            fault = self._log.add_difference(match, wrong, "resize")
            fault.notes = fault.notes or stride_reasons(match.shader.node, array.stride)
            fault.cause, fault.resizes, size_cause = size_cause, True, fault
        if array.count and other.count:
            is_too_long = other.count > array.count and other.count * array.stride > match.room
            if other.count < array.count or is_too_long:
                wrong = values.wrong_length(array, other.count)
                size_cause = self._log.add_difference(match, wrong, "lengthen")
                size_cause.resizes = True
        return size_cause

    def _check_struct(self, match: StructMatch, is_last: bool) -> Fault | None:
        pairs, spare, unread = match.pairing
        disorder, moved = self._check_order(match)
        root_cause: Fault | None = None  # The fault that is putting members out of place.
        size_cause = disorder
        holder: MemberPair | None = None  # The last pair with a host's member of its own.
        for pair in pairs:
            if pair.host is None:
                root_cause = self._missing(pair, match) or root_cause
            elif pair.how == "inside":
                self._note_shared(pair, holder)
            else:
                if pair.host.place == pair.shader.place:
                    root_cause = None
                else:
                    cause = disorder if pair.host in moved else root_cause
                    fault = self._displaced(pair, pair.host, cause)
                    fault.restates_cause = _restates_cause(fault, pair, holder, match.host_struct)
                    root_cause = fault.cause or fault
                is_very_last = is_last and pair is pairs[-1]
                root_cause, holder = self._check_pair(pair, match, is_very_last) or root_cause, pair
            size_cause = root_cause or size_cause
        check_loose_pieces(self._log, pairs)
        for member in spare:
            if member.is_data and member.end > match.room:
                size_cause = self._extra(member, match, is_last, root_cause) or size_cause
        for member in unread:
            self._note_unread(member_name(member.node), member, match)
        return size_cause

    def _note_unread(self, what: str, member: MemberShape, match: StructMatch) -> None:
        message = f"{what} is padding {self._on_host}, and is never used {self._in_shader}"
        self._log.add_one_sided("note", codes.MISSING_MEMBER, message, member, match)

    def _check_pair(self, pair: MemberPair, match: StructMatch, is_last: bool) -> Fault | None:
        if pair.host and unread_parts.is_padded_to_fit(pair.shader, pair.host, match.host_struct):
            if unread_parts.is_half_in_word(pair.shader, pair.host, match.host_struct, self._code):
                return None
            used = self._types.shader.used_members
            if unread_parts.has_all_that_is_read(pair.shader, pair.host, used, self._code):
                self._note_unread(f"the end of {member_name(pair.shader.node)}", pair.shader, match)
                return None
        if pair in match.inner:
            return self._check(match.inner[pair], is_last)
        if pair.host and pair.how == "spread":
            shader, host = pair.shader.shape, pair.host.shape
            wrong = values.transposed(shader, host), *values.swapped_pieces(shader, host)
            for difference in filter(None, wrong):
                self._log.add_difference(Match(pair.shader, pair.host, pair.room), difference, None)
        return None

    def _check_order(self, match: StructMatch) -> tuple[Fault | None, set[MemberShape]]:
        """The fault for members that come in another order, and the host's members that do."""
        own = [(p.shader, p.host) for p in match.pairing.pairs if p.host and p.how != "inside"]
        on_host = sorted(own, key=lambda members: members[1].place)
        moved = [(one, other) for one, other in zip(own, on_host, strict=True) if one != other]
        if not moved:
            return None, set()
        (shader, host), (_, preceding) = moved[0]
        earlier = f"`{preceding.name}`" if preceding.name else member_name(preceding.node)
        message = (
            f"{member_name(host.node)} comes after {earlier} {self._on_host} "
            f"and before it {self._in_shader}"
        )
        fault = self._log.add("error", codes.MEMBER_ORDER, message, shader.node, host.node)
        fault.subject, fault.remedy, fault.resizes = match, "reorder", True
        fault.notes = [note for one, _ in moved[:2] for note in _like_names_note(*one)]
        return fault, {member for (_, member), _ in moved}

    def _displaced(self, pair: MemberPair, host: MemberShape, cause: Fault | None) -> Fault:
        shader = pair.shader
        places = [f"at byte {member.offset}" for member in (host, shader)]
        if shader.shift != host.shift:
            places = [f"at byte {member.offset}, bit {member.shift}," for member in (host, shader)]
        wrong = Difference(codes.LAYOUT_MISMATCH, "is", places[0], places[1])
        message = self._log.sentence(host.node, wrong)
        fault = self._log.add("error", codes.LAYOUT_MISMATCH, message, shader.node, host.node)
        fault.subject, fault.remedy, fault.cause, fault.resizes = pair, "move", cause, True
        if cause is None or cause.shader is not shader.node:
            name = host.name or shader.node.path
            fault.consequence = f"`{name}` (at {host.offset}, not {shader.offset})"
        if pair.how == "name":
            fault.notes = _like_names_note(shader, host)
        return fault

    def _missing(self, pair: MemberPair, match: StructMatch) -> Fault | None:
        shader, size = pair.shader, match.host_struct.size
        name, holder = member_name(shader.node), match.host.node.declaration.type_name
        if is_runtime_array(shader.shape):
            message = f"the runtime array {name} is left out {self._on_host}, and was not checked"
            fault = self._log.add_one_sided("note", codes.HEADER_ONLY, message, shader, match)
            fault.notes = [
                f"its elements start at byte {shader.offset}, and `{holder}` ends at {size}"
            ]
            if size > shader.offset or (size < shader.offset and not self._types.host.is_shader):
                fault.severity, fault.subject, fault.remedy = "error", pair, "resize"
                fault.message = (
                    f"the runtime array {name} starts at byte {shader.offset} {self._in_shader}, "
                    f"but `{holder}` ends at byte {size} {self._on_host}"
                )
                fault.notes = ["elements that are written right after it are out of place"]
            return None
        message = f"{name} is at byte {shader.offset} {self._in_shader} and missing {self._on_host}"
        fault = self._log.add_one_sided("error", codes.MISSING_MEMBER, message, shader, match)
        fault.subject, fault.remedy, fault.resizes = pair, "add", True
        if size < shader.end:
            fault.notes = [f"`{holder}` is too small: it ends at byte {size}"]
        return fault

    def _note_shared(self, pair: MemberPair, holder: MemberPair | None) -> None:
        if holder and pair.host and pair.shader.name and holder.is_named:
            message = (
                f"{member_name(pair.shader.node)} has no member of its own "
                f"{self._on_host}: it is read from the end of `{pair.host.name}`"
            )
            self._log.add("warning", codes.SHARED_MEMBER, message, pair.shader.node, pair.host.node)

    def _extra(
        self, member: MemberShape, match: StructMatch, is_last: bool, cause: Fault | None
    ) -> Fault | None:
        """Report a member that the shader lacks. A `cause` may have pushed it out of padding."""
        name = member_name(member.node)
        message = f"{name} is at byte {member.offset} {self._on_host} and missing {self._in_shader}"
        severity: Severity = "warning" if is_last else "error"
        fault = self._log.add_one_sided(severity, codes.EXTRA_MEMBER, message, member, match)
        fault.cause, fault.restates_cause = cause, cause is not None
        if is_last:
            fault.notes = ["it lies past the end of the block, so it moves nothing"]
            return None
        if cause is None:
            fault.subject, fault.remedy, fault.resizes = member, "remove", True
        return cause or fault


def _transposed_array(shader: Side, host: Side) -> Difference | None:
    """The difference if a NumPy array has a row for each component, and not for each vector."""
    if not host.row_count or not host.root.levels:
        return None
    array, columns = unwrapped(shape_of(shader.root, set(), set())), host.root.levels[-1].length
    if not isinstance(array, ArrayShape) or array.item != "element" or array.has_struct:
        return None
    length = array.element.numbers
    if not 1 < length == host.row_count != columns or array.count not in (None, columns):
        return None
    words = "has", f"{length} rows of {columns} numbers", f"a row of {length} for each element"
    return Difference(codes.SHAPE_MISMATCH, *words)


def _restates_cause(
    fault: Fault, pair: MemberPair, previous: MemberPair | None, host: StructShape
) -> bool:
    """Whether a member that is out of place shows nothing that its cause has not shown.

    That is so if it has moved just as far as the member before it, or if it is only in another
    order and the host has fitting numbers at its bytes.
    """
    if fault.cause is None:
        return False
    if fault.cause.code == codes.MEMBER_ORDER:
        return not first_uncovered(pair.shader.shape, host, pair.shader.offset)
    distances = {p.host.offset - p.shader.offset for p in (pair, previous) if p and p.host}
    return fault.cause.code == fault.code and len(distances) == 1


def _like_names_note(shader: MemberShape, host: MemberShape) -> list[str]:
    if not shader.name or not host.name or name_key(shader.name) == name_key(host.name):
        return []
    return [f"`{host.name}` is taken for `{shader.name}`; if it is other data, rename one of them"]
