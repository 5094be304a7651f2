"""What a call cost: by the user's own prices, else the provider's bill, else the genai-prices table."""

import asyncio
import math
import re
from importlib import import_module
from typing import Annotated, Any

from msgspec import Meta
from yarl import URL

from goldgate.config import CONFIG_NAME, Config, Settings, read_table
from goldgate.records.responses import Usage
from goldgate.targets.providers.presets import Provider, is_same_model

Rate = Annotated[float, Meta(ge=0, le=1e12)]

# Nobody else can host these models, so a gateway that serves one passes on the vendor's bill.
_CLOSED_MODELS = {
    "openai": re.compile(r"gpt-\d|chatgpt-|o\d(-|$)"),
    "anthropic": re.compile(r"claude-"),
    "google": re.compile(r"gemini-"),
}


class Price(Settings, frozen=True):
    """US dollars for a million tokens. Cached input costs as other input unless it has a rate."""

    input: Rate
    output: Rate
    cache_read: Rate | None = None
    cache_write: Rate | None = None

    def cost_usd(self, usage: Usage) -> float:
        read, written = usage.cache_read_tokens or 0, usage.cache_write_tokens or 0
        millionths = (
            max(0, (usage.input_tokens or 0) - read - written) * self.input
            + read * (self.input if self.cache_read is None else self.cache_read)
            + written * (self.input if self.cache_write is None else self.cache_write)
            + (usage.output_tokens or 0) * self.output
        )
        return round(millionths / 1e6, 12)


class Pricer:
    def __init__(self, provider: Provider, base_url: URL, names: tuple[str, ...], config: Config) -> None:
        """`names` are the requested model and its aliases."""
        self._provider = provider
        self._base_url = base_url
        self._names = names
        self._own_prices = {
            name: read_table(table, Price, f'{CONFIG_NAME} [prices."{name}"]')
            for name, table in config.file.prices.items()
        }

    async def load(self) -> None:
        """The public table is slow to import, so that is done before any call is timed, if at all."""
        if any(self._own_price(name) is None and self._sellers(name) for name in self._names):
            await asyncio.to_thread(import_module, "genai_prices.data")

    def cost_usd(self, usage: Usage | None, served: str | None, reply: dict[str, Any]) -> float | None:
        """None when the price or the usage is unknown. No real call has zero input tokens."""
        if usage is None or not usage.input_tokens or usage.output_tokens is None:
            return None
        model = served or self._names[0]
        if price := self._own_price(model):
            return price.cost_usd(usage)
        is_openrouter = self._provider.name == "openrouter" or self._base_url.host == "openrouter.ai"
        if is_openrouter and (billed := _openrouter_bill(reply["usage"])) is not None:
            return billed
        for seller in self._sellers(model):
            if (cost := _public_cost(usage, model, seller)) is not None:
                return cost
        return None

    def _own_price(self, model: str) -> Price | None:
        if not self._own_prices:
            return None
        was_asked_for = any(is_same_model(name, model) for name in self._names)
        for name in (model, *self._names) if was_asked_for else (model,):
            for key in (f"{self._provider.name}:{name}", name):
                if key in self._own_prices:
                    return self._own_prices[key]
        return None

    def _sellers(self, model: str) -> list[dict[str, str]]:
        """Ways for genai-prices to find whose rate applies: by the address, then by the model's maker."""
        if self._provider.self_hosted:
            return []
        sellers = [{"provider_api_url": str(self._base_url)}] if self._base_url.scheme == "https" else []
        if self._provider.seller:
            sellers = [{"provider_id": self._provider.seller}]
        return sellers + [
            {"provider_id": maker} for maker, names in _CLOSED_MODELS.items() if names.match(model)
        ]


def _openrouter_bill(usage: dict[str, Any]) -> float | None:
    """With the user's own key, `cost` is only OpenRouter's fee, and the provider bills too."""
    amounts = [usage.get("cost")]
    details = usage.get("cost_details")
    upstream = details.get("upstream_inference_cost") if isinstance(details, dict) else None
    if usage.get("is_byok", bool(upstream) and not amounts[0]):
        amounts = [amounts[0] or 0, upstream or None]
    known = [n for n in amounts if isinstance(n, int | float) and math.isfinite(n) and n >= 0]
    return round(math.fsum(known), 12) if known == amounts else None


def _public_cost(usage: Usage, model: str, seller: dict[str, Any]) -> float | None:
    import genai_prices

    counts = genai_prices.Usage(
        input_tokens=usage.input_tokens,
        output_tokens=usage.output_tokens,
        cache_read_tokens=usage.cache_read_tokens or 0,
        cache_write_tokens=usage.cache_write_tokens or 0,
    )
    try:
        return float(genai_prices.calc_price(counts, model, **seller).total_price)
    except (LookupError, ValueError):
        return None
