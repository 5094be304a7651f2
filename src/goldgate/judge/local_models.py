"""Hugging Face models on this machine's processor. torch and transformers load on first use."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from goldgate.errors import InputError
from goldgate.phrasing import listed, quote, shorten

# transformers loads lazily and swaps global state while it does, so two loads may not overlap.
_LOADING = threading.Lock()
_USUAL_WINDOW = 512
_UNSTATED_WINDOW = 1_000_000

# Sentence encoders are trained on short texts and blur longer ones, whatever their window allows.
_PIECE_TOKENS = 256

_ENTAILMENT_LABELS = frozenset({"entailment", "entailed", "entails", "supports", "supported", "consistent"})
# For the separators, and for words that take more tokens once a piece starts inside them.
_SPARE_TOKENS = 16


class LocalModel:
    """A network and its tokenizer. Loading and running both block, so call them from a thread."""

    def __init__(self, name: str, root: Path, architecture: str) -> None:
        """`name` is a model on the hub or a folder under `root`; `architecture` an Auto class."""
        if missing := [package for package in ("torch", "transformers") if find_spec(package) is None]:
            raise InputError(
                f"The model {quote(name)} needs {' and '.join(missing)}. "
                'In your clone of goldgate, run: pip install ".[nli]"'
            )
        self.name = name
        self.tokenizer, self.network = _load(name, root, architecture)
        self.window = _window(self.tokenizer, self.network.config)
        # A tokenizer may not be shared between threads, and one pass already uses every core.
        self._lock = threading.Lock()

    def token_spans(self, text: str) -> list[tuple[int, int]]:
        with self._lock:
            encoded = self.tokenizer(
                _encodable(text), add_special_tokens=False, return_offsets_mapping=True, verbose=False
            )
        return list(encoded["offset_mapping"])

    def pieces(self, text: str, size: int, overlap: int = 0) -> list[str]:
        """All of `text`, in the fewest even stretches of at most `size` tokens."""
        spans = self.token_spans(text)
        if len(spans) <= size:
            return [text]
        count = -(-(len(spans) - overlap) // (size - overlap))
        step = -(-(len(spans) - overlap) // count)
        stretches = (spans[start : start + step + overlap] for start in range(0, len(spans) - overlap, step))
        return [text[stretch[0][0] : stretch[-1][1]] for stretch in stretches]

    def run(self, *texts: str) -> Any:
        """The network's output for one text or one pair. Input beyond the window is refused, never cut."""
        import torch

        with self._lock, torch.inference_mode():
            inputs = self.tokenizer(*map(_encodable, texts), truncation=False, return_tensors="pt")
            if (length := inputs["input_ids"].shape[1]) > self.window:
                raise ValueError(f"{length} tokens do not fit the window of {self.name} ({self.window})")
            return self.network(**inputs)


def _load(name: str, root: Path, architecture: str) -> tuple[Any, Any]:
    place = str(root / name) if (root / name).is_dir() else name
    with _LOADING, _quietly():
        import transformers

        try:
            tokenizer = transformers.AutoTokenizer.from_pretrained(place, trust_remote_code=False)
            network = getattr(transformers, architecture).from_pretrained(place, trust_remote_code=False)
        except Exception as error:
            cause = shorten(str(error).strip().partition("\n")[0], 300)
            raise InputError(
                f"The model {quote(name)} could not be loaded: {cause} "
                'Set "model" to a Hugging Face model or to a folder that holds one.'
            ) from error
    # Half-precision weights are many times slower on a processor.
    return tokenizer, network.float().eval()


@contextmanager
def _quietly() -> Iterator[None]:
    """Keeps progress bars and load reports from breaking into goldgate's own progress line."""
    from transformers.utils import logging

    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()


def _window(tokenizer: Any, config: Any) -> int:
    stated = (tokenizer.model_max_length, getattr(config, "max_position_embeddings", None))
    return int(min((size for size in stated if size and 0 < size < _UNSTATED_WINDOW), default=_USUAL_WINDOW))


def _encodable(text: str) -> str:
    """Tokenizers reject lone surrogates. Each becomes one "?", so offsets still hold."""
    return text.encode(errors="replace").decode()


class EmbeddingModel:
    """How close two texts are in meaning, by a sentence-embedding model."""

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


class EntailmentModel:
    """How likely it is that a claim follows from a premise, by a natural-language-inference model."""

    def __init__(self, name: str, root: Path) -> None:
        self._model = LocalModel(name, root, "AutoModelForSequenceClassification")
        self._label = entailment_label(name, self._model.network.config.id2label)

    def claim_parts(self, claim: str) -> list[str]:
        """A claim that would leave its premise too little of the window is judged in parts."""
        return self._model.pieces(claim, self._model.window // 3)

    def probability(self, premise: str, claim: str) -> float:
        """A premise beyond the window is read in overlapping pieces, and the best piece counts."""
        size = self._model.window - len(self._model.token_spans(claim)) - _SPARE_TOKENS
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
