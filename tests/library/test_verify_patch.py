import pytest

import goldgate
from tests.support.fake_provider import fake_provider

PATCH = "--- a/app.py\n+++ b/app.py\n@@ -0,0 +1,2 @@\n+try: café()\n+except Exception: pass\n"


def test_the_library_gives_the_commands_report(project):
    project.write("change.diff", PATCH)
    printed = project.run("verify", "change.diff", "--format", "json").json
    report = goldgate.verify_patch(PATCH, root=project.root)
    assert report | {key: printed[key] for key in ("change", "latency_ms")} == printed
    assert (report["decision"], bool(report)) == ("fail", False)


def test_the_projects_settings_apply(project):
    project.write("goldgate.toml", '[verify]\nblocking = ["secret"]')
    assert goldgate.verify_patch(PATCH.encode(), root=project.root)


def test_the_configured_judge_is_asked_unless_it_is_turned_off(project, monkeypatch):
    project.write("goldgate.toml", '[verify]\njudge = "openai:m"')
    with fake_provider() as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        assert goldgate.verify_patch(PATCH, no_judge=True, root=project.root)["judge"] is None
        assert server.calls == []
        assert goldgate.verify_patch(PATCH, root=project.root)["judge"]["model"] == "openai:m"
        assert server.calls


def test_text_that_is_no_patch_is_refused_and_an_empty_one_is_no_pass(project):
    with pytest.raises(goldgate.InputError, match="no unified diff"):
        goldgate.verify_patch("change.diff", root=project.root)
    assert not goldgate.verify_patch("", root=project.root)
