"""The structs that a host's file defines, from a quick scan of its text.

Parsing a C++ file can take seconds, and pairing needs only names. So every file is scanned, and
only those with a paired struct are given to a real reader, which finds the struct by its line.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from shaderlayout.project.discovery.records import Place

COMMENT_OR_LITERAL = re.compile(
    r"""//[^\n]*|/\*.*?\*/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)'""", re.DOTALL
)
_DIRECTIVE = re.compile(r"^[ \t]*#(?![\[!])(?:[^\n]*\\\n)*[^\n]*", re.MULTILINE)
_STRUCT = re.compile(
    r"\b(struct\b|class\b(?!\s*(?:\w+\s*)?[,>=.])|[A-Z_]*ALIGN[A-Z_]*STRUCT\(\w+\))"
    r"((?:[^{};()=]|\((?:[^(){};]|\([^(){};]*\))*\)){0,400})\{"
)
_FUNCTION_BODY = re.compile(r"\)[\w\s]{0,80}\{")
_BRACE = re.compile(r"[{}]")
_NAME = re.compile(r"[^\W\d]\w*")
_INDEX = re.compile(r"\[[^][]*\]")
_BRACKETED = re.compile(r"\[[^][]*\]|<[^<>;]*>")
_ATTRIBUTE = re.compile(r"\b(?:alignas|_Alignas|__\w+|[A-Z_]{4,})\s*\([^;{]*?\)+")
_DECLARATORS = re.compile(r"\s*(\w+)")
_ACCESS = re.compile(r"\b(?:public|private|protected)\s*:")
_NOT_DATA = re.compile(r"\b(?:static|typedef|using|friend|constexpr|operator|template)\b")
_REFERENCE = re.compile(
    r"[*&]|\bVk(?:Buffer|Image(?:View)?|Sampler|DeviceMemory|Pipeline\w*|DescriptorSet\w*)\b|"
    r"\b(?:virtual|Buffer|string|String|(?:unique|shared|weak)_ptr|ComPtr)\b"
    r"|\b(?:std::vector|unordered_map|Vec|List|HashMap|Box|Arc)\s*<"
)
_RUST_FIELD = re.compile(r"(?<![:\w])(\w+)\s*:(?!:)\s*(?:\w+::)*(\w*)")
_UNIFORM_FIELD = re.compile(r"#\[uniform\b[^:]*:\s*[\w:]+")
_LONGEST_PREFIX = 1000  # Of the attributes before a struct.
_RUST_UPLOADABLE = re.compile(r"\brepr\s*\([^)]*\bC\b|\b(?:ShaderType|Pod|AsStd\d+|AsBindGroup)\b")


class HostStruct(NamedTuple):
    """A struct's place and its members' names. An unnamed struct has its variable's name.

    member_types  the name of each member's type, which may be that of another `HostStruct`.
    bases         the names of the types that it derives from.
    is_plain      false if it holds a pointer, a handle or a container, which few uploads do.
    is_doubtful   true for a C++ class, and for a Rust struct that promises no layout. Few of
                  these are uploaded.
    """

    place: Place
    members: tuple[str, ...]
    member_types: tuple[str, ...] = ()
    bases: tuple[str, ...] = ()
    is_plain: bool = True
    is_doubtful: bool = False


def blank_comments_and_literals(text: str) -> str:
    """The code alone, on the same lines."""
    return COMMENT_OR_LITERAL.sub(_line_ends, text)


def without_comments(text: str) -> str:
    """The code and its strings. Lines do not keep their numbers."""
    return COMMENT_OR_LITERAL.sub(lambda it: it[0] if it[0][0] == '"' else " ", text)


def scan_structs(path: str, code: str, language: str) -> Iterator[HostStruct]:
    """The structs and classes in code that has no comments or literals, under every `#if`.

    A C# class has no fixed layout without `StructLayout`, and is then left out.
    """
    code = _DIRECTIVE.sub(_line_ends, code)
    line, counted_to = 1, 0
    for head in _STRUCT.finditer(code):
        line, counted_to = line + code.count("\n", counted_to, head.start()), head.start()
        before = re.split("[{};]", code[max(0, head.start() - _LONGEST_PREFIX) : head.start()])[-1]
        is_class = head[1] == "class"
        if before.split()[-1:] == ["enum"]:
            continue
        if is_class and language == "csharp" and "StructLayout" not in before:
            continue
        body, end = _own_text(code, head.end())
        name, bases = _name_and_bases(head[2])
        if not name and (variable := _DECLARATORS.match(code, end)):
            name = variable[1]
        if language == "rust":
            if "AsBindGroup" in before and "ShaderType" not in before:
                body = ",".join(_UNIFORM_FIELD.findall(body))
            members = _RUST_FIELD.findall(_without_brackets(body))
            is_plain, is_doubtful = True, not _RUST_UPLOADABLE.search(before)
        else:
            statements = list(_data_statements(body, language))
            members = [member for each in statements for member in _declared_members(each)]
            is_plain = not any(_REFERENCE.search(_INDEX.sub("", each)) for each in statements)
            is_doubtful = is_class and language != "csharp"
        if name and members and (is_plain or not is_class):
            names, types = zip(*members, strict=True)
            yield HostStruct(Place(path, line, name), names, types, bases, is_plain, is_doubtful)


def function_lines(code: str) -> Iterator[range]:
    """The lines of each outermost function body, in code that has no comments or literals."""
    position, line = 0, 1
    while opening := _FUNCTION_BODY.search(code, position):
        first = line + code.count("\n", position, opening.end())
        head = re.split(
            "[{};]", code[max(0, opening.start() - _LONGEST_PREFIX) : opening.end() - 1]
        )
        is_type = _STRUCT.search(head[-1] + "{")  # As after `alignas(16)`.
        position = opening.end() if is_type else _own_text(code, opening.end())[1]
        line = first + code.count("\n", opening.end(), position)
        if not is_type:
            yield range(first, line + 1)


def _line_ends(found: re.Match[str]) -> str:
    return " " + "\n" * found[0].count("\n")


def _own_text(code: str, start: int) -> tuple[str, int]:
    """A body with `{}` in place of what is nested in it, and the position after its end.

    The members of an anonymous union or struct count as the body's own.
    """
    pieces, depth, position = [], 0, start
    for brace in _BRACE.finditer(code, start):
        if brace[0] == "{":
            if depth == 0:
                pieces.append(code[position : brace.start()])
                position = brace.end()
            depth += 1
        elif depth == 0:
            return "".join([*pieces, code[position : brace.start()]]), brace.end()
        else:
            depth -= 1
            if depth == 0:
                is_unnamed = pieces[-1].split()[-1:] in (["union"], ["struct"])
                inner = "{}"
                if is_unnamed and not _DECLARATORS.match(code, brace.end()):
                    inner = re.sub(r"[{}]", " ", code[position : brace.start()])
                    pieces[-1] = pieces[-1].rstrip().removesuffix("struct").removesuffix("union")
                pieces.append(f" {inner}")
                position = brace.end()
    return "", len(code)


def _without_brackets(text: str) -> str:
    count = 1
    while count:
        text, count = _BRACKETED.subn(" ", text)
    return text


def _name_and_bases(head: str) -> tuple[str, tuple[str, ...]]:
    """Read the text between `struct` and `{`, which may also have attributes."""
    head = _without_brackets(_ATTRIBUTE.sub(" ", re.split(r"\bwhere\b", head)[0]))
    own, *bases = re.split(r"(?<!:):(?!:)|,", head)
    names = [name for name in _NAME.findall(own) if name != "final"]
    return "".join(names[-1:]), tuple(name for each in bases for name in _NAME.findall(each)[-1:])


def _data_statements(body: str, language: str) -> Iterator[str]:
    """The declarations of data members, without their initializers."""
    body = _ATTRIBUTE.sub(" ", _ACCESS.sub(" ", body))
    if language == "csharp":
        body = _INDEX.sub(" ", body).replace("{}", "();")
    body = re.sub(r"\)[\w\s]*\{\}", ");", body)  # A function's body ends its declaration.
    for statement in body.split(";"):
        statement = re.sub(r"=(?!>)(?:[^,(]|\([^;]*\))*", " ", statement)
        is_constant = language == "csharp" and "const" in statement.split()
        if not (is_constant or re.search(r"\(|=>", statement) or _NOT_DATA.search(statement)):
            yield statement


def _declared_members(statement: str) -> Iterator[tuple[str, str]]:
    """Each member's name and its type's. An unnamed struct is known by the member's name."""
    statement = re.sub(r"(?<!:):\s*\w+\s*(?=,|$)", "", _without_brackets(statement))
    if re.search(r"\b(?:struct|class|enum|union)\b[^{]*\{\}\s*$", statement):
        return  # A nested type, with no member of it.
    first, *others = map(_NAME.findall, statement.split(","))
    if len(first) > 1:
        type_name = first[-1] if first[-2] == "struct" else first[-2]
        yield from ((names[-1], type_name) for names in (first, *others) if names)
