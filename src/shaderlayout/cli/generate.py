"""`shaderlayout generate`."""

import argparse
import os
import sys
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from shaderlayout.cli.batch import Failure, for_each_shader
from shaderlayout.cli.inputs import add_reading_arguments, expand_folders, open_workspace
from shaderlayout.cli.outputs import is_same_output, write_result
from shaderlayout.cli.terminal import BAD_INPUT, FINDING, OK, is_terminal, report
from shaderlayout.codegen.depfile import depfile
from shaderlayout.codegen.inputs import Input, Settings
from shaderlayout.codegen.registry import APIS, TARGETS, check_settings, write
from shaderlayout.diagnostics import Diagnostic, Span, UsageError, codes
from shaderlayout.project.generating import shader_input, with_folders
from shaderlayout.project.layout_choices import Option
from shaderlayout.shader.assumptions import without_warnings
from shaderlayout.shader.shader import Shader
from shaderlayout.system.output_files import (
    DEPFILE,
    GENERATED_CODE,
    has_content,
    is_earlier_output,
    require_replaceable,
)
from shaderlayout.system.text_files import STDIN

EXAMPLES = """\
  shaderlayout generate lit.frag --to c
  shaderlayout generate shaders/ --to cpp --glm -o layouts.hpp --depfile layouts.d
  shaderlayout generate lit.frag --to rust --bytemuck --type mat4=glam::Mat4
  shaderlayout generate lit.wgsl --to rust --api wgpu --per-instance instance --by-name
  shaderlayout generate shaders/ --to cpp --api vulkan --modules
  shaderlayout generate lit.frag:Scene --to wgsl --rules wgsl
  shaderlayout generate shaders/ --to python -o layouts.py --check
"""
_PIPELINES = """\
Stages form a pipeline if their files are named alike, as lit.vert and lit.frag
are. Each flag may be repeated. A name may be a pattern such as 'instance*', and
PIPELINE:NAME limits it to one pipeline."""
_CHOICE_FLAGS: dict[Option, tuple[str, str]] = {
    "per-instance": ("INPUT", "this input, or struct parameter, steps for each instance"),
    "vertex-format": ("INPUT=FORMAT", "store this input in a format such as unorm8x4"),
    "dynamic": ("BUFFER", "bind it with a dynamic offset; for direct3d, as a root descriptor"),
    "unfilterable": ("TEXTURE", "for wgpu and webgpu: its format cannot be filtered"),
    "array-length": ("ARRAY=N", "the number of descriptors for an unbounded array"),
    "root-constants": ("CBUFFER", "for direct3d: pass it as root constants"),
}


class _Read(NamedTuple):
    """What is kept of one file: an input for each `:BLOCK`, and under `None` for all of it."""

    inputs: dict[str | None, Input]
    includes: tuple[str, ...]
    diagnostics: tuple[Diagnostic, ...]


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE[:BLOCK]", help="a shader, a folder, or - for stdin")
    add("--to", required=True, metavar="LANGUAGE", help=f"one of: {', '.join(TARGETS)}")
    add("-o", "--output", metavar="OUT", help="default: stdout; an unchanged file keeps its time")
    add("--check", action="store_true", help="write nothing, and fail if OUT is not up to date")
    add("--depfile", metavar="FILE", help="list what OUT depends on, for Make, Ninja or CMake")
    add = parser.add_argument_group("host languages").add_argument
    add("--namespace", metavar="NAME", help="for cpp, csharp and metal; for c, a prefix")
    add(
        "--type",
        action="append",
        default=[],
        metavar="TYPE=YOURS",
        help="your own type for a scalar, a vector or a matrix",
    )
    add(
        "--include",
        action="append",
        default=[],
        metavar="HEADER",
        help="for c and cpp: a header that declares your types",
    )
    add("--glm", action="store_true", help="for cpp: use GLM's vectors and matrices")
    add("--bytemuck", action="store_true", help="for rust: implement Pod and Zeroable")
    add(
        "--bytemuck-derive",
        action="store_const",
        const="derive",
        dest="bytemuck",
        help="for rust: derive them, with no unsafe code",
    )
    add("--modules", action="store_true", help="a namespace or a module for each folder")
    add(
        "--by-name",
        action="store_true",
        help="for rust: implement Default; for typescript: add set({...})",
    )
    add = parser.add_argument_group("pipelines", _PIPELINES).add_argument
    add("--api", choices=APIS, help="also write vertex structs and layouts for this API")
    add(
        "--pipeline",
        action="append",
        default=[],
        metavar="NAME=STAGE,...",
        help="these stages form a pipeline; each is FILE[:ENTRY][:STAGE]",
    )
    add(
        "--skip-pipeline",
        action="append",
        default=[],
        metavar="[FOLDER/]NAME",
        help="write only the blocks of this pipeline's shaders",
    )
    for option, (metavar, help) in _CHOICE_FLAGS.items():
        add(f"--{option}", action="append", default=[], metavar=metavar, help=help)
    add_reading_arguments(parser)
    parser.set_defaults(searches_folders=True)


def run(arguments: argparse.Namespace) -> int:
    settings, path = _settings(arguments), arguments.output
    check_settings(arguments.to, settings)
    for flag in ("check", "depfile"):
        if getattr(arguments, flag) and path in (None, "-"):
            raise UsageError(codes.INVALID_ARGUMENT, f"`--{flag}` needs the file that `-o` names")
    if arguments.depfile and is_same_output(arguments.depfile, path):
        raise UsageError(codes.CONFLICTING_FLAGS, "`--depfile` and `-o` name the same file")
    if arguments.to == "spirv" and path is None and is_terminal(sys.stdout):
        hint = "name a file with `-o`, or use `--to spirv-text`"
        raise UsageError(
            codes.INVALID_ARGUMENT, "SPIR-V is binary, and this is a terminal", help=hint
        )
    for flag in ("pipeline", "skip-pipeline", *_CHOICE_FLAGS):
        if getattr(arguments, flag.replace("-", "_")) and not arguments.api:
            raise UsageError(codes.INVALID_ARGUMENT, f"`--{flag}` needs `--api`")
    if (read := _read_all(arguments, settings)) is None:
        return BAD_INPUT
    inputs, sources = read
    if arguments.modules:
        inputs = with_folders(inputs, filter(os.path.isdir, arguments.files))
    if arguments.config:  # A build must run again when a configured flag changes.
        sources.append(arguments.config)
    sources = [name for name in dict.fromkeys(sources) if os.path.isfile(name)]
    result, warnings = write(arguments.to, inputs, settings)
    report(warnings)
    if arguments.check:
        return _check(path, result)
    dependencies = None
    if arguments.depfile:  # Neither file is written unless both can be.
        require_replaceable(arguments.depfile, DEPFILE, sources)
        dependencies = depfile(path, sources)
    write_result(result, path, GENERATED_CODE, [*sources, *arguments.include])
    if dependencies:
        write_result(os.fsencode(dependencies), arguments.depfile, DEPFILE)
    return OK


def _settings(arguments: argparse.Namespace) -> Settings:
    types = {}
    for assignment in arguments.type:
        ours, equals, theirs = assignment.partition("=")
        if not equals:
            raise UsageError(
                codes.INVALID_TYPE_MAP, f"`--type` takes TYPE=YOURS, not `{assignment}`"
            )
        types[ours.strip()] = theirs.strip()
    return Settings(
        namespace=arguments.namespace,
        types=types,
        includes=arguments.include,
        glm=arguments.glm,
        bytemuck=arguments.bytemuck,
        api=arguments.api,
        modules=arguments.modules,
        by_name=arguments.by_name,
    )


def _read_all(
    arguments: argparse.Namespace, settings: Settings
) -> tuple[list[Input], list[str]] | None:
    """The inputs and all the files that they rest on, or `None` after reporting every error."""
    if arguments.api == "direct3d":
        arguments.direct3d = True
    workspace = open_workspace(arguments)
    targets = [
        (path, name)
        for named, name in map(workspace.split_target, arguments.files)
        for path in ([named] if name else _shaders_in(named, arguments.output))
    ]
    names: dict[str, list[str | None]] = {}
    for path, name in targets:
        names.setdefault(path, []).append(name)
    paths = list(names)
    results = list(for_each_shader(workspace, paths, partial(_read, names=names)))
    read: dict[str, _Read] = {}
    for path, result in zip(paths, results, strict=True):
        report(result.diagnostics)
        if not isinstance(result, Failure):
            read[path] = result
    if len(read) < len(paths):
        return None
    inputs = [read[path].inputs[name] for path, name in targets]
    files = [name for path in paths for name in (path, *read[path].includes)]
    if not arguments.api:
        return inputs, files
    from shaderlayout.cli.generate_pipelines import read_pipelines

    whole_files = [path for path, name in targets if not name]
    pipelines = read_pipelines(arguments, workspace, whole_files, settings)
    report([*pipelines.warnings, *(each.diagnostic for each in pipelines.errors)])
    if pipelines.errors:
        return None
    return inputs + pipelines.inputs, files + pipelines.files


def _shaders_in(named: str, output: str | None) -> list[str]:
    """The shaders that a name stands for, without what an earlier run wrote into their folder."""
    paths = expand_folders([named])
    if not (output and os.path.isfile(output) and os.path.isdir(named)):
        return paths
    others = [path for path in paths if not is_same_output(path, output)]
    return others if others and is_earlier_output(output, GENERATED_CODE) else paths


def _read(shader: Shader, names: Mapping[str, Sequence[str | None]]) -> _Read:
    path = shader.path if shader.path in names else STDIN
    inputs = {name: shader_input(shader, name) for name in names[path]}
    # Writing a block that has no layout is an error, which needs no warning before it.
    is_refused = any(block.known_layout is None for block in shader.blocks.values())
    warnings = (
        each
        for each in without_warnings(shader.diagnostics, shader.assumptions)
        if not (is_refused and each.code == codes.DRIVER_LAYOUT)
    )
    gaps = (each for each in shader.unreadable_diagnostics if each.severity == "warning")
    return _Read(inputs, shader.includes, (*warnings, *gaps))


def _check(path: str, result: str | bytes) -> int:
    """The exit status of `--check`: whether the file holds what would be written."""
    if isinstance(result, str):  # Git may have given a checked-out file Windows's line endings.
        forms = [result.encode(), result.replace("\n", "\r\n").encode()]
    else:
        forms = [result]
    if any(has_content(path, data) for data in forms):
        return OK
    problem = "is not what the shaders give now" if os.path.exists(path) else "does not exist"
    hint = "run the same command without `--check`"
    report([Diagnostic("error", codes.STALE_OUTPUT, f"this file {problem}", Span(path), help=hint)])
    return FINDING
