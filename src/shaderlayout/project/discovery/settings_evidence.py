"""What a project's files say about how its shaders are compiled, looked up by shader."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from shaderlayout.project.discovery.files import SPIRV_SUFFIXES, ProjectFiles, text_of
from shaderlayout.project.discovery.settings_commands import (
    DXC_LAYOUT_FLAGS,
    Command,
    program_commands,
    script_commands,
)
from shaderlayout.project.discovery.settings_msbuild import msbuild_commands
from shaderlayout.readers.containers import suffix_of
from shaderlayout.system.paths import portable
from shaderlayout.system.text_files import Files

# Names that only code which drives an API has. Those from `row-major` on show a setting.
_SIGNS = {
    "vulkan": ("VkDevice", "vkCreateShaderModule", "vk::Device", "vk::ShaderModule", "vk::raii::",
               "use ash::", "use vulkano", "Silk.NET.Vulkan"),
    "direct3d": ("ID3D12Device", "ID3D11Device", "ID3D12GraphicsCommandList", "D3DCompile",
                 "SharpDX.Direct3D", "Vortice.Direct3D", "Silk.NET.Direct3D"),
    "opengl": ("glShaderSource", "GL.ShaderSource", "gl::ShaderSource", "import moderngl"),
    "wgpu": ("import wgpu", "from wgpu"),
    "row-major": ("D3DCOMPILE_PACK_MATRIX_ROW_MAJOR", "DXC_ARG_PACK_MATRIX_ROW_MAJOR"),
    # Unlike slangc, Slang's library stores matrices by rows unless it is told otherwise.
    "slang-library": ("createGlobalSession", "import slangpy"),
    "slang-scalar": ("forceGLSLScalarBufferLayout", "GLSLForceScalarLayout"),
    **{flag: (flag[1:],) for flag in DXC_LAYOUT_FLAGS},
}  # fmt: skip
_NAGA_DEPENDENCY = re.compile(r"(?m)^(?:\[[\w.-]*dependencies\.)?(?:wgpu|naga|bevy)(?:\b|_)")
_PROJECT_FILE = re.compile(r"(?i)cmakelists\.txt|cargo\.toml|meson\.build|.*\.(?:vcx|cs)proj")
_HLSL_FILE = re.compile(r'(?<=["/\\])([\w.-]+\.hlsl)"')
_UNITY_MARK = os.path.join("ProjectSettings", "ProjectVersion.txt")
_NO_USE = re.compile(r"//|^\s*/?\*|#\s*define\s+$|^\s*(?:#\s|(?i:@?rem)\s|::)")
_LONGEST_LINE = 500
_MSBUILD = ("vcxproj", "vcxitems", "csproj", "props", "targets")
_PROGRAMS = ("py", "lua", "build")


class Place(NamedTuple):
    path: str
    line: int | None = None


class Evidence:
    """The compilers' calls, the binaries and the signs of APIs in a project. Paths are absolute."""

    def __init__(self, project: ProjectFiles, files: Files) -> None:
        self.read: Callable[[str], str] = cache(lambda path: text_of(path, files))
        self._root = os.path.abspath(project.root)
        self._naming: dict[str, list[tuple[str, Command]]] = defaultdict(list)  # By file name.
        self._in_folder: dict[str, list[Command]] = defaultdict(list)
        self._below_folder: dict[str, list[Command]] = defaultdict(list)
        self._signs: dict[str, dict[str, Place]] = defaultdict(dict)  # In or below each folder.
        self._binaries: dict[str, dict[str, Place]] = defaultdict(dict)
        self._loaded_by_direct3d: dict[str, bool] = defaultdict(lambda: True)  # By file name.
        self._for_language: dict[str, list[Command]] = {}
        self.project_folders: set[str] = set()
        self.commands_near = cache(self._commands_near)
        for source, binary in project.compiled:
            api = "vulkan" if suffix_of(binary) in SPIRV_SUFFIXES else "direct3d"
            self._binaries[os.path.abspath(source)][api] = Place(os.path.abspath(binary))
        for path in map(os.path.abspath, project.build_files):
            self._read_build_file(path)
        for path in map(os.path.abspath, project.hosts):
            self._read_program(path, text_of(path, files))

    def _read_build_file(self, path: str) -> None:
        text, suffix = self.read(path), suffix_of(path)
        if _PROJECT_FILE.fullmatch(os.path.basename(path)):
            self.project_folders.add(os.path.dirname(path))
        if suffix in _PROGRAMS:
            self._read_program(path, text)
        elif suffix in _MSBUILD:
            self._add_commands(msbuild_commands(path, self.read))
        elif suffix != "toml":
            self._add_commands(script_commands(path, text))
        elif found := _NAGA_DEPENDENCY.search(text):
            self._add_sign("wgpu", path, text, found.start())
        self._find_signs(DXC_LAYOUT_FLAGS, path, text)

    def _read_program(self, path: str, text: str) -> None:
        self._add_commands(program_commands(path, text))
        self._find_signs(_SIGNS, path, text)
        if '.hlsl"' in text:
            drives = {api for api in ("direct3d", "vulkan") if _first_use(api, text) is not None}
            for name in _HLSL_FILE.findall(text):
                self._loaded_by_direct3d[name.lower()] &= drives == {"direct3d"}

    def _find_signs(self, signs: Iterable[str], path: str, text: str) -> None:
        known = self._signs[os.path.dirname(path)]
        for sign in signs:
            if sign not in known and (offset := _first_use(sign, text)) is not None:
                self._add_sign(sign, path, text, offset)

    def _add_sign(self, sign: str, path: str, text: str, offset: int) -> None:
        place = Place(path, text.count("\n", 0, offset) + 1)
        for folder in self._upward(os.path.dirname(path)):
            self._signs[folder].setdefault(sign, place)

    def _add_commands(self, commands: Iterator[Command]) -> None:
        for command in commands:
            for source in command.sources:
                self._naming[os.path.basename(source).lower()].append((source, command))
            self._in_folder[os.path.dirname(command.path)].append(command)
            for folder in self._upward(os.path.dirname(command.path)):
                self._below_folder[folder].append(command)

    def _upward(self, folder: str) -> Iterator[str]:
        yield folder
        while folder not in (self._root, os.path.dirname(folder)):
            folder = os.path.dirname(folder)
            yield folder

    def is_in_unity_project(self, shader: str) -> bool:
        above = self._upward(os.path.dirname(shader))
        return any(os.path.isfile(os.path.join(folder, _UNITY_MARK)) for folder in above)

    def binaries_of(self, shader: str) -> dict[str, Place]:
        """The APIs for which the project has a binary of a shader."""
        return self._binaries.get(shader, {})

    def is_loaded_only_by_direct3d(self, shader: str) -> bool:
        """Whether host files name an HLSL shader, and each of those drives Direct3D alone."""
        return self._loaded_by_direct3d.get(os.path.basename(shader).lower(), False)

    def signs_near(self, shader: str) -> dict[str, Place]:
        """The signs in the nearest folder above a shader that has a project file and any sign."""
        for folder in self._upward(os.path.dirname(shader)):
            if folder in self.project_folders and self._signs.get(folder):
                return self._signs[folder]
        return self._signs[self._root]

    def commands_naming(self, shader: str) -> list[Command]:
        """The calls that name a shader. A path from an unknown folder fits by its end."""
        found = []
        for source, command in self._naming.get(os.path.basename(shader).lower(), ()):
            path = os.path.normpath(os.path.join(os.path.dirname(command.path), source))
            ending = re.sub(r".*(?:[$%})][^/]*|\.)/", "", source).lower()
            if path.lower() == shader.lower() or (
                not os.path.exists(path) and portable(shader).lower().endswith(f"/{ending}")
            ):
                found.append(command)
        return found

    def commands_for(self, language: str) -> list[Command]:
        """The project's calls for a language, one for each set of flags, without their macros."""
        if language not in self._for_language:
            found = (each for each in self._below_folder[self._root] if _language(each) == language)
            self._for_language[language] = _distinct(found)
        return self._for_language[language]

    def _commands_near(self, folder: str, language: str) -> list[Command]:
        """The calls that may compile a folder's shaders: those above it, or else the nearest.

        A call keeps its macros only if it names no shader, and surely only if it is above.
        """
        for table in (self._in_folder, self._below_folder):
            for above in self._upward(folder):
                found = [each for each in table.get(above, ()) if _language(each) == language]
                if general := [each for each in found if not each.sources]:
                    return general if table is self._in_folder else list(map(_doubted, general))
                if found:
                    return _distinct(found)
        return []


def _first_use(sign: str, text: str) -> int | None:
    return next((offset for name in _SIGNS[sign] for offset in _uses(name, text)), None)


def _uses(name: str, text: str) -> Iterator[int]:
    """Where a name occurs, apart from comments and the definition of a macro of that name."""
    offset = -1
    while (offset := text.find(name, offset + 1)) >= 0:
        before = text[max(offset - _LONGEST_LINE, 0) : offset].rpartition("\n")[2]
        if not _NO_USE.search(before):
            yield offset


def _language(command: Command) -> str:
    return "slang" if command.tool == "slangc" else "hlsl" if command.is_for_hlsl else "glsl"


def _without_macros(command: Command) -> Command:
    return command._replace(
        flags=tuple(flag for flag in command.flags if flag.name != "-D"),
        optional_flags=tuple(flag for flag in command.optional_flags if flag.name != "-D"),
    )


def _distinct(commands: Iterable[Command]) -> list[Command]:
    plain = map(_without_macros, commands)
    return list({(each.flags, each.optional_flags): each for each in plain}.values())


def _doubted(command: Command) -> Command:
    macros = tuple(flag for flag in command.flags if flag.name == "-D")
    return _without_macros(command)._replace(optional_flags=(*command.optional_flags, *macros))
