"""A rubric, and the question that asks a judge whether an answer meets it."""

from typing import Any, Self

from msgspec import Struct

from goldgate.analysis.labelling import shown_answer, shown_passages
from goldgate.judge.prompting import fill, tagged_sections
from goldgate.judge.questions import YesNo
from goldgate.records.hashes import content_hash
from goldgate.records.responses import Response, as_text


class Rubric(Struct, frozen=True):
    text: str
    hash: str
    """The rubric's version. Labels and calibrations belong to it."""

    @classmethod
    def of(cls, text: str) -> Self:
        # An editor's or git's line endings must not make a calibration lapse.
        text = "\n".join(line.rstrip() for line in text.strip().splitlines())
        return cls(text, content_hash(text))

    def question(self, negated: bool = False) -> YesNo:
        return YesNo("meets_rubric", fill("rubric", rubric=self.text), yes_fails=negated)


def subject_of(case_input: Any, response: Response) -> str:
    """What the judge reads: the same as a labeller is shown."""
    sections = {"input": as_text(case_input)}
    if passages := shown_passages(response):
        sections["passages"] = passages
    return tagged_sections(sections | {"answer": shown_answer(response)})
