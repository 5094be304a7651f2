"""Prices an answer whose target named its model and counted its tokens, but gave no cost."""

from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace

from goldgate.config import Config
from goldgate.records.responses import Response, Usage
from goldgate.targets.frameworks.objects import MODEL_CALLS

if TYPE_CHECKING:
    from goldgate.targets.providers.prices import Pricer


class ReportedPrices:
    """By [prices], or else by the public rate of a model that only its maker sells."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._pricers: dict[str, Pricer] = {}

    async def priced(self, response: Response) -> Response:
        """An agent's run is priced call by call, since each may have a model and a rate of its own."""
        extras = dict(response.extras or {})
        calls = extras.pop(MODEL_CALLS, None) or [(response.model, response.usage)]
        if response.cost_usd is not None:
            return response
        total = 0.0
        for model, usage in msgspec.convert(calls, list[tuple[str | None, Usage | None]]):
            if not model or (cost := await self.cost_usd(model, usage)) is None:
                return response
            total += cost
        return replace(response, cost_usd=round(total, 12), extras=extras or None)

    async def cost_usd(self, model: str, usage: Usage | None) -> float | None:
        if model not in self._pricers:
            pricer = self._pricer(model)
            await pricer.load()
            self._pricers[model] = pricer
        return self._pricers[model].cost_usd(usage, _bare(model), {})

    def _pricer(self, model: str) -> "Pricer":
        from yarl import URL

        from goldgate.targets.providers.presets import PROVIDERS, is_same_model
        from goldgate.targets.providers.prices import Pricer

        # Who served it is unknown, so a price counts whichever provider it is listed under.
        listed = [name for name in self._config.file.prices if is_same_model(_bare(name), _bare(model))]
        prices = self._config.file.prices
        own = {_bare(name): prices[name] for name in sorted(listed, key=lambda name: name == model)}
        config = replace(self._config, file=replace(self._config.file, prices=own))
        return Pricer(PROVIDERS["openai"], URL(), (*own, _bare(model)), config)


def _bare(name: str) -> str:
    from goldgate.targets.providers.presets import PROVIDERS

    provider, _, rest = name.partition(":")
    return rest if rest and provider in PROVIDERS else name
