"""Closeness in meaning to a reference answer."""

from functools import partial

from goldgate.checks.base import Check, Context, Finding, Resources
from goldgate.checks.time_limit import on_local_model
from goldgate.judge.local_models import EmbeddingModel
from goldgate.phrasing import counted, quote
from goldgate.records.responses import Response

DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


class Similar(Check, frozen=True, kw_only=True):
    """Passes when the answer's embedding is close enough to that of any one reference."""

    expected: str | tuple[str, ...]
    threshold: float = 0.75
    model: str = DEFAULT_MODEL

    def __post_init__(self) -> None:
        if not self._references() or not all(text.strip() for text in self._references()):
            raise ValueError('"expected" must be a reference answer or a list of them, none empty')
        if not 0 < self.threshold <= 1:
            raise ValueError('"threshold" must be above 0 and at most 1, such as 0.75')
        if not self.model.strip():
            raise ValueError('"model" must name a Hugging Face model or a folder')

    def expectation(self) -> str:
        references = self._references()
        target = (
            quote(references[0]) if len(references) == 1 else f"one of {counted(len(references), 'text')}"
        )
        return f"to have a similarity of {self.threshold:g} or more to {target}"

    def is_slow(self) -> bool:
        return True

    async def prepare(self, resources: Resources) -> None:
        await self._encoder(resources)

    async def evaluate_slowly(self, response: Response, context: Context, resources: Resources) -> Finding:
        if not response.text.strip():
            return Finding(0.0, "the answer has no text", passed=False)
        encoder = await self._encoder(resources)
        references = self._references()
        similarities = await on_local_model(
            partial(encoder.similarities, response.text, references), resources
        )
        # Rounded, so that the figure shown is the one compared and a text is exactly like itself.
        best = round(max(similarities), 4)
        closest = references[similarities.index(max(similarities))]
        observed = f"similarity {best:g}" + (f" to {quote(closest)}" if len(references) > 1 else "")
        passed = best >= self.threshold
        return Finding(float(passed), observed, passed)

    def _references(self) -> list[str]:
        return [self.expected] if isinstance(self.expected, str) else list(self.expected)

    async def _encoder(self, resources: Resources) -> EmbeddingModel:
        import asyncio

        return await resources.shared(
            (EmbeddingModel, self.model),
            lambda: asyncio.to_thread(EmbeddingModel, self.model, resources.config.root),
        )
