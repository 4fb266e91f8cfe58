"""The shaders that folders and patterns stand for, with a warning for any that are left out."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from shaderlayout.diagnostics import Diagnostic, Span, UsageError, codes, warning
from shaderlayout.diagnostics.wording import listed
from shaderlayout.readers.containers import is_container
from shaderlayout.readers.detection import (
    is_data_file,
    is_shader_name,
    looks_like_a_shader,
    other_shader_language,
)
from shaderlayout.system.folders import matching_paths, walk
from shaderlayout.system.paths import is_pattern
from shaderlayout.system.text_files import Files

# Not shaders themselves. C and C++ headers that shaders share are read through `#include`.
_NEVER_SHADERS = frozenset(
    """
    a bin bmp c cc cmake cpp css cxx d dds dll exe exr fbx gif glb gltf go h hdr hh hpp html hxx ico
    inl java jpeg jpg js json jsx kt ktx ktx2 lib lock lua m md meta mjs mm mp3 mp4 o obj ogg otf
    pdb pdf png py pyc rlib rmeta rs rst sh so svg swift tga toml ts tsx ttf wav webp xml yaml yml
    zig zip
    """.split()
)
_BYTES_INSPECTED = 1 << 14
_NAMING_HINT = "a file that is named on its own is read whatever its extension"


class ShaderPaths(NamedTuple):
    """The files that a search found, and warnings about those that it skipped.

    `paths` also has the folders that cannot be listed, so that reading them reports why.
    """

    paths: list[str]
    warnings: list[Diagnostic]


def find_shaders(targets: Iterable[str]) -> ShaderPaths:
    """Expand each folder and pattern, in a fixed order. Any other target stays as it is."""
    found = ShaderPaths([], [])
    for target in targets:
        matches = (matching_paths(target) if is_pattern(target) else []) or [target]
        paths, warnings = [], []
        for path in matches:
            inside = _in_folder(path) if os.path.isdir(path) else ShaderPaths([path], [])
            paths += inside.paths
            warnings += inside.warnings
        if not paths:
            message = "this folder holds no shaders that are read"
            notes = tuple(each.message for each in warnings)
            raise UsageError(
                codes.NO_SHADERS, message, Span(target), notes=notes, help=_NAMING_HINT
            )
        found.paths.extend(dict.fromkeys(paths))
        found.warnings.extend(warnings)
    return found


def _in_folder(start: str) -> ShaderPaths:
    paths: list[str] = []
    skipped: dict[str, list[str]] = defaultdict(list)  # By the reason.
    for folder in walk(start):
        if not folder.is_readable:
            paths.append(folder.path)
        for link in folder.links_upward:
            skipped["a link that leads above the folder is not followed"].append(link)
        for path in folder.files:
            if not is_shader_name(path) and is_container(path):
                paths.append(path)
            elif reason := _reason_to_skip(path):
                skipped[reason].append(path)
            elif is_shader_name(path) and not is_data_file(path, Files()):
                paths.append(path)
    return ShaderPaths(paths, list(_warnings(skipped)))


def _reason_to_skip(path: str) -> str | None:
    """Why a file that may be a shader is not read. `None` if it is read, or plainly no shader."""
    suffix = os.path.splitext(path)[1][1:].lower()
    if suffix in _NEVER_SHADERS:
        return None
    if is_shader_name(path):
        is_special = os.path.exists(path) and not os.path.isfile(path)
        return "a pipe or a device is read only if it is named" if is_special else None
    if language := other_shader_language(suffix):
        return f"{language} is not read"
    if os.path.islink(path) and not os.path.exists(path):
        return "a link that leads nowhere cannot be followed"
    if not os.path.isfile(path):
        return None
    try:
        with open(path, "rb") as file:
            start = file.read(_BYTES_INSPECTED)
    except OSError:
        return "a file that cannot be opened may be a shader"
    if looks_like_a_shader(start):
        return "a shader with such an extension is read only if it is named"
    return None


def _warnings(skipped: dict[str, list[str]]) -> Iterator[Diagnostic]:
    for reason, paths in skipped.items():
        yield warning(codes.SKIPPED_FILE, f"skipped {listed(paths)}: {reason}", Span(paths[0]))
