"""Local transitions reach a hub."""

from datetime import UTC, datetime

from goldgate.config import Config
from goldgate.hub.local import local_evidence
from goldgate.records.canary import Transition
from goldgate.store.transitions import append_transition
from tests.support.canary import free_port, outcome, until
from tests.support.hub import hub_in_process, hub_server

PATH = "canary/transitions"


def test_a_folder_s_evidence_includes_its_transitions_under_their_project(tmp_path):
    config = Config(tmp_path)
    config.make_state_dir("canary")
    made = Transition(id="t", rollout="r", kind="rolled_back", at=datetime.now(UTC), share=0, cause="Slow.")
    append_transition(config, "shop", made)
    assert [(each.name, each.canary.transitions) for each in local_evidence(config).projects] == [
        ("shop", (made,))
    ]


def test_a_hub_that_was_away_gets_every_transition(site, project, tmp_path, monkeypatch):
    database, port = tmp_path / "hub.db", free_port()
    with hub_in_process(database) as hub:
        monkeypatch.setenv("GOLDGATE_TOKEN", hub.token("shop"))
    watcher = site.start(hub=f"http://127.0.0.1:{port}")
    with hub_server(database, port=port) as hub:
        shop = hub.api("shop")
        until(lambda: shop.ok("GET", PATH))
        site.green.close()
        assert outcome(watcher)[0] == 1
        assert [each["kind"] for each in shop.ok("GET", PATH)] == ["rolled_back", "started"]
