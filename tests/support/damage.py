"""Damaging a shader as typing does, and comparing what is then shown with the whole text."""

from dataclasses import replace

from shaderlayout.readers.reading import read_data

TYPED = [
    *"{}{}()[];;,<>=#@\"'\\$?.:x1 \n",
    *("/*", "*/", "\n#if\n", "\n#ifdef FOG\n", "\n#endif\n", "\n#else\n", "\n#def\n", "\n#\n"),
    *("\nstruct ", "\nstruct New {\n", "\nfloat ", "\nvoid f() {\n", "if (a) {", "\nlayout("),
    '\n#include "absent.h"\n',
]


def damaged(text, random):
    """The text with a few characters deleted or typed, or cut short, and where that happened."""
    at, kind = random.randrange(len(text)), random.random()
    if kind < 0.25 and (marks := [n for n, char in enumerate(text) if char in "{};()#,"]):
        at = random.choice(marks)
        return text[:at] + text[at + 1 :], at
    if kind < 0.45:
        return text[:at] + text[at + random.choice((1, 1, 2, 5, 12)) :], at
    if kind < 0.9:
        return text[:at] + random.choice(TYPED) + text[at:], at
    return text[:at], at


def numbers(shader):
    """Every number that an editor may show, by what it belongs to."""
    found = {("struct", name): each.type for name, each in shader.structs.items()}
    for block in shader.blocks.values():
        found["block", block.name, block.instance] = block.known_layout and (
            block.layout,
            block.size,
        )
    for each in (*shader.blocks.values(), *shader.resources):
        if each.binding is not None:
            found["binding", each.name, getattr(each, "instance", "")] = each.set, each.binding
    return found


def recovered(path, text, options):
    """The shader of a text, if that has errors. Otherwise it is a shader with another meaning."""
    shader = read_data(path, text, replace(options, recover=True, first_reading_only=True))
    return shader if errors_of(shader) else None


def errors_of(shader):
    return [each for each in shader.diagnostics if each.severity == "error"]
