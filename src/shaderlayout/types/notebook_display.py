"""The hooks by which `print`, IPython and Jupyter show our objects."""

from typing import Any


class NotebookDisplay:
    """A type, a layout, a block or a shader, which Jupyter draws."""

    def _repr_svg_(self) -> str:
        from shaderlayout.report.drawing.svg import picture_of

        return picture_of(self)


class PrintedReport:
    """A result that shows the report of its command, when printed or as the value of a cell."""

    def __init_subclass__(cls) -> None:
        # IPython prefers a class's own `__repr__` to a `_repr_pretty_` that it only inherits.
        cls._repr_pretty_ = cls._repr_pretty_  # type: ignore[method-assign]

    def __str__(self) -> str:
        from shaderlayout.report.printed import report_text

        return report_text(self)

    def _repr_pretty_(self, printer: Any, is_cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str:
        from shaderlayout.report.printed import report_html

        return report_html(self)
