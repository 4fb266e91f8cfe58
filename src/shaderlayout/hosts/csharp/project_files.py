"""What a `.csproj` or Unity's `.asmdef` says about an assembly. They are data, and nothing runs."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree

from shaderlayout.diagnostics import InputError, Span, codes
from shaderlayout.hosts.csharp.configurations import DEFINE_LIST, Runtime, symbols_in
from shaderlayout.hosts.host_type import Sources
from shaderlayout.system import disk
from shaderlayout.system.folders import matching_paths
from shaderlayout.system.paths import folders_upward

_IMPLICIT_USINGS = ("System", "System.Collections.Generic", "System.IO", "System.Threading")
_DOTNET_FRAMEWORK = re.compile(r"net(?:coreapp)?\d+\.\d+(?:-windows[\d.]*)?")


@dataclass
class Settings:
    """`references` are paths of project files, or the `names` of Unity's assemblies."""

    names: set[str] = field(default_factory=set)
    references: list[str] = field(default_factory=list)
    added_files: set[str] = field(default_factory=set)
    removed_files: set[str] = field(default_factory=set)
    global_usings: list[str] = field(default_factory=list)
    symbols: set[str] = field(default_factory=set)
    runtimes: set[Runtime] = field(default_factory=set)
    shares_internals: bool = False


def read_settings(paths: list[str], sources: Sources) -> Settings:
    """The settings of the project files in one folder. A symbol counts only if all define it."""
    settings, symbols = Settings(), []
    for path in paths:
        settings.symbols = set()
        if path.endswith(".csproj"):
            _MSBuildProject(path, settings, sources).read()
        else:
            _read_assembly_definition(path, settings, sources)
        symbols.append(settings.symbols)
    settings.symbols = settings.symbols.intersection(*symbols)
    return settings


def unity_symbols(folder: str, sources: Sources) -> set[str]:
    """What the `csc.rsp` beside an assembly's definition defines, or else the one in `Assets`."""
    shared = (os.path.join(each, "Assets") for each in folders_upward(folder))
    for each in (folder, *shared):
        if source := sources.source(os.path.join(each, "csc.rsp")):
            words = re.sub(r"(?m)^\s*#.*", "", source.text).split()
            return set(symbols_in([word for word in words if DEFINE_LIST.fullmatch(word)]))
        if each != folder and disk.is_folder(each):
            break
    return set()


def _unreadable(path: str, error: Exception) -> InputError:
    note = "it says which files and references the C# is compiled with"
    return InputError(
        codes.INVALID_HOST_PROJECT, f"cannot read the project: {error}", Span(path), notes=(note,)
    )


def _read_assembly_definition(path: str, settings: Settings, sources: Sources) -> None:
    settings.runtimes.add(Runtime.MONO)
    settings.symbols |= unity_symbols(os.path.dirname(path), sources)
    if source := sources.source(path):
        try:
            definition = dict(json.loads(source.text))
            settings.references += map(str, definition.get("references") or [])
        except (TypeError, ValueError) as error:
            raise _unreadable(source.path, error) from None
        settings.names.add(str(definition.get("name")))
    if meta := sources.source(f"{path}.meta"):
        settings.names.update(f"GUID:{each}" for each in re.findall(r"guid: (\w+)", meta.text))


class _MSBuildProject:
    """An item under a `Condition` may be there, so it can add a file but never takes one away."""

    def __init__(self, path: str, settings: Settings, sources: Sources) -> None:
        self._path = path
        self._folder = os.path.dirname(path)
        self._settings = settings
        self._sources = sources
        self._imported: set[str] = set()

    def read(self) -> None:
        self._settings.names.add(os.path.basename(self._path))
        self._import_nearest("Directory.Build.props")
        self._import(self._path)
        self._import_nearest("Directory.Build.targets")

    def _import_nearest(self, name: str) -> None:
        paths = (os.path.join(folder, name) for folder in folders_upward(self._folder))
        if nearest := next(filter(disk.is_file, paths), None):
            self._import(nearest)

    def _import(self, path: str, is_certain: bool = True) -> None:
        if path in self._imported or (source := self._sources.source(path)) is None:
            return
        self._imported.add(path)
        try:
            root = ElementTree.fromstring(source.text.lstrip())
        except ElementTree.ParseError as error:
            raise _unreadable(source.path, error) from None
        self._visit(root, os.path.dirname(path), is_certain)

    def _visit(self, element: ElementTree.Element, folder: str, is_certain: bool) -> None:
        settings, value = self._settings, (element.text or "").strip()
        tag = element.tag.rpartition("}")[2]
        is_certain = is_certain and tag != "Choose" and "Condition" not in element.attrib
        included = element.get("Include", "")
        if tag == "Import":
            for path in self._paths(element.get("Project", ""), folder, folder):
                self._import(path, is_certain)
        elif tag == "ProjectReference":
            settings.references += self._paths(included, folder, self._folder)
        elif tag == "Compile":
            if is_certain:
                removed = self._files(element.get("Remove", ""), folder)
                settings.removed_files |= removed
                settings.added_files -= removed
            settings.added_files |= self._files(included, folder)
        elif tag == "Using" and included:
            static = "static " if element.get("Static", "").lower() == "true" else ""
            alias = f"{element.get('Alias')} = " if element.get("Alias") else ""
            settings.global_usings += [static + alias + each for each in included.split(";")]
        elif tag == "ImplicitUsings" and value.lower() in ("enable", "true"):
            settings.global_usings += _IMPLICIT_USINGS
        elif tag == "DefineConstants":
            symbols = {each for each in re.split(r"[;,\s]+", value) if each.isidentifier()}
            if "$(DefineConstants)" not in value:
                settings.symbols &= symbols
            if is_certain:
                settings.symbols |= symbols
        elif tag in ("TargetFramework", "TargetFrameworks"):
            is_dotnet = all(map(_DOTNET_FRAMEWORK.fullmatch, value.split(";")))
            settings.runtimes.update([Runtime.DOTNET] if is_dotnet else Runtime)
        elif tag == "InternalsVisibleTo" or "InternalsVisibleTo" in included:
            settings.shares_internals = True
        for inner in element:
            self._visit(inner, folder, is_certain)

    def _paths(self, items: str, own_folder: str, base: str) -> Iterator[str]:
        items = items.replace("$(MSBuildThisFileDirectory)", f"{own_folder}/")
        items = items.replace("$(MSBuildProjectDirectory)", self._folder)
        for item in filter(None, map(str.strip, items.split(";"))):
            yield os.path.normpath(os.path.join(base, item.replace("\\", "/")))

    def _files(self, items: str, own_folder: str) -> set[str]:
        files = set()
        for pattern in self._paths(items, own_folder, self._folder):
            is_folder = pattern.endswith("**")
            files.update(matching_paths(os.path.join(pattern, "*.cs") if is_folder else pattern))
        return files
