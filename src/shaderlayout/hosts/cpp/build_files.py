"""What a project's build files say about a source, where there is no compilation database.

A build script is a program, which is not run. So what it states is only a setting that a source may
get, unless CMake plainly gives it. Any macro that a script so much as names may be defined too.
"""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from shaderlayout.diagnostics import Span
from shaderlayout.hosts.cpp import scripts
from shaderlayout.hosts.cpp.flags import Flags, read_flags, resolved_path
from shaderlayout.hosts.cpp.project import Project
from shaderlayout.hosts.cpp.visual_studio import VisualStudioProjects
from shaderlayout.system.folders import matching_paths
from shaderlayout.system.paths import is_within

_CMAKE_SCRIPT = re.compile(r"cmakelists\.txt|.*\.cmake")
# Files that describe a whole build, on any system.
_PORTABLE_BUILD = re.compile(
    _CMAKE_SCRIPT.pattern + r"|.*\.(?:mk|pro|qbs|gn|gyp)|meson\.build|(?:gnu)?makefile(?:\.\w+)?"
    r"|(?:premake\d|xmake|genie)\.lua|build\.(?:bazel|zig)|sconstruct|wscript|jam(?:file|root)"
)
# Files that may give flags to a build or to a compiler.
_OTHER_SCRIPT = re.compile(
    r".*\.(?:bat|cmd|sh|bash|zsh|command|ps1|pri|prf|gradle|kts|bzl|gni|gypi|bff|mak|make|cbp"
    r"|podspec|pbxproj|xcconfig|vcproj|(?:build|target|sharpmake)\.cs)"
    r"|.*(?:presets|cmakesettings|cppproperties)\.json|compile_flags\.txt|configure\.ac"
    r"|build|buck|sconscript|scsub|justfile|tupfile|rakefile|dockerfile|package\.swift"
    r"|platformio\.ini|conanfile\.txt"
    r"|(?:build|make|compile|configure|setup|conanfile|dependencies)(?:[-_.].*)?\.(?:py|lua|rb|js|rs)"
)
_HIDDEN_SCRIPTS = (
    ".bazelrc",
    ".gitlab-ci.yml",
    ".github/workflows/*.y*ml",
    ".vscode/tasks.json",
    ".vscode/c_cpp_properties.json",
)
# Scripts name these to test them, as `if(WIN32)` does, or use them as plain words.
_NOT_A_SETTING = re.compile(r"__\w+__|__cplusplus|_MSC_\w+|_M_\w+|_?WIN(?:32|64)|[a-z]+")


class Setting(NamedTuple):
    """A macro, an option or a forced include that a build file gives.

    `folder` holds the sources that it is meant for. `sure_paths` are the sources and folders that
    surely get it.
    """

    flags: Flags
    span: Span
    folder: str
    sure_paths: tuple[str, ...] = ()

    @property
    def macro(self) -> str | None:
        macros = self.flags.macros
        return macros[0][0] if macros else None

    def surely_reaches(self, source: str) -> bool:
        return any(is_within(source, path) for path in self.sure_paths)

    def may_reach(self, source: str) -> bool:
        """A precompiled header is taken to serve only the sources under its script."""
        if self.flags.forced_includes:
            return is_within(source, self.folder) and source not in self.flags.forced_includes
        return True

    def is_settled_by(self, given: Flags) -> bool:
        """Whether the user's own flags take its place."""
        if self.macro:
            return self.macro in dict(given.macros)
        return bool(given.options if self.flags.options else given.forced_includes)


class _Script(NamedTuple):
    """`text` lacks the comments. `shown` is the path for messages."""

    path: str
    shown: str
    text: str


class BuildFiles:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._mentions: dict[str, list[Setting]] = {}
        self.visual_studio = VisualStudioProjects(project)

    def _named(self, pattern: re.Pattern[str]) -> list[str]:
        project = self._project
        named = (path for path in project.files if _is_named(path, pattern))
        return [path for path in named if not project.is_vendored(path)]

    @cached_property
    def _portable_builds(self) -> list[str]:
        return self._named(_PORTABLE_BUILD)

    @cached_property
    def _scripts(self) -> list[_Script]:
        project = self._project
        patterns = (os.path.join(project.root, each) for each in _HIDDEN_SCRIPTS)
        hidden = [path for pattern in patterns for path in matching_paths(pattern)]
        return [
            _Script(path, source.path, scripts.without_asides(source.text))
            for path in dict.fromkeys(self._portable_builds + self._named(_OTHER_SCRIPT) + hidden)
            if (source := project.sources.source(path))
        ]

    @cached_property
    def _systems(self) -> dict[str, set[str]]:
        """The build systems that have a file in each folder."""
        found = {os.path.dirname(path): {"portable"} for path in self._portable_builds}
        for path in self._project.files:
            folder = os.path.dirname(path)
            if path.endswith((".vcxproj", ".sln")):
                found.setdefault(folder, set()).add("msbuild")
            elif folder.endswith(".xcodeproj"):
                found.setdefault(os.path.dirname(folder), set()).add("xcode")
        return found

    def systems(self, source: str) -> set[str]:
        """Those of `msbuild`, `xcode` and `portable` that the folders above a source show."""
        above = (each for folder, each in self._systems.items() if is_within(source, folder))
        return set().union(*above)

    @cached_property
    def settings(self) -> list[Setting]:
        """What the scripts state in a form that we know."""
        found: list[Setting] = []
        for script in self._scripts:
            is_cmake = _is_named(script.path, _CMAKE_SCRIPT)
            stated = scripts.cmake_flags if is_cmake else scripts.script_flags
            found += [self._setting(script, *each) for each in stated(script.text)]
        return found

    def mentions(self, macros: Iterable[str]) -> Iterator[Setting]:
        """A setting for each place where a script names one of the macros in any other form."""
        for macro in macros:
            if macro not in self._mentions:
                self._mentions[macro] = list(self._find_mentions(macro))
            yield from self._mentions[macro]

    @property
    def has_scripts(self) -> bool:
        return bool(self._scripts)

    def _find_mentions(self, macro: str) -> Iterator[Setting]:
        for script in self._scripts if not _NOT_A_SETTING.fullmatch(macro) else ():
            if macro not in script.text:
                continue
            if _is_named(script.path, _CMAKE_SCRIPT):
                if any(s.macro == macro and s.span.path == script.shown for s in self.settings):
                    continue
                script = script._replace(text=scripts.without_cmake_asides(script.text))
            for flag, offset in scripts.mentions(macro, script.text):
                yield self._setting(script, flag, offset)

    def _setting(
        self, script: _Script, flag: str, offset: int, receivers: tuple[str, ...] = ()
    ) -> Setting:
        folder = os.path.dirname(script.path)
        flags = read_flags([flag], folder, self._project.sources, is_cl=True)
        span = Span(script.shown, script.text.count("\n", 0, offset) + 1)
        is_listing = script.path.lower().endswith(".txt")  # Any folder may include a `.cmake`.
        sure = tuple(resolved_path(folder, each) for each in receivers if is_listing)
        is_build = _is_named(script.path, _PORTABLE_BUILD)
        return Setting(flags, span, folder if is_build else self._project.root, sure)


def _is_named(path: str, pattern: re.Pattern[str]) -> bool:
    return bool(pattern.fullmatch(os.path.basename(path).lower()))
