"""How close two texts are in meaning, by a sentence-embedding model."""

from pathlib import Path
from typing import Any

from goldgate.judge.local_model import LocalModel

# Sentence encoders are trained on short texts and blur longer ones, whatever their window allows.
_PIECE_TOKENS = 256
_SPARE_TOKENS = 16


class EmbeddingModel:
    def __init__(self, name: str, root: Path) -> None:
        self._model = LocalModel(name, root, "AutoModel")

    def similarities(self, text: str, others: list[str]) -> list[float]:
        """The cosine between `text` and each of `others`, from -1 to 1."""
        vector = self._embed(text)
        return [float(vector @ self._embed(other)) for other in others]

    def _embed(self, text: str) -> Any:
        """The mean over every token of the text, however many pieces it takes, at unit length."""
        size = min(_PIECE_TOKENS, self._model.window - _SPARE_TOKENS)
        total: Any = sum(
            self._model.run(piece).last_hidden_state[0].sum(0) for piece in self._model.pieces(text, size)
        )
        return total / total.norm()
