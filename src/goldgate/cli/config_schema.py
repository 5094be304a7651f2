"""The JSON Schema of goldgate.toml, with the tables that `config` leaves to the features that read them."""

from typing import Any

import msgspec

from goldgate.canary.settings import CanarySettings
from goldgate.config import ConfigFile
from goldgate.leaderboard.settings import BenchmarkSettings
from goldgate.targets.app import AppSettings
from goldgate.targets.model import ModelSettings
from goldgate.targets.providers.prices import Price
from goldgate.targets.traced import TraceSettings
from goldgate.verify.settings import VerifySettings


def config_schema() -> dict[str, Any]:
    shapes = [
        ConfigFile,
        ModelSettings,
        AppSettings,
        Price,
        VerifySettings,
        CanarySettings,
        BenchmarkSettings,
    ]
    schemas, definitions = msgspec.json.schema_components([*shapes, bool | TraceSettings])
    file, model, app, price, verify, canary, benchmark, trace = schemas
    definitions["AppSettings"]["properties"]["trace"] = trace
    tables = definitions["ConfigFile"]["properties"]
    tables["suites"]["items"] = {"anyOf": [{"type": "string"}, tables["suites"]["items"]]}
    # A table with `kind` is a plugin's, whose keys are its own.
    tables["targets"]["additionalProperties"] |= {
        "if": {"not": {"required": ["kind"]}},
        "then": {"dependentSchemas": {"model": model, "url": app}},
    }
    tables["prices"]["additionalProperties"] = price
    tables |= {"verify": verify, "canary": canary, "benchmark": benchmark}
    definitions["CanarySettings"]["required"] = []  # Flags may give the addresses.
    return file | {"$defs": definitions}
