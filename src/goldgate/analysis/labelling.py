"""Which answers there are to label, in what order, and what people have said of them."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from goldgate.records.calibration import JudgeInUse
from goldgate.records.hashes import content_hash
from goldgate.records.labels import AnswerKey, Label, labeller_id
from goldgate.records.responses import Response, as_text
from goldgate.records.results import Result, answer_hash
from goldgate.records.transcripts import Step

_BLOCK = 10
"""Each stretch of the queue holds this many of each verdict, shuffled, so that its order gives none away."""


class BlindAnswer(Struct, frozen=True):
    """All that a labeller may see: nothing here tells what a judge made of it."""

    key: AnswerKey
    case_id: str
    rubric: str
    input: str
    passages: str
    answer: str
    conversation: str = ""


class JudgedAnswer(Struct, frozen=True):
    blind: BlindAnswer
    model: str
    passed: bool | None
    """The judge's own verdict, before any negation. None when it gave no readable one."""
    reason: str
    family: str | None = None

    @property
    def judged_by(self) -> tuple[str, str]:
        """The model and the rubric's hash."""
        return self.model, self.blind.key.rubric_hash

    @property
    def judge(self) -> JudgeInUse:
        return JudgeInUse(*self.judged_by, self.blind.rubric, self.family)


def shown_answer(response: Response) -> str:
    """The answer as judges and labellers read it: its text, then its tool calls."""
    calls = [_shown_call(call.name, call.arguments) for call in response.tool_calls or ()]
    return "\n".join(filter(None, [response.text, *calls]))


def shown_passages(response: Response) -> str:
    return "\n\n".join(passage.text for passage in response.passages or () if passage.text)


def shown_conversation(system: str | None, steps: Sequence[Step]) -> str:
    """All that led to the answer, apart from reasoning. Empty where that is only the input."""
    return "\n\n".join([*([f"System: {system}"] if system else []), *_history(steps)])


def _history(steps: Sequence[Step]) -> list[str]:
    if steps and steps[-1].kind == "assistant":
        steps = steps[:-1]
    shown = [(step.kind, text) for step in steps if (text := _shown_step(step))]
    if shown and shown[-1][0] == "user":
        shown.pop()
    return [text for _, text in shown]


def _shown_step(step: Step) -> str:
    content = as_text(step.content)
    if step.kind == "tool":
        outcome = f"fails: {step.error}" if step.error else content and f"returns: {content}"
        return "\n".join(filter(None, [_shown_call(step.name, step.arguments), outcome]))
    if step.kind == "retrieval":
        found = (passage.text for passage in step.passages)
        return "\n".join([f"[searches for {content}]" if content else "[retrieves]", *found])
    return content and f"{step.kind.capitalize()}: {content}"


def _shown_call(name: str | None, arguments: object) -> str:
    return f"[calls {name} with {as_text(arguments) or '{}'}]"


def judged_answers(results: Iterable[Result]) -> list[JudgedAnswer]:
    """Give the newest results first."""
    return distinct_answers(answer for result in results for answer in _judged_in(result))


def distinct_answers(answers: Iterable[JudgedAnswer]) -> list[JudgedAnswer]:
    """Each answer once for each judge, with its first readable verdict: repeats are not more evidence."""
    found: dict[tuple[str, AnswerKey], JudgedAnswer] = {}
    for answer in answers:
        earlier = found.get((answer.model, answer.blind.key))
        if earlier is None or (earlier.passed is None and answer.passed is not None):
            found[answer.model, answer.blind.key] = answer
    return list(found.values())


def in_families(
    answers: Iterable[JudgedAnswer], families: Mapping[tuple[str, str], str | None]
) -> list[JudgedAnswer]:
    """Puts each answer in the family that its rubric has today, so earlier labels count for it."""
    return [replace(answer, family=families.get(answer.judged_by)) for answer in answers]


def _judged_in(result: Result) -> Iterator[JudgedAnswer]:
    for outcome in result.checks:
        record, turn = outcome.judge, outcome.turn
        if record is None or result.response is None:
            continue
        response, given, steps = result.response, result.input, result.transcript
        if turn is not None and turn < len(result.turns):
            steps = tuple(step for step in steps if step.turn <= turn)
            asked = [step.content for step in steps if step.kind == "user" and step.turn == turn]
            # A run of version 1 holds the input of its last turn only.
            if not asked:
                continue
            response, given = result.turns[turn], asked[0]
        shown_input, passages = as_text(given), shown_passages(response)
        # The same words may be right beside one source, or after one tool's result, and wrong beside another.
        prompt = [result.prompt_hash, shown_input, passages, record.rubric, *_history(steps)]
        key = AnswerKey(content_hash(prompt), answer_hash(response), record.rubric_hash)
        texts = shown_input, passages, shown_answer(response), shown_conversation(result.system, steps)
        passed = None if record.no_verdict else outcome.passed != record.negated
        blind = BlindAnswer(key, result.id, record.rubric, *texts)
        yield JudgedAnswer(blind, record.model, passed, outcome.reason, record.family)


def people_by_answer(labels: Iterable[Label]) -> dict[AnswerKey, dict[str, bool]]:
    """Each person's latest label of each answer. Labels given by models are left out."""
    verdicts: defaultdict[AnswerKey, dict[str, bool]] = defaultdict(dict)
    spellings: dict[str, str] = {}
    for label in sorted(labels, key=lambda label: label.labelled_at):
        if label.source == "person":
            verdicts[label.key][spellings.setdefault(labeller_id(label.by), label.by)] = label.passed
    return dict(verdicts)


def own_labels(labels: Iterable[Label], by: str, source: str = "person") -> dict[AnswerKey, Label]:
    """What one labeller last said of each answer."""
    giver = labeller_id(by), source
    ordered = sorted(labels, key=lambda label: label.labelled_at)
    return {label.key: label for label in ordered if (labeller_id(label.by), label.source) == giver}


def majority(verdicts: Iterable[bool]) -> bool | None:
    """None for a tie."""
    lead = sum(1 if passed else -1 for passed in verdicts)
    return lead > 0 if lead else None


def labelling_queue(
    answers: Iterable[JudgedAnswer], labels: Iterable[Label], by: str | None = None, source: str = "person"
) -> list[BlindAnswer]:
    """The answers that `by` has not labelled, or without `by` that nobody has.

    Within each rubric or family the judge's passes and failures come equally often while both last,
    counting those already labelled. Kappa needs both, and failures are usually rare. A family's rubrics
    take turns.
    """
    done = set(people_by_answer(labels) if by is None else own_labels(labels, by, source))
    distinct: dict[AnswerKey, JudgedAnswer] = {}
    for answer in answers:
        if answer.passed is not None:
            distinct.setdefault(answer.blind.key, answer)
    drawn = sorted(distinct, key=lambda key: (key not in done, content_hash(key)))
    turns = _places(drawn, lambda key: (key.rubric_hash, distinct[key].passed))
    drawn.sort(key=lambda key: (key not in done, turns[key]))
    unit = {key: answer.judge.calibrated_as[1] for key, answer in distinct.items()}
    places = _places(drawn, lambda key: (unit[key], distinct[key].passed))
    # A second hash: the first would put the rarer verdict at the end of each block.
    waiting = sorted(
        distinct.keys() - done, key=lambda key: (places[key] // _BLOCK, unit[key], content_hash(str(key)))
    )
    return [distinct[key].blind for key in waiting]


def _places(keys: Iterable[AnswerKey], group_of: Callable[[AnswerKey], Hashable]) -> dict[AnswerKey, int]:
    """How many of its group come before each key."""
    counters: defaultdict[Hashable, Iterator[int]] = defaultdict(count)
    return {key: next(counters[group_of(key)]) for key in keys}
