"""Making the project's files see the compiler that builds them, though clang reads them.

`__clang__` cannot simply be undefined, because the C and C++ libraries need it. So in the text of
the project's files, each macro that names the compiler gets another name of the same length.
"""

import re

from shaderlayout.hosts.cpp.abi import is_microsoft
from shaderlayout.hosts.cpp.flags import Flags, program_name

COMPILER_MACRO = re.compile(r"__(?:clang_\w*_|llvm__|GNUC__)")
_CURRENT_GCC = 14  # Clang claims to be gcc 4.
_ONLY_CLANG = re.compile("apple|wasm|android")


def is_clang(flags: Flags, target: str) -> bool | None:
    """Whether the project's compiler is clang, or `None` if nothing tells."""
    name = program_name(flags.compiler)
    if _ONLY_CLANG.search(target) or re.search("clang|icp?x", name):
        return True
    return False if re.search(r"^cl$|gcc|g\+\+", name) else None


def rival_of_clang(target: str) -> str:
    """The other compiler that usually builds for a target."""
    return "cl" if is_microsoft(target) else "g++"


def renamed_macro_arguments(target: str) -> list[str]:
    """The definitions that text from `without_clang` needs."""
    return [] if is_microsoft(target) else [f"-D__gnuc__={_CURRENT_GCC}"]


def without_clang(text: bytes) -> bytes:
    """A file's text in which `__clang__` is `__CLANG__`, and so is not defined."""
    return re.sub(COMPILER_MACRO.pattern.encode(), lambda found: found[0].swapcase(), text)
