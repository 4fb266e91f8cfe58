"""The flags that every command has for reading shaders, and the workspace that they give."""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from shaderlayout.cli.terminal import report
from shaderlayout.diagnostics import UsageError, codes
from shaderlayout.project.workspace import Workspace
from shaderlayout.readers.options import COMPILERS, make_options
from shaderlayout.rules.rule_sets import RULE_SETS
from shaderlayout.shader.languages import LANGUAGES
from shaderlayout.shader.shader import Shader
from shaderlayout.types.numbers import Number

if TYPE_CHECKING:
    from shaderlayout.project.config import Configuration
    from shaderlayout.project.pairs import PairSettings

_COMPILER_FLAGS = """\
The flags of glslang, glslc and DXC may be pasted from a build: -D, -U, -I,
--hlsl-offsets, -spirv, -fvk-use-dx-layout, -enable-16bit-types, -Zpr, -T, -E
and the rest. Those that cannot change a layout are passed over."""


def add_reading_arguments(
    parser: argparse.ArgumentParser, *, rules: bool = True, languages: Sequence[str] = (*LANGUAGES,)
) -> None:
    """Add the flags for reading shaders. A command with a `--rules` of its own leaves ours out."""
    group = parser.add_argument_group("reading shaders", _COMPILER_FLAGS)
    group.add_argument(
        "--config",
        metavar="FILE",
        help="take settings from this shaderlayout.toml, or pyproject.toml with "
        "[tool.shaderlayout]",
    )
    group.add_argument("--language", choices=languages, help="where the name and text do not say")
    group.add_argument("--stage", help="such as vertex, fragment or compute")
    group.add_argument("--entry", metavar="NAME", help="the entry point")
    if rules:
        names = ", ".join(RULE_SETS)
        group.add_argument("--rules", metavar="NAME", help=f"lay blocks out under one of: {names}")
    group.add_argument("--opengl", action="store_true", help="read GLSL for OpenGL, not Vulkan")
    if any(LANGUAGES[name].has_registers for name in languages):
        group.add_argument(
            "--direct3d", action="store_true", help="read HLSL for Direct3D, unless -spirv is given"
        )
    group.add_argument(
        "--compiler",
        choices=[name for name, language in COMPILERS.items() if language in languages],
        help="the compiler of your build, for the shaders on which compilers differ",
    )
    group.add_argument(
        "--constant",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="the value of a specialization constant, by its name or id",
    )


def open_workspace(arguments: argparse.Namespace, *, first_reading_only: bool = False) -> Workspace:
    """The workspace of a command, with the options that its flags and its `--config` give."""
    options = make_options(
        language=arguments.language,
        stage=arguments.stage,
        entry=arguments.entry,
        rules=getattr(arguments, "rules", None),
        compiler=arguments.compiler,
        opengl=arguments.opengl,
        direct3d=getattr(arguments, "direct3d", False),
        number_outputs=getattr(arguments, "number_outputs", False),
        constants=dict(map(_constant, arguments.constant)),
        flags=arguments.flags,
        permutations=getattr(arguments, "permutations", ()),
    )
    workspace = Workspace(replace(options, first_reading_only=first_reading_only), has_stdin=True)
    if arguments.config is not None:
        from shaderlayout.project.config import find_configuration

        workspace.configuration = find_configuration(workspace, arguments.config)
    return workspace


def use_configuration(workspace: Workspace, start: str = os.curdir) -> Configuration:
    """Give the workspace the nearest configuration, unless `--config` has named one."""
    from shaderlayout.project.config import find_configuration

    if workspace.configuration is None:
        workspace.configuration = find_configuration(workspace, start=start)
    return workspace.configuration


def pair_settings(workspace: Workspace, arguments: argparse.Namespace) -> PairSettings:
    """What the command line of `check` adds to each pair."""
    from shaderlayout.project.pairs import PairSettings

    return PairSettings(
        workspace.options,
        tuple(arguments.rest),
        arguments.compile_commands,
        frozenset(arguments.ignore),
    )


def _constant(assignment: str) -> tuple[str, Number]:
    name, _, text = assignment.partition("=")
    if text in ("true", "false"):
        return name, text == "true"
    for read in (lambda digits: int(digits, 0), float):
        try:
            return name, read(text)
        except ValueError:
            continue
    raise UsageError(codes.INVALID_CONSTANT, f"`--constant` takes NAME=NUMBER, not `{assignment}`")


def read_whole_file(workspace: Workspace, path: str) -> Shader:
    """Read a shader for a command that takes no `FILE:NAME`."""
    workspace.require_whole_file(path)
    return workspace.read(path)


def expand_folders(targets: Iterable[str]) -> list[str]:
    """The shaders that folders and patterns stand for. Prints a warning for any that is skipped."""
    from shaderlayout.project.finding_shaders import find_shaders

    paths, warnings = find_shaders(targets)
    report(warnings)
    return paths
