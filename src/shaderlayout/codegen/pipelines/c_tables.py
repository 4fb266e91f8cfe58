"""Constants and tables in the syntax that C and C++ share, for Vulkan and Direct3D."""

from collections.abc import Iterator, Sequence
from string import ascii_letters, digits

from shaderlayout.codegen.pipelines.records import PipelineCode, StageCode
from shaderlayout.codegen.pipelines.structs import planned, vertex_struct
from shaderlayout.codegen.plan.document import Document
from shaderlayout.codegen.text import WIDTH, commented, indented
from shaderlayout.shader.entry_point import Slot
from shaderlayout.shader.vertex_layout import PlacedInput, VertexLayout

_PLAIN_BYTES = f"{ascii_letters}{digits}_.".encode()


def string_literal(text: str) -> str:
    characters = (
        chr(byte) if byte in _PLAIN_BYTES else f"\\{byte:03o}"
        for byte in text.encode(errors="replace")
    )
    return f'"{"".join(characters)}"'


def braced(*values: object) -> str:
    return f"{{{', '.join(map(str, values))}}}"


class Tables:
    """Collects the declarations of one pipeline, whose name starts each of theirs."""

    def __init__(self, pipeline: PipelineCode, document: Document, target: str) -> None:
        self.pipeline = pipeline
        self.document = document
        self.is_cpp = target == "cpp"
        self.null = "nullptr" if self.is_cpp else "NULL"
        self.sections: list[list[str]] = [[]]
        self._storage = "inline constexpr" if self.is_cpp else "static const"

    def next_section(self) -> None:
        self.sections.append([])

    def add(self, *lines: str) -> None:
        self.sections[-1] += lines

    def number(self, words: str, value: int) -> None:
        name = self.document.claim(self.pipeline.name, words)
        if self.is_cpp:
            self.add(f"inline constexpr std::uint32_t {name} = {value};")
        else:
            self.add(f"#define {name} {value}")

    def entry_points(self) -> None:
        for stage in self.pipeline.stages:
            name = self.document.claim(self.pipeline.name, stage.label, "entry_point")
            self.add(f"{self._storage} char {name}[] = {string_literal(stage.entry_point)};")

    def record(self, type: str, words: str, *values: object) -> str:
        """Declare a struct's value, and return its name."""
        name = self.document.claim(self.pipeline.name, words)
        start = f"{self._storage} {type} {name} = "
        if len(line := f"{start}{braced(*values)};") <= WIDTH:
            self.add(line)
        else:
            self.add(f"{start}{{", *indented([", ".join(map(str, values))]), "};")
        return name

    def array(
        self, type: str, words: str, rows: Sequence[tuple[str, str]], *, is_constant: bool = True
    ) -> tuple[int, str]:
        """Declare an array of values, each with a comment. Returns its length and its address."""
        if not rows:
            return 0, self.null
        name = self.document.claim(self.pipeline.name, words)
        storage = self._storage if is_constant else "inline const"
        lines = (commented(f"{value},", comment) for value, comment in rows)
        self.add(f"{storage} {type} {name}[] = {{", *indented(lines), "};")
        return len(rows), name

    def struct_name(self, stage: StageCode, buffer: VertexLayout) -> str:
        layout = vertex_struct(self.pipeline, stage, buffer)
        return self.document.name(planned(self.document, layout))

    def attributes(self, stage: StageCode) -> Iterator[tuple[int, PlacedInput, Slot, str]]:
        """Each attribute of a vertex stage: its buffer's number, its input, slot and offset."""
        for number, buffer in enumerate(stage.buffers):
            struct = planned(self.document, vertex_struct(self.pipeline, stage, buffer))
            for placed, field in zip(buffer.inputs, struct.fields, strict=True):
                start = f"offsetof({self.document.name(struct)}, {field.name})"
                for at, slot in enumerate(placed.input.slots):
                    offset = f"{start} + {at * placed.format.size}" if at else start
                    yield number, placed, slot, offset
