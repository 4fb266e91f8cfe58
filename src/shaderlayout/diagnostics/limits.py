"""Limits on input, far above what real projects bring, so that no file can hang the tool."""

from __future__ import annotations

from typing import NamedTuple

from shaderlayout.diagnostics.errors import InputError
from shaderlayout.diagnostics.source import Span


class Limit(NamedTuple):
    code: str
    most: int
    what: str

    def error(self, span: Span | None = None) -> InputError:
        return InputError(self.code, f"over the limit of {self.most:,} {self.what}", span)

    def check(self, amount: int, span: Span | None = None) -> None:
        if amount > self.most:
            raise self.error(span)


FILE_SIZE = Limit("limit-file-size", 64 << 20, "bytes in one file")
TEXT_SIZE = Limit("limit-file-size", 64 << 20, "characters in one shader with its includes")
CONFIGURATION_SIZE = Limit("limit-file-size", 1 << 20, "characters in a configuration file")
COMMENTS = Limit("limit-comments", 1_000_000, "comments and strings in one file")
BACKSLASHES = Limit("limit-comments", 500_000, "backslashes in one file")
TOKENS = Limit("limit-tokens", 3_000_000, "tokens in one shader with its includes")
SAVED_VALUES = Limit("limit-tokens", 6_000_000, "commas and brackets in a saved layout")
DECLARATIONS = Limit("limit-declarations", 120_000, "declarations in one shader")
DIRECTIVES = Limit("limit-directives", 250_000, "directives in one shader with its includes")
INCLUDE_DEPTH = Limit("limit-include-depth", 200, "includes inside one another")
SELF_INCLUSION = Limit("limit-include-depth", 16, "inclusions of a file inside itself")
INCLUDES = Limit("limit-includes", 20_000, "includes in one shader")
MACRO_TOKENS = Limit("limit-macro-expansion", 1_000_000, "tokens made by macros")
ALL_MACRO_TOKENS = Limit("limit-macro-expansion", 3_000_000, "tokens made by all macros")
NESTING = Limit("limit-nesting", 100, "levels of nesting")
BRACKETS = Limit("limit-nesting", 1_000, "brackets inside one another")
TEMPLATE_INSTANCES = Limit("limit-templates", 20_000, "instances of templates in one shader")
RESOURCE_PARTS = Limit("limit-resources", 50_000, "resources made from structs and arrays")
TRANSLATED_TOKENS = Limit("limit-tokens", 1_000_000, "tokens in a shader to translate")
CHAIN = Limit("limit-nesting", 250, "operators, or `else if`s, in one chain to translate")
CONSTANT_SIZE = Limit("limit-constant-size", 1_000_000, "numbers in the constants of one shader")
LAYOUT_SIZE = Limit("limit-layout-size", 1 << 48, "bytes in one layout")
MEMBERS = Limit("limit-members", 250_000, "members in one type, nested ones included")
SHADER_MEMBERS = Limit("limit-members", 250_000, "members in all blocks of one shader")
SPIRV_IDS = Limit("limit-spirv-ids", 1 << 26, "ids in one SPIR-V module")
SPIRV_DECLARATIONS = Limit("limit-declarations", 1_000_000, "instructions before the functions")
SPIRV_LISTS = Limit("limit-declarations", 1_000_000, "words in entry points, modes and groups")
CALL_GRAPH = Limit("limit-call-graph", 1_000_000, "calls and accesses under all entry points")
MODULE_LOCATIONS = Limit("limit-locations", 131_072, "locations in all entry points of a module")
NAME = Limit("limit-name", 2_048, "characters in one name")
LOCATIONS = Limit("limit-locations", 65_536, "locations in one stage's inputs or outputs")
