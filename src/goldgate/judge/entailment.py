"""How likely it is that a claim follows from a premise, by a natural-language-inference model."""

from collections.abc import Mapping
from pathlib import Path

from goldgate.errors import InputError
from goldgate.judge.local_model import LocalModel
from goldgate.phrasing import listed, quote

_ENTAILMENT_LABELS = frozenset({"entailment", "entailed", "entails", "supports", "supported", "consistent"})
# For the separators, and for words that take more tokens once a piece starts inside them.
_SPARE_TOKENS = 16
# These models learn from short premises and overlook a sentence in a long one, whatever their window.
_PREMISE_TOKENS = 256


class EntailmentModel:
    def __init__(self, name: str, root: Path) -> None:
        self._model = LocalModel(name, root, "AutoModelForSequenceClassification")
        self._label = entailment_label(name, self._model.network.config.id2label)

    def claim_parts(self, claim: str) -> list[str]:
        """A claim that would leave its premise too little of the window is judged in parts."""
        return self._model.pieces(claim, self._model.window // 3)

    def probability(self, premise: str, claim: str) -> float:
        """A long premise is read in overlapping pieces, and the best piece counts."""
        room = self._model.window - len(self._model.token_spans(claim)) - _SPARE_TOKENS
        size = min(room, _PREMISE_TOKENS)
        pieces = self._model.pieces(premise, size, overlap=size // 3)
        return max(float(self._model.run(piece, claim).logits[0].softmax(0)[self._label]) for piece in pieces)


def entailment_label(name: str, labels: Mapping[int, str]) -> int:
    """Models differ in the order of their labels, and a guess could turn contradiction into support."""
    found = [index for index, label in labels.items() if label.lower() in _ENTAILMENT_LABELS]
    if len(found) != 1 or len(labels) < 2:
        raise InputError(
            f"The model {quote(name)} is not an entailment model: its labels are {listed(labels.values())}. "
            'Choose one whose config.json names an "entailment" label under id2label.'
        )
    return int(found[0])
