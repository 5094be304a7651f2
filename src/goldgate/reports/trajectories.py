"""Where two runs of one case part: the first tool call or retrieval that one made and the other did not."""

from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from msgspec import Struct

from goldgate.phrasing import counted, one_line, quote, shorten
from goldgate.records.hashes import content_hash
from goldgate.records.results import Errored, Result, transcript_of
from goldgate.records.transcripts import Step
from goldgate.reports.case_view import best_repeat, weakest_repeat

_MOST_STEPS = 30
_STEPS_BEFORE = 3


class AlignedStep(Struct, frozen=True):
    change: str
    """same, removed or added."""
    text: str


class Parting(Struct, frozen=True):
    summary: str
    steps: tuple[AlignedStep, ...]
    """Both trajectories as one list, from shortly before they part."""
    steps_left_out: int = 0


class _Action(NamedTuple):
    step: Step
    key: str
    """Equal for the same request, whatever came back."""
    text: str


def parting(before: Result, after: Result) -> Parting | None:
    """None where both took the same steps. An error cuts a trajectory short, which is no change of course."""
    old, new = _actions(before), _actions(after)
    common = next(
        (n for n, (was, now) in enumerate(zip(old, new, strict=False)) if not _same(was, now)),
        min(len(old), len(new)),
    )
    if any(common == len(own) and isinstance(one, Errored) for one, own in ((before, old), (after, new))):
        return None
    if common == len(old) == len(new) or (not old and _reports_no_steps(before)):
        return None
    if any(reply.trace and reply.trace.gap for one in (before, after) for reply in one.exchange.replies):
        return None  # What is missing from an unfinished trace may still have happened.
    rows = _aligned(old, new, common)
    shown = rows[max(0, common - _STEPS_BEFORE) :][:_MOST_STEPS]
    turn = min(actions[common].step.turn for actions in (old, new) if common < len(actions))
    number = 1 + sum(action.step.turn == turn for action in old[:common])
    place = f"turn {turn + 1}, " * bool(before.turns or after.turns) + f"step {number}"
    is_silent = not new and _reports_no_steps(after)
    change = (
        f"{old[0].text} is no longer reported" if is_silent else _what_changed(old[common:], new[common:])
    )
    return Parting(f"{place}: {change}", tuple(shown), len(rows) - len(shown))


def parting_of_repeats(before: Sequence[Result], after: Sequence[Result]) -> Parting | None:
    """Holds the weakest new repeat against the best old one."""
    return parting(best_repeat(before), weakest_repeat(after)) if before and after else None


def _reports_no_steps(result: Result) -> bool:
    return all(reply.tool_calls is None and reply.passages is None for reply in result.exchange.replies)


def _actions(result: Result) -> list[_Action]:
    actions = []
    for step in transcript_of(result):
        if step.kind == "tool":
            asked = step.arguments or None
            text = f"{one_line(shorten(step.name or 'a tool', 80))}({quote(asked) if asked else ''})"
        elif step.kind == "retrieval":
            asked = step.content
            text = f"the search for {quote(asked)}" if asked else "the retrieval"
        else:
            continue
        actions.append(_Action(step, content_hash([step.turn, step.kind, step.name, asked]), text))
    return actions


def _same(was: _Action, now: _Action) -> bool:
    """A result that one side did not report is unknown, not different."""
    old, new = was.step, now.step
    same_result = old.content is None or new.content is None or old.content == new.content
    return was.key == now.key and same_result and (old.passages, old.error) == (new.passages, new.error)


def _outcome(step: Step) -> str:
    if step.error:
        return f"the error {quote(step.error, 80)}"
    if step.kind == "tool":
        return quote(step.content, 80)
    names = [passage.id or passage.text for passage in step.passages]
    return counted(len(names), "passage") + (f" {quote(names, 80)}" if names else "")


def _what_changed(old: list[_Action], new: list[_Action]) -> str:
    """Both begin at the first step that differs."""
    if old and new and old[0].key == new[0].key:
        now, was = _outcome(new[0].step), _outcome(old[0].step)
        return f"{new[0].text} gave " + ("other text" if now == was else f"{now}, not {was}")
    lost, gained = (
        Counter(a.key for a in one) - Counter(a.key for a in two) for one, two in ((old, new), (new, old))
    )
    is_lost, is_gained = bool(old) and old[0].key in lost, bool(new) and new[0].key in gained
    if is_lost and is_gained:
        return f"{new[0].text} took the place of {old[0].text}"
    if is_lost:
        return f"{old[0].text} is skipped"
    return f"{new[0].text} is new" if is_gained else f"{new[0].text} now comes before {old[0].text}"


def _aligned(old: list[_Action], new: list[_Action], common: int) -> list[AlignedStep]:
    rows = [AlignedStep("same", action.text) for action in old[:common]]
    old, new = old[common:], new[common:]
    matcher = SequenceMatcher(None, [action.key for action in old], [action.key for action in new])
    for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        removed, added = old[old_start:old_end], new[new_start:new_end]
        if tag != "equal":
            rows += [AlignedStep("removed", action.text) for action in removed]
            rows += [AlignedStep("added", action.text) for action in added]
            continue
        for was, now in zip(removed, added, strict=True):
            if _same(was, now):
                rows.append(AlignedStep("same", was.text))
            else:
                rows.append(AlignedStep("removed", f"{was.text} gave {_outcome(was.step)}"))
                rows.append(AlignedStep("added", f"{now.text} gave {_outcome(now.step)}"))
    return rows
