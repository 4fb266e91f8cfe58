"""`shaderlayout decode`."""

from __future__ import annotations

import argparse
import mmap
import os
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

from shaderlayout.cli.inputs import add_reading_arguments, open_workspace
from shaderlayout.cli.terminal import BAD_INPUT, OK, report
from shaderlayout.diagnostics import Diagnostic, Error, InputError, Span, UsageError, codes, warning
from shaderlayout.diagnostics.wording import counted
from shaderlayout.report.json import diagnostics_json, document
from shaderlayout.shader.block import Block
from shaderlayout.system.text_files import STDIN, read_bytes, unreadable_file
from shaderlayout.types.layouts import runtime_array

if TYPE_CHECKING:
    from shaderlayout.buffers.dump import Dump

EXAMPLES = """\
  shaderlayout decode particles.comp:Particles dump.bin --elements 100:110
  shaderlayout decode lit.frag:Scene frame.bin --offset 0x300 --json
  shaderlayout decode particles.wgsl:particles dump.bin --csv > particles.csv
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "target", metavar="FILE[:BLOCK]", help="a shader, and which block if it has several"
    )
    parser.add_argument("dump", metavar="DUMP", help="the buffer's bytes, or - for stdin")
    forms = parser.add_mutually_exclusive_group()
    forms.add_argument("--json", action="store_true", help="print JSON, diagnostics included")
    forms.add_argument("--csv", action="store_true", help="print a row for each element")
    parser.add_argument(
        "--offset", type=_offset, default=0, metavar="BYTES", help="where the block starts"
    )
    parser.add_argument(
        "--elements",
        type=_elements,
        metavar="A:B",
        help="elements A up to B of the runtime array, or else of the largest; as a Python slice",
    )
    add_reading_arguments(parser)


def _offset(text: str) -> int:
    try:
        if (offset := int(text, 10 if text.isdigit() else 0)) >= 0:
            return offset
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of bytes, such as 256 or 0x100")


def _elements(text: str) -> slice:
    first, colon, end = text.partition(":")
    try:
        if not colon:
            return slice(int(first), int(first) + 1 or None)
        return slice(int(first) if first else None, int(end) if end else None)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not like 7, 10:20, :100 or 50:") from None


def run(arguments: argparse.Namespace) -> int:
    # NumPy's OpenBLAS takes memory for each core, and exits with status 1 if there is too little.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        return _decode(arguments)
    except Error as error:
        if not arguments.json:
            raise
        unknown = dict.fromkeys(("block", "offset", "elements", "values"))
        print(document(diagnostics=diagnostics_json(error.diagnostics), **unknown))
        return BAD_INPUT


def _decode(arguments: argparse.Namespace) -> int:
    from shaderlayout.buffers.dump import Dump
    from shaderlayout.report import dump as decoded

    workspace = open_workspace(arguments)
    path, name = workspace.split_target(arguments.target)
    if path == arguments.dump == STDIN:
        raise UsageError(
            codes.INVALID_ARGUMENT, "the shader and the dump cannot both come from stdin"
        )
    shader = workspace.read(path)
    block = shader.block(name)
    layout, span = block.layout, Span(workspace.files.name(arguments.dump))
    try:
        data = _mapped(arguments.dump)
        _refuse_numpy_header(data, arguments.offset)
        raw, root = block._plan.place(data, arguments.offset, None)
        size = block.size_for(root.count or 0) if runtime_array(layout) else block.size
        dump = Dump(layout, raw[:size], root, arguments.offset, arguments.elements)
    except Error as error:
        raise error.at(span) from None
    warnings = [*shader.diagnostics, *_dump_warnings(block, dump, len(raw) - size, span)]
    if arguments.json:
        sys.stdout.writelines(decoded.json_text(dump, block.name, warnings))
        return OK
    if arguments.csv:
        for line in decoded.csv_text(dump):
            sys.stdout.buffer.write(line.encode())
    else:
        sys.stdout.writelines(decoded.table_text(dump))
    report(warnings)
    return OK


def _mapped(path: str) -> mmap.mmap | bytes:
    """A dump's bytes, mapped into memory so that only the pages in use are read.

    A pipe and an empty file cannot be mapped, and are read whole.
    """
    try:
        if path == STDIN:
            return sys.stdin.buffer.read()
        with open(path, "rb") as file:
            if os.path.isfile(path) and os.path.getsize(path):
                return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except (OSError, ValueError) as error:
        raise unreadable_file(path, error) from None
    return read_bytes(path)


def _refuse_numpy_header(data: mmap.mmap | bytes, offset: int) -> None:
    """Refuse the header that `np.save` writes, which would decode as plausible numbers."""
    if data[:6] == b"\x93NUMPY" and offset < (start := data.find(b"\n", 10) + 1):
        message = "this is a `.npy` file, and it starts with a header"
        raise InputError(codes.INVALID_BUFFER, message, help=f"its data is at `--offset {start}`")


def _dump_warnings(block: Block, dump: Dump, spare: int, span: Span) -> Iterator[Diagnostic]:
    wrong_layout = "whatever wrote this buffer may have used another layout"
    for total, first in dump.nans():
        more = f", and so {'is' if total == 2 else 'are'} {total - 1} more" if total > 1 else ""
        yield warning(codes.NAN_VALUE, f"`{first or block.name}` is NaN{more}", span)
    total, offset = dump.dirty_padding()
    if total:
        path = block.at_byte(offset).path
        message = (
            f"padding is not zero in {counted(total, 'byte')}, first at byte "
            f"{dump.start + offset}, in `{path or block.name}`"
        )
        yield warning(codes.DIRTY_PADDING, message, span, notes=(wrong_layout,))
    if spare and (found := runtime_array(block.layout)):
        message = f"the last {counted(spare, 'byte')} cannot fill an element of {found[1].stride}"
        yield warning(codes.PARTIAL_ELEMENT, message, span, notes=(wrong_layout,))
