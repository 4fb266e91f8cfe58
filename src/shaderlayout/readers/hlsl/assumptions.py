"""What the HLSL reader assumes where the flags do not say who compiles a shader, and for what."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from typing import NamedTuple

from shaderlayout.diagnostics import Diagnostic, Diagnostics, Error, Span, codes, warning
from shaderlayout.readers.hlsl.preprocessing import (
    MINOR_CHOICES,
    MINOR_MACRO,
    STAGE_MACRO,
    STAGES,
    HlslPreprocessor,
)
from shaderlayout.readers.hlsl.target import PROFILES
from shaderlayout.readers.options import Options
from shaderlayout.rules.rule_sets import Rules
from shaderlayout.shader.assumptions import Assumption, Choice
from shaderlayout.shader.shader import Shader
from shaderlayout.shader.unreadable import Kind, Unreadable
from shaderlayout.syntax.reporter import Reporter
from shaderlayout.syntax.tokens import Tokens

OLDER_DXC = Choice("--compiler dxc-1.8", compiler="dxc-1.8")

_VULKAN = Choice("-spirv", flags=("-spirv",))
_VULKAN_TYPES = ("SubpassInput", "SubpassInputMS")
_PROFILE_HELP = "give the profile that your build uses, such as `-T ps_6_0`"


def assumed_target(
    path: str, tokens: Tokens, preprocessor: HlslPreprocessor, options: Options
) -> Iterator[Assumption]:
    """The assumption of Direct3D, which is the default, if the shader shows a sign of Vulkan."""
    if options.direct3d or not (sign := _sign_of_vulkan(path, tokens, preprocessor, options)):
        return
    what, span = sign
    found = warning(
        codes.ASSUMED_TARGET,
        f"this is read for Direct3D, but `{what}` suggests that it is compiled for Vulkan",
        span,
        help="give `-spirv` for Vulkan, or `--direct3d` (`direct3d=True`) for Direct3D",
    )
    yield Assumption(found, (_VULKAN,))


def _sign_of_vulkan(
    path: str, tokens: Tokens, preprocessor: HlslPreprocessor, options: Options
) -> tuple[str, Span] | None:
    texts = tokens.texts
    for at in range(len(texts) - 2) if "vk" in texts else ():
        if texts[at] == "vk" and texts[at + 1] == "::":
            return f"vk::{texts[at + 2]}", tokens.span(at)
    for name in filter(texts.__contains__, _VULKAN_TYPES):
        if texts[(at := texts.index(name)) - 1] != "struct":
            return name, tokens.span(at)
    if preprocessor.spirv_test:
        return preprocessor.spirv_test
    flag = next((each.name for each in options.flags if each.name.startswith("-fspv-")), None)
    return (flag, Span(path, 1, 1)) if flag else None


def assumed_macros(preprocessor: HlslPreprocessor, options: Options) -> Iterator[Assumption]:
    """The predefined macros that the shader uses, and that no flag has given a value."""
    if span := preprocessor.first_use(STAGE_MACRO):
        message = (
            f"no profile is given, so `{STAGE_MACRO}` is taken as for `{preprocessor.profile}`"
        )
        choices = tuple(
            Choice(f"-T {profile}_6_x", flags=(f"-D{STAGE_MACRO}={number}",))
            for profile, (_, number) in STAGES.items()
            if profile != preprocessor.profile
        )
        yield Assumption(warning(codes.ASSUMED_MACRO, message, span, help=_PROFILE_HELP), choices)
    if span := preprocessor.first_use(MINOR_MACRO):
        message = f"no profile is given, so `{MINOR_MACRO}` is taken as {preprocessor.minor}"
        choices = tuple(MINOR_CHOICES.values())  # A pipeline's stages must all offer the same.
        if options.layouts_only:
            choices = _minors_from(preprocessor.next_distinct_minor)
        yield Assumption(warning(codes.ASSUMED_MACRO, message, span, help=_PROFILE_HELP), choices)
    for name in ("__DXC_VERSION_MINOR", "__DXC_VERSION_RELEASE"):
        if span := preprocessor.first_use(name):
            message = f"no compiler is given, so `{name}` is taken as in DXC 1.9"
            hint = "give `--compiler dxc` for 1.9 and later, or `--compiler dxc-1.8`"
            yield Assumption(warning(codes.ASSUMED_MACRO, message, span, help=hint), (OLDER_DXC,))


def _minors_from(minor: int) -> tuple[Choice, ...]:
    """The choice of this shader model, if there is one, with the later ones as its successors."""
    if minor not in MINOR_CHOICES:
        return ()
    return (MINOR_CHOICES[minor]._replace(successors=_minors_from(minor + 1)),)


def profiles_of(shader: Shader) -> list[str]:
    """The profiles that the shader's entry points can be compiled with, the likeliest first."""
    by_stage = {stage: profile for profile, stage in PROFILES.items() if stage}
    return [by_stage.get(entry.stage, "lib") for entry in shader.entry_points]


def refuted_profile(shader: Shader, preprocessor: HlslPreprocessor) -> Iterator[Assumption]:
    """An assumption that rules this reading out, if no entry point has the assumed stage."""
    profiles = profiles_of(shader)
    if profiles and preprocessor.is_stage_assumed and preprocessor.profile not in profiles:
        message = f"no entry point is for the profile `{preprocessor.profile}`"
        yield Assumption(warning(codes.ASSUMED_MACRO, message, Span(shader.path)), is_refuted=True)


class Unproved(NamedTuple):
    """A warning that the declaration at a token may not have the bytes that are shown.

    `rules` limits it to the blocks that are laid out under that rule set.
    """

    warning: Diagnostic
    at: int
    rules: Rules | None


class Report(Reporter):
    """A reporter that also records the warnings which make a block's layout uncertain."""

    def __init__(self, tokens: Tokens, diagnostics: Diagnostics, options: Options) -> None:
        super().__init__(tokens, diagnostics, options.recover)
        self.unproved: list[Unproved] = []
        self.unreadable: list[Unreadable] = []
        self.is_partial = options.is_partial
        self._compiler = options.compiler_of("hlsl")

    def declaring(self, kind: Kind, name: str, at: int) -> AbstractContextManager[None]:
        """The step that reads one declaration. In a partial shader, only that one can fail."""
        return self._leaving_out(kind, name, at) if self.is_partial else self.recovering(at)

    @contextmanager
    def _leaving_out(self, kind: Kind, name: str, at: int) -> Iterator[None]:
        try:
            yield
        except Error as error:
            if error.code.group == "limit":
                raise
            self.unreadable.append(Unreadable(kind, name, error.at(self.span(at)).diagnostic))

    def mark_unproved(self, found: Diagnostic, at: int, rules: Rules | None = None) -> None:
        """Allow no verdict on a block that holds the declaration at `at`. `found` says why."""
        self.unproved.append(Unproved(found, at, rules))

    def mark_unproved_in_older_dxc(
        self, found: Diagnostic, at: int, rules: Rules | None = None
    ) -> None:
        """Like `mark_unproved`, for a bug of DXC 1.8, unless the user has named a later DXC."""
        if self._compiler is None:
            found = replace(found, help=f"{found.help}; or give `--compiler dxc` if yours is later")
        if self._compiler != "dxc":
            self.mark_unproved(found, at, rules)
