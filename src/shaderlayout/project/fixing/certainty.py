"""Whether steps can be made without changing what the host's code means."""

import os
import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from shaderlayout.diagnostics import Error
from shaderlayout.diagnostics.edits import Edit, Step
from shaderlayout.project.discovery.files import find_files
from shaderlayout.project.fixing import c_uses, csharp_uses, rust_uses
from shaderlayout.project.fixing.editing import struct_edits
from shaderlayout.project.fixing.host_text import HostText, StructText, Uncertain, word
from shaderlayout.shader.host_languages import CPP, C, host_language_of
from shaderlayout.system.editable_files import EditableFile, read_editable
from shaderlayout.system.paths import identity
from shaderlayout.system.text_files import Files

_GENERATED = re.compile(
    r"@generated|auto-?generated|\bgenerated (?:by|from|with|code|file|automatically)"
    r"|automatically generated|\bdo not (?:edit|modify)",
    re.IGNORECASE,
)
_NOTICE_LENGTH = 2000
_INCLUDE = re.compile(r'#\s*(?:include|import)\w*\s*["<](?:[^">\n]*[/\\])?([^">\n]+)')
_OUTSIDE_LAYOUT = re.compile(
    r"(?i:assert)|\bfread\b|\btransmute\b|\bbit_cast\b"
    r"|\barray_stride\b|VertexAttrib\w*Pointer|[vV]ertexInputBinding|\bStrideInBytes\b"
)
_MEASURE = re.compile(r"(?i)size_?of|offset_?of|\btransmute\b|\bbit_cast\b")


def require_only_moving(step: Step) -> None:
    """Raise `Uncertain` unless every member keeps its type and its value under a step."""
    if step.is_in_shader:
        raise Uncertain("the edit is to the shader")
    if step.is_padding or step.alignment or step.action in ("swap", "order", "offset", "size"):
        return
    if step.action in ("before", "after"):
        raise Uncertain("the new member needs a value")
    if step.action == "remove":
        raise Uncertain(f"`{step.member}` is not padding, so the shader may be what is out of date")
    raise Uncertain(f"`{step.member}` would get another type, which the code may not expect")


class ProjectText:
    """The sources below a project's root, each read at most once."""

    def __init__(self, root: str, files: Files | None = None) -> None:
        self._root, self._files = root, files or Files()
        self.originals: dict[str, EditableFile] = {}

    @cached_property
    def _paths(self) -> tuple[Sequence[str], Sequence[str]]:
        files = find_files(self._root)
        return files.hosts, files.shaders

    @cached_property
    def _hosts(self) -> dict[str, HostText]:
        found = {}
        for path in self._paths[0]:
            if language := host_language_of(path):
                try:
                    self.originals[path] = read_editable(path)
                except (Error, UnicodeError):
                    raise Uncertain(f"{path} cannot be read, and may use the struct") from None
                unsaved = self._files.unsaved_text(path)
                text = self.originals[path].text if unsaved is None else unsaved
                found[identity(path)] = HostText(path, text, language)
        return found

    @cached_property
    def _included_by_shaders(self) -> set[str]:
        """The names of the files that a shader includes, directly or through a host's header."""
        names: set[str] = set()
        for path in self._paths[1]:
            if not host_language_of(path):
                try:
                    names |= _included_names(self._files.source(path).text)
                except Error:
                    continue
        count = 0
        while count != (count := len(names)):
            for file in self._hosts.values():
                if _name(file) in names:
                    names |= _included_names(file.text)
        return names

    def editable(self, path: str) -> HostText:
        """A host's file, if it is the user's to edit."""
        language = host_language_of(path)
        if language is None or language.is_imported:
            raise Uncertain("only C, C++, Rust and C# are edited")
        if (file := self._hosts.get(identity(path))) is None:
            raise Uncertain(f"{path} is vendored, built, ignored or outside the project")
        if _GENERATED.search(file.text, 0, _NOTICE_LENGTH):
            raise Uncertain(f"{file.path} says that it is generated")
        if _name(file) in self._included_by_shaders:
            raise Uncertain(f"a shader includes {file.path} too")
        if not (os.access(path, os.W_OK) and os.stat(path).st_mode & 0o222):
            raise Uncertain(f"{file.path} is read-only")
        return file

    def certain_edits(self, struct: StructText, steps: Sequence[Step]) -> list[Edit]:
        """The edits for a struct's steps, with those that its uses need."""
        _require_one_form(struct)
        edits = struct_edits(struct, steps)
        files = self._files_that_see(struct.file)
        _require_no_stated_layout(struct, files)
        for step in steps:
            if step.action == "remove":
                _require_unused(step.member, files)
        if struct.file.syntax == "rust":
            edits += rust_uses.literal_edits(struct, steps, files)
        elif struct.file.syntax == "csharp":
            csharp_uses.require_no_reliance(struct, steps, files)
        else:
            _require_known_keyword(steps, files)
            c_uses.require_no_reliance(struct, steps, files)
        for path in {edit.path for edit in edits}:
            self.editable(path)
        return edits

    def _files_that_see(self, file: HostText) -> list[HostText]:
        """The files of the same language; in C and C++, only those that include this one."""
        others = [each for each in self._hosts.values() if each.syntax == file.syntax]
        if file.syntax != "c":
            return others
        seeing = [file]
        for included in seeing:
            name = _name(included)
            seeing += (it for it in others if name in self._includes[it] and it not in seeing)
        return seeing

    @cached_property
    def _includes(self) -> dict[HostText, set[str]]:
        return {file: _included_names(file.text) for file in self._hosts.values()}


def _name(file: HostText) -> str:
    return os.path.basename(file.path).lower()


def _included_names(text: str) -> set[str]:
    return {name.lower() for name in _INCLUDE.findall(text)}


def _require_one_form(struct: StructText) -> None:
    """The check has seen one form of a struct, so its text must have no other."""
    file = struct.file
    headings = [file.code[file.statement_start(at) : at] for at in file.enclosing(struct.start)]
    if re.search(r"\\[\r\n]|\$", struct.body) or any(re.search(r"\w!", it) for it in headings):
        raise Uncertain("a macro declares the struct")
    if re.search(r"#\s*(?:if|include)|#\[\s*cfg", struct.body):
        raise Uncertain("the struct's members depend on the build's configuration")
    outline = file.outline(struct.start, struct.opening)
    if re.search(r"\b(?:template|partial|record)\b|\bstruct\s+\w+\s*<", outline):
        raise Uncertain("the struct is generic, partial or a record")


def _require_no_stated_layout(struct: StructText, files: Iterable[HostText]) -> None:
    """An assertion, a vertex format or a file's format may state the old offsets."""
    for file in files:
        for name in struct.names:
            for found in rust_uses.with_self_resolved(file, name):
                start, end = file.line_around(found.start())
                start = min([start, *map(file.statement_start, _open_calls(file, found.start()))])
                code = file.code[start:end]
                if _OUTSIDE_LAYOUT.search(code) and _MEASURE.search(code):
                    raise Uncertain(f"{file.place(found.start())} relies on the present layout")


def _open_calls(file: HostText, position: int) -> Iterable[int]:
    for opening in file.enclosing(position):
        if file.code[opening] != "(":
            return
        yield opening


def _require_unused(member: str, files: Iterable[HostText]) -> None:
    """A member may go if its name occurs only where a struct declares a member."""
    for file in files:
        for found in re.finditer(word(member), file.code):
            before = file.outline(file.statement_start(found.start()), found.start())
            if not file.struct_around(found.start()) or "=" in before:
                raise Uncertain(f"{file.place(found.start())} may use `{member}`")


def _require_known_keyword(steps: Iterable[Step], files: Iterable[HostText]) -> None:
    """C and C++ spell alignment differently, so a header that both include can have neither."""
    used = {step.alignment.partition("(")[0] for step in steps if step.alignment}
    for file in files:
        suffix = os.path.splitext(file.path)[1].lower()
        languages = [each for each in (C, CPP) if suffix in each.suffixes]
        if used - {each.align_keyword for each in languages}:
            raise Uncertain(f"{file.path} includes the struct in another language")
