"""What a report says, whatever its format. Builders decide and word everything; renderers only lay it out."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib import import_module
from typing import Literal, NamedTuple

from msgspec import Struct

from goldgate.analysis.verdict import Caveat, Decision
from goldgate.errors import ExitCode, InputError
from goldgate.records.results import CheckOutcome, Result
from goldgate.records.transcripts import Step
from goldgate.reports.case_view import CaseView
from goldgate.reports.trajectories import Parting

Fact = tuple[str, str]


class Paragraph(Struct, frozen=True):
    text: str
    aside: bool = False


class Facts(Struct, frozen=True):
    rows: Sequence[Fact]


class Table(Struct, frozen=True):
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


class Rerun(Struct, frozen=True):
    command: str


class CaseList(Struct, frozen=True):
    """Cases of one run. `more` says where to find those of the `total` that are left out."""

    title: str
    total: int
    cases: Sequence[tuple[CaseView, Sequence[Result]]]
    more: str


class CauseRow(NamedTuple):
    label: str
    cases: int
    example: str
    reason: str


class Causes(Struct, frozen=True):
    """Failures by cause. `command` lists the cases of the first row."""

    rows: Sequence[CauseRow]
    left_out: int
    command: str
    rows_by_case: Mapping[str, Sequence[int]]
    """For a format that can filter: the rows to which each listed case belongs."""


class Piece(Struct, frozen=True, gc=False):
    kind: Literal["same", "removed", "added", "skipped"]
    text: str
    """For "skipped", a description of what is left out."""


class FieldEdit(Struct, frozen=True, omit_defaults=True):
    """One field of a JSON answer, of a tool call, or of the reply to an earlier turn."""

    path: str
    change: Literal["added", "removed", "changed"]
    pieces: tuple[Piece, ...]
    turn: int | None = None


class AnswerCell(Struct, frozen=True, kw_only=True):
    """One run's answer to a case. With repeats, the weakest one, unless that would hide a difference."""

    label: str
    status: Literal["passed", "failed", "error", "missing"]
    reason: str
    score: float | None = None
    answer: str | None = None
    tool_calls: str | None = None
    latency_ms: float | None = None
    cost_usd: float | None = None
    text_diff: tuple[Piece, ...] = ()
    """Against the first cell, where both answers are text and differ."""
    edits: tuple[FieldEdit, ...] = ()
    edits_left_out: int = 0
    parting: Parting | None = None
    """From the first cell's tool calls and retrievals."""
    transcript: tuple[Step, ...] = ()
    checks: tuple[CheckOutcome, ...] = ()
    """Both are given for a case with turns, tools or a trace."""

    @property
    def shown_edits(self) -> list[FieldEdit]:
        """Once a call is skipped or added, every later one reads as edited. `parting` tells it better."""
        changes = [step.change for step in self.parting.steps] if self.parting else []
        shifted = changes.count("added") != changes.count("removed")
        return [edit for edit in self.edits if not (shifted and edit.path.startswith("tool_calls["))]


class CaseSides(Struct, frozen=True, omit_defaults=True):
    id: str
    input: str
    cells: tuple[AnswerCell, ...]
    description: str | None = None


class CaseGroup(Struct, frozen=True):
    """Cases as several runs answered them."""

    kind: str
    title: str
    total: int
    cases: tuple[CaseSides, ...]
    """The ones that were asked for, which may be fewer than `total`."""


class PlotPoint(NamedTuple):
    x: float
    y: float
    label: str
    at_least: bool
    """The true cost may lie further right."""
    title: str


class CostPlot(Struct, frozen=True):
    """Score against cost. Places are percentages, from the left and from the top."""

    dots: list[PlotPoint]
    frontier: list[PlotPoint]
    """Those that no run beats on both cost and score, cheapest first."""
    cost_ticks: list[tuple[float, str]]
    score_ticks: list[tuple[float, str]]
    cost_title: str
    unplotted: list[str]
    """The labels of runs whose cost is unknown."""


class TimePlot(Struct, frozen=True):
    """Running counts, each as shares of `seconds` and of `top`. Only HTML draws it."""

    series: dict[str, list[tuple[float, float]]]
    totals: dict[str, int]
    top: int
    seconds: float


Block = Paragraph | Facts | Table | Rerun | Causes | CaseList | CaseGroup | CostPlot | TimePlot


class CaseVerdict(NamedTuple):
    """A case as a CI server should count it."""

    name: str
    outcome: Literal["passed", "failure", "error", "skipped"]
    message: str
    answer: str = ""
    seconds: float = 0
    note: str = ""
    """On a case that passed."""


class Section(Struct, frozen=True):
    title: str
    blocks: Sequence[Block]
    state: str = ""
    decision: Decision | None = None
    tests: Callable[[], Iterator[CaseVerdict]] | None = None
    """Every case, read only when asked for, so that a large run streams."""


class Document(Struct, frozen=True):
    heading: str
    decision: Decision | None
    """None for a ranking, which is neither good news nor bad."""
    cause: str
    sections: Sequence[Section]
    caveats: Sequence[Caveat]


class Detail(NamedTuple):
    """How much a document holds."""

    cases: int
    """Under each heading."""
    everything: bool = False
    """Also the cases that need no attention."""
    brief: bool = False
    """A pass in a few lines."""


_RENDERERS = {
    "text": ("terminal", Detail(10)),
    "junit": ("junit", Detail(0)),
    "markdown": ("markdown", Detail(15)),
    "html": ("html", Detail(2000, everything=True)),
}


class Renderable(Struct, frozen=True):
    """An outcome that can be reported: as JSON for programs, and as a document for the other formats."""

    def document(self, detail: Detail) -> Document:
        raise NotImplementedError

    def json(self) -> Iterator[str]:
        raise NotImplementedError

    @property
    def exit_code(self) -> ExitCode:
        raise NotImplementedError

    def render(self, output_format: str, colour: bool = False, brief: bool = False) -> Iterator[str]:
        if output_format == "json":
            return self.json()
        if output_format not in _RENDERERS:
            raise InputError(
                f'No report format is named "{output_format}". Use one of: json, {", ".join(_RENDERERS)}.'
            )
        module, detail = _RENDERERS[output_format]
        render: Callable[..., Iterator[str]] = import_module(f"goldgate.reports.{module}").render
        document = self.document(detail._replace(brief=brief and output_format == "text"))
        return render(document, colour) if output_format == "text" else render(document)
