"""What Vulkan makes of a block: which rules it breaks, and which device features it needs."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from shaderlayout.diagnostics import Diagnostic, UsageError, codes, require_loaded
from shaderlayout.diagnostics.wording import choices_hint
from shaderlayout.shader.block import Block, BlockKind
from shaderlayout.shader.languages import LANGUAGES
from shaderlayout.spirv.lowering import as_block, lower, stored_members
from shaderlayout.spirv.validation import FORMS, Form, Violation, violations
from shaderlayout.types.layouts import (
    StructLayout,
)
from shaderlayout.types.spelling import join
from shaderlayout.types.walk import scalars_in

NEVER_VALID = "Vulkan does not allow this, even with `scalarBlockLayout`"
# For each kind of block, the features for scalars of one byte and of two.
_NARROW_STORAGE = {
    "uniform": ("uniformAndStorageBuffer8BitAccess", "uniformAndStorageBuffer16BitAccess"),
    "push_constant": ("storagePushConstant8", "storagePushConstant16"),
    "storage": ("storageBuffer8BitAccess", "storageBuffer16BitAccess"),
}
_FORM_FEATURES = {
    "uniform-buffer-standard": "uniformBufferStandardLayout",
    "scalar": "scalarBlockLayout",
}
_EXTENSIONS = {
    "uniformBufferStandardLayout": "VK_KHR_uniform_buffer_standard_layout",
    "scalarBlockLayout": "VK_EXT_scalar_block_layout",
    **{pair[0]: "VK_KHR_8bit_storage" for pair in _NARROW_STORAGE.values()},
    **{pair[1]: "VK_KHR_16bit_storage" for pair in _NARROW_STORAGE.values()},
}


class DeviceRequirements(NamedTuple):
    """What a block asks of a Vulkan 1.1 device. If it is not `valid`, no feature would help."""

    valid: bool
    features: tuple[str, ...]

    @property
    def extensions(self) -> tuple[str, ...]:
        """The extension that brings each feature."""
        return tuple(_EXTENSIONS[feature] for feature in self.features)


def validate(block: Block, form: Form = "relaxed") -> list[Diagnostic]:
    """Each way in which a block breaks Vulkan's rules for offsets and strides.

    `strict`                   Vulkan 1.0.
    `relaxed`                  Vulkan 1.1 and later, with no feature enabled.
    `uniform-buffer-standard`  with `uniformBufferStandardLayout`.
    `scalar`                   with `scalarBlockLayout`.
    """
    require_loaded(block, (Block,), "`validate` takes a block")
    if form not in FORMS:
        hint = choices_hint(str(form), FORMS)
        raise UsageError(codes.INVALID_ARGUMENT, f"Vulkan has no layout form `{form}`", help=hint)
    return list(layout_errors(block, form))


def layout_errors(block: Block, form: Form) -> Iterator[Diagnostic]:
    """The errors of `validate`, one at a time."""
    if block.reached_by == "raw_buffer":
        return  # To Vulkan, the buffer is an array of words.
    for each in violations(_to_validate(block), form, uniform=block.kind == "uniform"):
        yield violation_error(block, each, LANGUAGES[block.language].needs_lowering)


def invalid_layout_warnings(block: Block) -> Iterator[Diagnostic]:
    """A warning for a layout that no device accepts."""
    if not device_requirements(block).valid:
        first = next(layout_errors(block, "scalar"))
        yield replace(first, severity="warning", notes=(NEVER_VALID,))


def as_compiled(block: Block) -> StructLayout:
    """The block's type as it is in SPIR-V."""
    transpose = LANGUAGES[block.language].is_transposed_in_spirv
    return as_block(lower(block.layout, transpose), block.name)


def _to_validate(block: Block) -> StructLayout:
    if LANGUAGES[block.language].needs_lowering:
        return as_compiled(block)
    return as_block(block.layout, block.name)  # Lowering it would change no verdict.


def violation_error(block: Block, violation: Violation, of_compiled: bool) -> Diagnostic:
    """A violation as an error that names its member, at its place in the source.

    With `of_compiled`, the violation's path counts the members of `as_compiled(block)`.
    """
    info, name = block.root, block.name or block.instance or ""
    for index in violation.path[0 if isinstance(block.layout, StructLayout) else 1 :]:
        struct = info.element
        assert isinstance(struct, StructLayout)
        member = (stored_members(struct) if of_compiled else struct.members)[index]
        info = info.children[struct.members.index(member)]
        name = name if member.base else join(name, member.name or f"_{index}")
    message = f"`{name}` {violation.problem}"
    return Diagnostic("error", violation.code, message, info.declaration.span or block.span)


def device_requirements(block: Block) -> DeviceRequirements:
    """Whether Vulkan allows a block's layout, and which device features it needs."""
    if block.reached_by == "raw_buffer":
        return DeviceRequirements(True, ())
    # A shortcut: a binary's reader has found the rule sets that fit, and the standard are valid.
    fits = block.fits if LANGUAGES[block.language].is_binary else ()
    is_standard = "std140" in fits or ("std430" in fits and block.kind != "uniform")
    return _requirements(_to_validate(block), block.kind, is_standard)


@lru_cache(maxsize=256)
def _requirements(struct: StructLayout, kind: BlockKind, is_standard: bool) -> DeviceRequirements:
    sizes = {scalar.size for scalar in scalars_in(struct)}
    narrow = _NARROW_STORAGE.get(kind, _NARROW_STORAGE["storage"])
    features = tuple([feature for size, feature in enumerate(narrow, 1) if size in sizes])
    if is_standard:
        return DeviceRequirements(True, features)
    for form in FORMS[1:]:
        if next(violations(struct, form, uniform=kind == "uniform"), None) is None:
            return DeviceRequirements(
                True, (_FORM_FEATURES[form], *features) if form != "relaxed" else features
            )
    return DeviceRequirements(False, features)
