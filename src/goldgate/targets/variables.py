"""What a target's or a judge's table needs from its environment: variables, and a cloud's sign-in."""

from collections.abc import Iterator, Mapping
from typing import Any

from goldgate.targets.providers.presets import PROVIDERS, Provider
from goldgate.targets.providers.vertex import takes_api_key
from goldgate.targets.templates import environment_names

JEV_KEY_VARIABLE = "TYPESAFE_API_KEY"
_AWS_ACCESS_KEY = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN")


def needed_variables(table: Mapping[str, Any]) -> list[str]:
    """The names that a CI job must pass on, whatever is set here. An empty variable counts as unset.

    Google's and Azure's own credentials take a sign-in step: the first are a file, and
    azure-identity fails on a variable that is empty.
    """
    names = sorted(environment_names(dict(table)))
    if table.get("api_key_env"):
        names.append(str(table["api_key_env"]))
    prefix, model = _provider_and_model(table)
    wants_usual_key = not (table.get("api_key_env") or table.get("cloud_auth"))
    if prefix == "jev" and wants_usual_key:
        names.append(JEV_KEY_VARIABLE)
    elif provider := PROVIDERS.get(prefix):
        if wants_usual_key and (provider.name != "vertex" or takes_api_key(model)):
            names.append(provider.key_variables[0])
        names += _address_variables(provider, table)
    if cloud_of(table) == "bedrock":
        names += _AWS_ACCESS_KEY
    return list(dict.fromkeys(names))


def cloud_of(table: Mapping[str, Any]) -> str | None:
    """The cloud to which the table signs in when it has no key, by the name of its extra."""
    if table.get("api_key_env") or table.get("cloud_auth") is False:
        return None
    prefix, _ = _provider_and_model(table)
    if prefix in ("bedrock", "vertex", "azure"):
        return prefix
    # Any other protocol can sign in only to Azure.
    return "azure" if table.get("cloud_auth") else None


def _provider_and_model(table: Mapping[str, Any]) -> tuple[str, str]:
    prefix, _, model = str(table.get("model", "")).partition(":")
    return prefix.strip().lower(), model.strip()


def _address_variables(provider: Provider, table: Mapping[str, Any]) -> Iterator[str]:
    if provider.needs_url and "base_url" not in table:
        yield provider.url_variable
    if "project" not in table:
        yield from provider.project_variables[:1]
    if "region" not in table:
        yield from provider.region_variables[:1]
