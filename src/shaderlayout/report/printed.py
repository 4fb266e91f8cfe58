"""The results of the Python calls, as `print` and a notebook show them."""

from collections.abc import Sequence

from shaderlayout.analysis.check.result import CheckResult
from shaderlayout.analysis.compare.result import Comparison
from shaderlayout.analysis.link.pipeline import Pipeline
from shaderlayout.analysis.lint.result import LintResult
from shaderlayout.report.markup import escaped
from shaderlayout.report.text.link import pipeline_lines
from shaderlayout.report.text.lint import lint_lines
from shaderlayout.report.text.results import check_lines, comparison_lines
from shaderlayout.report.text.styled import Line, Text, diagnostic_lines, plain

# For the words of a `Text.style`. The colours can be read on a light page and on a dark one.
_CSS = {
    "bold": "font-weight:bold",
    "dim": "opacity:.7",
    "red": "color:#e5484d",
    "yellow": "color:#b8860b",
    "green": "color:#2e9e4f",
    "cyan": "color:#1a94ae",
}


def report_text(result: object) -> str:
    return plain(_lines(result)).rstrip("\n")


def report_html(result: object) -> str:
    body = "\n".join("".join(map(_span, line)) for line in _lines(result))
    return f'<pre style="white-space:pre;overflow-x:auto">{body}</pre>'


def _span(part: Text) -> str:
    css = ";".join(_CSS[word] for word in part.style.split() if word in _CSS)
    return f'<span style="{css}">{escaped(part.text)}</span>' if css else escaped(part.text)


def _lines(result: object) -> Sequence[Line]:
    match result:
        case CheckResult():
            return check_lines(result)
        case Comparison():
            return comparison_lines(result)
        case LintResult():
            return lint_lines(result, result.shader_count)
        case Pipeline():
            findings = (line for each in result.diagnostics for line in diagnostic_lines(each))
            return [*pipeline_lines(result), *findings]
    raise TypeError(f"a {type(result).__name__} has no report")
