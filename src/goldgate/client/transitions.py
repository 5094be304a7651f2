"""Sends a canary's transitions in batches that a hub accepts."""

from collections.abc import Sequence

from goldgate.client.destination import Destination
from goldgate.records.canary import MAX_TRANSITIONS, Transition, TransitionBatch


def send_transitions(destination: Destination, project: str, transitions: Sequence[Transition]) -> int:
    """Returns how many were new to the hub."""
    new = 0
    for start in range(0, len(transitions), MAX_TRANSITIONS):
        batch = TransitionBatch(transitions=tuple(transitions[start : start + MAX_TRANSITIONS]))
        new += destination.add_transitions(project, batch).new
    return new
