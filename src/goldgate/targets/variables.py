"""Which environment variables a target's or a judge's table needs."""

from collections.abc import Iterator, Mapping
from typing import Any

from goldgate.targets.providers.presets import PROVIDERS, Provider
from goldgate.targets.providers.vertex import takes_api_key
from goldgate.targets.templates import environment_names

JEV_KEY_VARIABLE = "TYPESAFE_API_KEY"


def needed_variables(table: Mapping[str, Any]) -> list[str]:
    """The names that a CI job must pass on, whatever is set here. An empty variable counts as unset.

    A cloud's own credentials are not among them: its sign-in step provides those.
    """
    names = sorted(environment_names(dict(table)))
    if table.get("api_key_env"):
        names.append(str(table["api_key_env"]))
    prefix, _, model = (part.strip() for part in str(table.get("model", "")).partition(":"))
    wants_usual_key = not (table.get("api_key_env") or table.get("cloud_auth"))
    if prefix == "jev" and wants_usual_key:
        names.append(JEV_KEY_VARIABLE)
    elif provider := PROVIDERS.get(prefix.lower()):
        if wants_usual_key and (provider.name != "vertex" or takes_api_key(model)):
            names.append(provider.key_variables[0])
        names += _address_variables(provider, table)
    return list(dict.fromkeys(names))


def _address_variables(provider: Provider, table: Mapping[str, Any]) -> Iterator[str]:
    if provider.needs_url and "base_url" not in table:
        yield provider.url_variable
    if "project" not in table:
        yield from provider.project_variables[:1]
    if "region" not in table:
        yield from provider.region_variables[:1]
