"""Joins what a call's spans say to what its target answered."""

from collections.abc import Sequence

from msgspec.structs import astuple, replace

from goldgate.records.responses import Passage, Response, Step, ToolCall, Trace, Usage, total_of
from goldgate.tracing.spans import parsed
from goldgate.tracing.steps import passages_in


def with_trace(
    response: Response,
    trace: Trace,
    earlier: Sequence[Step] = (),
    has_stubs: bool = False,
    error: str | None = None,
) -> Response:
    """A call counts if either tells of it. `earlier` are the steps of attempts that failed."""
    steps = _with_reported_calls(list(trace.steps), response.tool_calls or (), has_stubs)
    calls = _calls(steps)
    if has_stubs:
        # A call with no result is one that waits for its stub.
        calls = tuple(replace(call, result="") for call in calls)
        calls += tuple(call for call in response.tool_calls or () if call.result is None)
    if response.passages and not any(step.passages for step in steps):
        steps.insert(0, Step("retrieval", passages=response.passages))
    models = [step for step in steps if step.kind == "assistant" and step.error is None]
    response = _with_spending(response, () if trace.partial else steps)
    if not error and steps and _gave(steps[-1], response):
        steps[-1] = replace(steps[-1], content=response.answer)
    else:
        steps.append(Step("assistant", response.answer, reasoning=response.reasoning, error=error))
    hidden = {step.name or "" for step in (*earlier, *steps) if step.kind == "tool" and step.hidden}
    return replace(
        response,
        tool_calls=None if trace.gap and response.tool_calls is None else calls,
        passages=_passages(steps) if response.passages is None and not trace.partial else response.passages,
        steps=response.steps if trace.partial else max(response.steps, len(models)),
        trace=replace(
            trace,
            steps=(*earlier, *_later_than(earlier, steps)),
            hidden_arguments=tuple(sorted(hidden)),
            earlier_calls=_calls(earlier),
        ),
    )


def _gave(step: Step, response: Response) -> bool:
    """Whether the answer is this model call's reply, or the JSON in it."""
    if step.kind != "assistant" or step.content is None:
        return False
    return step.content.strip() == response.text.strip() or bool(parsed(step.content) == response.answer)


def _with_reported_calls(steps: list[Step], reported: Sequence[ToolCall], has_stubs: bool) -> list[Step]:
    unmatched = [place for place, step in enumerate(steps) if step.kind == "tool"]
    stubbed, extra = set(), []
    for call in reported:
        named = [place for place in unmatched if steps[place].name == call.name]
        place = next(
            (one for one in named if steps[one].arguments == call.arguments), next(iter(named), None)
        )
        waits = has_stubs and call.result is None
        if place is None:
            extra += [] if waits else [Step("tool", call.result, 0, call.name, call.arguments)]
            continue
        unmatched.remove(place)
        step = steps[place]
        if waits:
            stubbed.add(place)
        elif call.arguments is not None and not isinstance(step.arguments, dict):
            step = replace(step, arguments=call.arguments, hidden=False)
        steps[place] = replace(step, content=call.result) if step.content is None else step
    kept = [step for place, step in enumerate(steps) if place not in stubbed]
    end = len(kept) - 1 if kept and kept[-1].kind == "assistant" else len(kept)
    return [*kept[:end], *extra, *kept[end:]]


def _calls(steps: Sequence[Step]) -> tuple[ToolCall, ...]:
    """Their results stay in the transcript, which is stored beside them."""
    return tuple(ToolCall(step.name or "", step.arguments) for step in steps if step.kind == "tool")


def _passages(steps: Sequence[Step]) -> tuple[Passage, ...] | None:
    """None where the spans show no search: it may have been made by code that has no span."""
    searches = [step for step in steps if step.kind == "retrieval" and step.usage is None]
    if searches and not any(step.hidden for step in searches):
        found = [step.passages for step in searches]
    else:
        found = [
            passages for step in steps if step.kind == "tool" and (passages := passages_in(step.content))
        ]
    return tuple(dict.fromkeys(passage for passages in found for passage in passages)) if found else None


def _with_spending(response: Response, steps: Sequence[Step]) -> Response:
    """One model call without a count or a price makes the total unknown. One that failed cost nothing."""
    billed = [step for step in steps if step.usage or (step.kind == "assistant" and step.error is None)]
    if not billed or any(step.usage is None for step in billed):
        return response
    inputs, outputs, *parts = zip(*(astuple(step.usage) for step in billed if step.usage), strict=True)
    usage = Usage(total_of(inputs), total_of(outputs), *(sum(filter(None, part)) or None for part in parts))
    cost_usd, names = total_of([step.cost_usd for step in billed]), {step.name for step in billed}
    if response.cost_usd is not None:
        cost_usd = response.cost_usd
    # With one model's name, all the tokens would be priced at its rate.
    model = response.model if len(names) == 1 or cost_usd is not None else None
    model = model or (names.pop() if len(names) == 1 else None)
    return replace(response, usage=usage, cost_usd=cost_usd and round(cost_usd, 12), model=model)


def _later_than(earlier: Sequence[Step], steps: Sequence[Step]) -> Sequence[Step]:
    offset_ms = max(((step.start_ms or 0) + (step.latency_ms or 0) for step in earlier), default=0)
    return [step.later_by(offset_ms) for step in steps] if offset_ms else steps
