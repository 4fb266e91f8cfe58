"""Finding a shader's root signatures, and the entry points that each is attached to."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from shaderlayout.diagnostics import Diagnostic, Error, Span, codes
from shaderlayout.readers.hlsl.model import Function, Object, Variable
from shaderlayout.readers.hlsl.parser import Parser
from shaderlayout.readers.hlsl.preprocessing import HlslPreprocessor
from shaderlayout.readers.hlsl.root_signature_parser import parse_root_signature
from shaderlayout.shader.entry_point import EntryPoint
from shaderlayout.shader.root_signature import RootSignature
from shaderlayout.shader.stages import RAY_TRACING_STAGES

_HIT_GROUPS = ("TriangleHitGroup", "ProceduralPrimitiveHitGroup")


def read_root_signatures(
    parser: Parser, preprocessor: HlslPreprocessor, entries: Sequence[EntryPoint], macro: str | None
) -> tuple[RootSignature, ...]:
    """Those of attributes and of subobjects. `macro` is the one that replaces the attributes."""
    functions = {each.result.name: each for each in parser.functions}
    tracing = [each.name for each in entries if each.stage in RAY_TRACING_STAGES]
    others = [functions[each.name] for each in entries if each.name not in tracing]
    # A file in which no entry point is evident still shows the signatures of its functions.
    attached = _attached(parser, preprocessor, others if entries else parser.functions, macro)
    subobjects = [
        signature
        for keyword in ("GlobalRootSignature", "LocalRootSignature")
        for signature in _subobjects(parser, keyword, tracing)
    ]
    return (*attached, *subobjects)


def _parsed(parser: Parser, text: str, span: Span, is_local: bool = False) -> list[RootSignature]:
    """The signature, or else nothing and a warning, since no layout depends on it."""
    try:
        return [replace(parse_root_signature(text, is_local), span=span)]
    except Error as error:
        parser.report.diagnostics.add(replace(error.diagnostic, severity="warning", span=span))
        return []


def _attached(
    parser: Parser,
    preprocessor: HlslPreprocessor,
    functions: Sequence[Function],
    macro: str | None,
) -> Iterator[RootSignature]:
    report = parser.report
    if macro and functions and (words := preprocessor.expansion_of(macro)) is not None:
        names = tuple(each.result.name for each in functions)
        text = "".join(word.strip('"') for word in words)
        for signature in _parsed(parser, text, report.span(functions[0].result.at)):
            yield replace(signature, name=macro, entry_points=names)
        return
    users: dict[str, list[Variable]] = {}
    for function in functions:
        if attribute := function.result.attributes.get("rootsignature"):
            try:
                users.setdefault(parser.constants.string(attribute), []).append(function.result)
            except Error:
                message = "this root signature is not a string, so it is not checked"
                hint = "if it is a macro, include the header that defines it, or give it with `-D`"
                span, code = report.span(attribute.at), codes.INVALID_ROOT_SIGNATURE
                report.diagnostics.add(Diagnostic("warning", code, message, span, help=hint))
    for text, results in users.items():
        span = report.span(results[0].attributes["rootsignature"].at)
        for signature in _parsed(parser, text, span):
            yield replace(signature, entry_points=tuple(each.name for each in results))


def _declared(parser: Parser, *keywords: str) -> Iterator[tuple[Variable, list[str]]]:
    """Each subobject of these types, with the strings that it is initialized with."""
    for variable, initializer in parser.initializers.items():
        if isinstance(variable.type, Object) and variable.type.keyword in keywords:
            start, strings = initializer.initializer or 0, [""]
            for text in parser.texts[start : parser.texts.index(";", start)]:
                if text == ",":
                    strings.append("")
                elif text not in ("{", "}"):
                    strings[-1] += text.strip('"')
            yield variable, strings


def _subobjects(parser: Parser, keyword: str, exports: Sequence[str]) -> Iterator[RootSignature]:
    """The subobjects of one type, each attached to the exports that it is associated with.

    An export that no association names gets the default: the one subobject whose association
    lists no exports, or else the one that has no association.
    """
    declared = list(_declared(parser, keyword))
    groups = {variable.name: shaders for variable, shaders in _declared(parser, *_HIT_GROUPS)}
    associated: dict[str, set[str]] = {}
    for _, (name, *lists) in _declared(parser, "SubobjectToExportsAssociation"):
        listed = filter(None, (each.strip() for text in lists for each in text.split(";")))
        shaders = (shader for each in listed for shader in groups.get(each, [each]))
        associated.setdefault(name, set()).update(shaders)
    names = [variable.name for variable, _ in declared]
    defaults = [name for name in names if associated.get(name) == set()]
    defaults = defaults or [name for name in names if name not in associated]
    rest = set(exports).difference(*(associated.get(name, ()) for name in names))
    for variable, strings in declared:
        own = rest if defaults == [variable.name] else associated.get(variable.name, set())
        span, is_local = parser.report.span(variable.at), keyword == "LocalRootSignature"
        for signature in _parsed(parser, strings[0], span, is_local):
            attached = tuple(name for name in exports if name in own)
            yield replace(signature, name=variable.name, entry_points=attached)
