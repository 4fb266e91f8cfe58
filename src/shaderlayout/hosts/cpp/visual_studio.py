"""The flags that a Visual Studio project gives each of its files, in each configuration.

This follows MSBuild's order: properties and imports first, then item definitions, then items.
Microsoft's own property sheets and the environment are not read.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from shaderlayout.hosts.cpp.flags import Flags, read_flags, resolved_path
from shaderlayout.hosts.cpp.project import Project
from shaderlayout.system import disk
from shaderlayout.system.folders import matching_paths
from shaderlayout.system.paths import folders_upward

_PROPERTY = re.compile(r"\$\(([\w-]+)\)")
_TESTED_CONFIGURATION = re.compile(r"\$\(Configuration\)[^=]*==\s*'([^']*)'")
_COMPARISON = re.compile(r"('[^']*'|[\w.]*)\s*([=!])=\s*('[^']*'|[\w.]*)")
_EXISTS = re.compile(r"(!?)\s*exists\s*\(\s*'([^']*)'\s*\)", re.IGNORECASE)
_LONGEST_VALUE = 1 << 16  # A property that doubles itself on each line would fill the memory.


class Configuration(NamedTuple):
    """`possible_macros` are defined under a condition that only MSBuild can evaluate."""

    project_file: str
    name: str
    flags: Flags
    possible_macros: tuple[tuple[str, str | None], ...]


class VisualStudioProjects:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._roots: dict[str, Element] = {}
        self._evaluations: dict[tuple[str, str, bool], _Evaluation] = {}

    def configurations(self, source: str) -> Iterator[Configuration]:
        """The configurations that build a source, or that list a header."""
        signs = (os.path.basename(source).lower(), "*.", ".vcxitems")
        for path, text in self._project_texts.items():
            for name in self._names(path) if any(sign in text for sign in signs) else ():
                if flags := self._evaluate(path, name, False).flags(source):
                    most = self._evaluate(path, name, True).flags(source) or flags
                    possible = tuple(each for each in most.macros if each not in flags.macros)
                    yield Configuration(path, name.removesuffix("|x64"), flags, possible)

    @cached_property
    def _project_texts(self) -> dict[str, str]:
        paths = (path for path in self.project.files if path.endswith(".vcxproj"))
        return {path: self.project.text(path).text.lower() for path in paths}

    @cached_property
    def _by_lower_case(self) -> dict[str, str]:
        return {path.lower(): path for path in self.project.files}

    def existing(self, path: str) -> str | None:
        """A path as the disk spells it."""
        return path if disk.exists(path) else self._by_lower_case.get(path.lower())

    def solution_folder(self, folder: str) -> str | None:
        return next((f for f in folders_upward(folder) if f in self._solution_folders), None)

    @cached_property
    def _solution_folders(self) -> set[str]:
        return {os.path.dirname(p) for p in self.project.files if p.endswith((".sln", ".slnx"))}

    def root(self, path: str) -> Element:
        if path not in self._roots:
            source = self.project.sources.source(path)
            try:
                self._roots[path] = ElementTree.fromstring(source.text.lstrip() if source else "")
            except ElementTree.ParseError:
                self._roots[path] = Element("Project")
        return self._roots[path]

    def _names(self, path: str) -> list[str]:
        """Names such as `Debug|x64`. Templates keep `Win32`, so it counts only when it is alone."""
        root = self.root(path)
        names = [e.get("Include", "") for e in root.iterfind("{*}*/{*}ProjectConfiguration")]
        if not names:
            conditions = " ".join(each.get("Condition", "") for each in root)
            names = list(dict.fromkeys(_TESTED_CONFIGURATION.findall(conditions)))
        return [name for name in names if not name.endswith("|Win32")] or names or [""]

    def _evaluate(self, path: str, name: str, takes_unknown: bool) -> _Evaluation:
        key = path, name, takes_unknown
        if key not in self._evaluations:
            self._evaluations[key] = _Evaluation(self, *key)
        return self._evaluations[key]


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


class _Evaluation:
    """One project in one configuration. `takes_unknown` is the value of an unreadable condition."""

    def __init__(
        self, projects: VisualStudioProjects, path: str, name: str, takes_unknown: bool
    ) -> None:
        self._projects = projects
        self._takes_unknown = takes_unknown
        self._folder = os.path.dirname(path)
        configuration, _, platform = name.partition("|")
        self._properties = {
            "configuration": configuration,
            "platform": platform,
            "projectdir": f"{self._folder}/",
            "msbuildprojectdirectory": self._folder,
        }
        if solution_folder := projects.solution_folder(self._folder):
            self._properties["solutiondir"] = f"{solution_folder}/"
        self._imported: set[str] = set()
        self._groups: list[tuple[Element, str]] = []
        self._import_nearest("Directory.Build.props")
        self._import(path)
        self._import_nearest("Directory.Build.targets")
        self._defaults: dict[str, str] = {}
        for definition in self._children_of("ItemDefinitionGroup"):
            if _tag(definition) == "ClCompile":
                self._defaults = self._with_metadata(self._defaults, definition)
        self._settings: dict[str, dict[str, str]] = {}
        for item in self._children_of("ItemGroup"):
            if _tag(item) in ("ClCompile", "ClInclude", "CudaCompile"):
                self._add_item(item)

    def flags(self, source: str) -> Flags | None:
        settings = self._settings.get(source.lower())
        if settings is None or settings.get("ExcludedFromBuild", "").lower() == "true":
            return None
        words = [word for setting in settings.items() for word in _cl_flags(*setting)]
        if self._properties.get("characterset") == "Unicode":
            words += ["/DUNICODE", "/D_UNICODE"]
        flags = read_flags(words, self._folder, self._projects.project.sources, is_cl=True)
        is_clang = re.search("(?i)clang|llvm", self._properties.get("platformtoolset", ""))
        return flags.then(Flags(compiler="clang-cl" if is_clang else "cl"))

    def _import_nearest(self, name: str) -> None:
        paths = (os.path.join(folder, name) for folder in folders_upward(self._folder))
        if nearest := next(filter(disk.is_file, paths), None):
            self._import(nearest)

    def _import(self, path: str) -> None:
        if path not in self._imported:
            self._imported.add(path)
            self._read(self._projects.root(path), os.path.dirname(path))

    def _read(self, parent: Element, folder: str) -> None:
        """Take the properties and imports under an element, and put its other groups aside."""
        for element in parent:
            self._properties["msbuildthisfiledirectory"] = f"{folder}/"
            tag = _tag(element)
            if tag in ("ItemDefinitionGroup", "ItemGroup"):
                self._groups.append((element, folder))
            elif not self._applies(element):
                continue
            elif tag == "PropertyGroup":
                for each in filter(self._applies, element):
                    self._properties[_tag(each).lower()] = self._expand(each.text or "")
            elif tag == "Import":
                for path in self._paths(element.get("Project", ""), folder):
                    if existing := self._projects.existing(path):
                        self._import(existing)
            elif tag in ("ImportGroup", "Choose", "When", "Otherwise"):
                self._read(element, folder)
                if tag == "When":
                    break

    def _children_of(self, tag: str) -> Iterator[Element]:
        for group, folder in self._groups:
            self._properties["msbuildthisfiledirectory"] = f"{folder}/"
            if _tag(group) == tag and self._applies(group):
                yield from filter(self._applies, group)

    def _add_item(self, item: Element) -> None:
        def paths(attribute: str) -> set[str]:
            return {path.lower() for path in self._paths(item.get(attribute, ""), self._folder)}

        for path in paths("Include") - paths("Exclude"):
            self._settings[path] = self._with_metadata(self._defaults, item)
        for path in paths("Update") & self._settings.keys():
            self._settings[path] = self._with_metadata(self._settings[path], item)
        for path in paths("Remove"):
            self._settings.pop(path, None)

    def _with_metadata(
        self, inherited: Mapping[str, str], elements: Iterable[Element]
    ) -> dict[str, str]:
        settings = dict(inherited)
        for element in filter(self._applies, elements):
            name = _tag(element)
            text = self._expand(element.text or "").replace(f"%({name})", settings.get(name, ""))
            settings[name] = text[:_LONGEST_VALUE]
        return settings

    def _paths(self, items: str, folder: str) -> Iterator[str]:
        for item in filter(None, map(str.strip, self._expand(items).split(";"))):
            path = resolved_path(folder, item)
            yield from matching_paths(path) if "*" in item else [path]

    def _expand(self, text: str) -> str:
        """Text with the values of properties in it. One that is not set keeps its name."""
        expanded = _PROPERTY.sub(lambda p: self._properties.get(p[1].lower(), p[0]), text)
        return expanded.strip()[:_LONGEST_VALUE]

    def _applies(self, element: Element) -> bool:
        if not (condition := element.get("Condition", "").strip()):
            return True
        condition = _PROPERTY.sub("", self._expand(condition))
        return any(
            all(map(self._is_true, re.split(r"(?i)\s+and\s+", alternative)))
            for alternative in re.split(r"(?i)\s+or\s+", condition)
        )

    def _is_true(self, test: str) -> bool:
        if "$(" not in test and (found := _COMPARISON.fullmatch(test.strip())):
            is_equal = found[1].strip("'").lower() == found[3].strip("'").lower()
            return is_equal == (found[2] == "=")
        if "$(" not in test and (found := _EXISTS.fullmatch(test.strip())):
            exists = self._projects.existing(resolved_path(self._folder, found[2])) is not None
            return exists != bool(found[1])
        return self._takes_unknown


def _cl_flags(setting: str, text: str) -> list[str]:
    """The flags that one of a project file's settings stands for."""
    values = [each.strip() for each in text.split(";") if each.strip()]
    paths = [each for each in values if "$(" not in each and "%(" not in each]
    match setting:
        case "PreprocessorDefinitions":
            return [f"/D{each}" for each in values if each.partition("=")[0].isidentifier()]
        case "AdditionalIncludeDirectories":
            return [f"/I{path}" for path in paths]
        case "ForcedIncludeFiles":
            return [f"/FI{path}" for path in paths]
        case "StructMemberAlignment" if found := re.match(r"\d+", text):
            return [f"/Zp{found[0]}"]
        case "RuntimeLibrary" if "Debug" in text:
            return ["/D_DEBUG"]
        case "AdditionalOptions":
            return [word for word in text.split() if "(" not in word and word[0] != "@"]
    return []
