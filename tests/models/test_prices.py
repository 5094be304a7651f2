import genai_prices
import pytest

from goldgate.errors import InputError
from tests.support.asking import ask, error_from, target_of
from tests.support.fake_provider import Answer, Raw
from tests.support.provider_replies import PROTOCOLS, reply_body

ONE_A_TOKEN = {"input": 1e6, "output": 1e6}


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_cached_input_has_its_own_rate(serve, protocol):
    serve(Answer("x", input_tokens=1000, cached_tokens=800, output_tokens=0))
    assert ask({"model": f"{protocol}:m"}, prices={"m": ONE_A_TOKEN | {"cache_read": 0.25e6}}).cost_usd == 400


@pytest.mark.parametrize("name", ["gpt-4o", "openai:gpt-4o", "gpt-4o-2024-08-06"])
def test_the_users_price_comes_before_the_public_one(serve, name):
    serve(Answer("x", model="gpt-4o-2024-08-06"))
    assert ask({"model": "openai:gpt-4o"}, prices={name: ONE_A_TOKEN}).cost_usd == 15


@pytest.mark.parametrize("model", ["openai:gpt-4o", "anthropic:claude-haiku-4-5", "gemini:gemini-2.5-flash"])
def test_a_vendors_model_behind_a_gateway_has_the_public_price(serve, model):
    serve(Answer("x", input_tokens=1000, cached_tokens=800, output_tokens=50))
    usage = genai_prices.Usage(input_tokens=1000, cache_read_tokens=800, output_tokens=50)
    listed = genai_prices.calc_price(usage, model.partition(":")[2]).total_price
    assert ask({"model": model}).cost_usd == pytest.approx(float(listed))


@pytest.mark.parametrize(
    "model", ["openai:house-model", "openai:gpt-oss-20b", "gemini:gemma-3", "vllm:gpt-4o"]
)
def test_a_model_that_anyone_could_host_is_unpriced_not_free(serve, model):
    assert ask({"model": model, "base_url": serve().url}).cost_usd is None


def test_a_substitute_is_not_priced_as_the_model_that_was_asked_for(serve):
    serve(Answer("x", model="smollm2"))
    assert error_from({"model": "openai:gpt-4o"}, prices={"gpt-4o": ONE_A_TOKEN}).response.cost_usd is None


@pytest.mark.parametrize(
    "usage", [None, {}, {"prompt_tokens": 0, "completion_tokens": 0}, {"prompt_tokens": -5}]
)
def test_without_usage_the_cost_is_unknown(serve, usage):
    serve(Raw(reply_body("openai", Answer("x"), "m") | {"usage": usage}))
    assert ask({"model": "openai:m"}, prices={"m": ONE_A_TOKEN}).cost_usd is None


def test_openrouter_states_its_own_bill(serve):
    body = reply_body("openai", Answer("x"), "a/b")
    server = serve(Raw(body | {"usage": body["usage"] | {"cost": 0.002}}))
    assert ask({"model": "openrouter:a/b", "base_url": server.url}).cost_usd == 0.002


@pytest.mark.parametrize(
    "price", [{"input": 1}, {"input": -1, "output": 1}, {"input": float("nan"), "output": 1}]
)
def test_a_faulty_price_is_refused_before_any_call(price):
    with pytest.raises(InputError, match=r'\[prices."m"\]'):
        target_of({"model": "vllm:m"}, prices={"m": price})


@pytest.mark.parametrize(
    ("is_byok", "fee", "upstream", "cost"),
    [(True, 0, 10, 10), (True, 0.5, 10, 10.5), (False, 10, 10, 10), (True, 0, None, None), (False, 0, 0, 0)],
)
def test_with_the_users_own_key_openrouters_bill_includes_the_providers(serve, is_byok, fee, upstream, cost):
    body = reply_body("openai", Answer("x"), "a/b")
    body["usage"] |= {"is_byok": is_byok, "cost": fee, "cost_details": {"upstream_inference_cost": upstream}}
    assert ask({"model": "openrouter:a/b", "base_url": serve(Raw(body)).url}).cost_usd == cost
