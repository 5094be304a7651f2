import os

import schemathesis
from hypothesis import HealthCheck, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from tests.support.hub import hub_server

EXAMPLES = int(os.environ.get("GOLDGATE_FUZZ_EXAMPLES", "4"))


def test_every_operation_is_described(shop):
    document = shop.ok("GET", "/api/v1/openapi.json")
    schemathesis.openapi.from_dict(document).validate()
    operations = [operation for methods in document["paths"].values() for operation in methods.values()]
    assert len({operation["operationId"] for operation in operations}) == len(operations)
    assert all(operation["summary"] for operation in operations)
    assert all(parameter["description"] for operation in operations for parameter in operation["parameters"])
    assert document["components"]["schemas"]["NewRun"]["required"] == ["suite", "case_count"]


def test_schemathesis_finds_no_server_error_and_no_undescribed_answer(new_database):
    with hub_server(new_database()) as hub:
        shop = hub.api("shop", "admin")
        shop.ok("POST", "promotions", {"run_id": shop.record("support", [1, 0])["id"]})
        shop.ok("POST", "runs", {"id": "open", "suite": "support", "case_count": 10_000, "repeats": 100})
        schema = schemathesis.openapi.from_dict(shop.ok("GET", "/api/v1/openapi.json"))
        for operation in schema.get_all_operations():
            fuzz(operation.ok(), hub.url, shop.token)
        assert shop.get("evidence").status_code == 200
        assert "Traceback" not in hub.log.read_text()


def fuzz(operation, url, token):
    # Random names would all be turned away at the door.
    real = {
        name: value
        for name, value in {"project": "shop", "run_id": "open"}.items()
        if f"{{{name}}}" in operation.path
    }
    headers = {"Authorization": f"Bearer {token}"}
    modes = (
        [GenerationMode.POSITIVE, GenerationMode.NEGATIVE] if operation.body else [GenerationMode.POSITIVE]
    )
    for mode in modes:

        @given(operation.as_strategy(generation_mode=mode))
        @settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck))
        def send(case):
            case.path_parameters.update(real)
            if operation.method.lower() == "put" and "run_id" in real and isinstance(case.body, dict):
                case.body |= {"project": "shop", "id": "open", "schema": "goldgate.run/v1"}
            response = case.call(base_url=url, headers=headers)
            case.validate_response(response, checks=[not_a_server_error, response_schema_conformance])

        send()
