"""Every diagnostic's code, so that a misspelt one is refused. A test holds it to the source."""

from __future__ import annotations

from collections.abc import Iterable

from shaderlayout.diagnostics.errors import UsageError
from shaderlayout.diagnostics.wording import did_you_mean

_CODES = """
    ambiguous-block ambiguous-continuation ambiguous-entry-point ambiguous-struct ambiguous-type
    apis-differ assertion-failed assumed-binding assumed-length assumed-limit assumed-macro
    binding-changed binding-conflict binding-mismatch block-mismatch block-too-large bool-in-buffer
    bool-size circular-definition compiler-bug compilers-differ conflicting-flags descriptor-count
    dirty-padding driver-layout duplicate-name duplicate-push-constant element-only empty-struct
    error-directive extra-member file-unreadable file-unwritable header-only host-compile-error
    host-import-error host-too-small ignored-annotation ignored-qualifier implicit-length
    include-case include-not-found incompatible-types index-out-of-range inexpressible-layout
    integer-matrix interface-mismatch internal-error interpolation-mismatch invalid-access
    invalid-address-space invalid-alignment invalid-argument invalid-array-length invalid-attribute
    invalid-bit-field invalid-buffer invalid-capture invalid-compile-commands invalid-component
    invalid-configuration invalid-constant invalid-debug-information invalid-interface
    invalid-layout invalid-member-path invalid-pipeline invalid-qualifier invalid-register
    invalid-statement invalid-type invalid-type-map invalid-vertex-format kind-changed
    layout-mismatch length-mismatch limit-call-graph limit-comments limit-constant-size
    limit-declarations limit-directives limit-file-size limit-include-depth limit-includes
    limit-layout-size limit-locations limit-macro-expansion limit-members limit-name limit-nesting
    limit-resources limit-spirv-ids limit-templates limit-tokens location-overlap looks-like-opengl
    loose-uniform matrix-order member-order missing-binding missing-compiler missing-control-points
    missing-extension missing-layout missing-location missing-member missing-output
    missing-partition missing-patch-kind missing-rules missing-semantic missing-stage missing-value
    missing-winding nan-value narrower-input needs-feature no-debug-information no-declared-layout
    no-dtype no-matching-overload no-pairs no-repr-c no-runtime-array no-shaders not-an-integer
    not-assignable not-constant not-host-shareable offset-in-padding offset-misaligned offset-order
    offset-overlap offset-straddles output-is-input override-length partial-block partial-element
    partial-locations patch-mismatch per-primitive-mismatch range-only read-only-buffer
    recursive-function resource-in-buffer runtime-array-position saved-damaged saved-foreign
    saved-newer semantic-mismatch shape-mismatch shared-binding shared-member short-buffer
    sign-mismatch signature-mismatch size-too-small sparse-array specialized-array stale-output
    stride-misaligned stride-mismatch stride-too-small syntax-binary syntax-configuration
    syntax-directive syntax-error syntax-json syntax-macro syntax-number syntax-spirv
    syntax-unclosed tessellation-conflict tessellation-default too-many-columns type-mismatch
    uniform-constraint uniform-initializer unknown-attribute unknown-block unknown-builtin
    unknown-command unknown-constant unknown-entry-point unknown-flag unknown-language
    unknown-member unknown-name unknown-qualifier unknown-stage unknown-type unread-output
    unseen-macro unset-override unsupported-expression unsupported-feature unsupported-flag
    unsupported-host-file unsupported-host-type unsupported-import unsupported-language
    unsupported-preprocessor unsupported-spirv unsupported-stage unsupported-syntax
    unsupported-template unsupported-type unsupported-vertex-input unused-input unused-struct
    value-out-of-range warning-directive wasted-padding wrong-shape wrong-type
"""
CODES = frozenset(_CODES.split())


def known_codes(given: str | Iterable[str]) -> frozenset[str]:
    """A string may list several, with commas between them."""
    words = given.split(",") if isinstance(given, str) else given
    codes = [code for word in words if (code := str(word).strip())]
    for code in codes:
        if code not in CODES:
            hint = did_you_mean(code, CODES) or "a finding's code is in its brackets: `note[CODE]`"
            raise UsageError("invalid-argument", f"there is no code `{code}` to ignore", help=hint)
    return frozenset(codes)
