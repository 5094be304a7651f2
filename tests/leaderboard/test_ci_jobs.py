"""The jobs that `init --ci` writes: linted, and their shell steps run in a scratch repository.

Steps that use an action are not run. An artifact is handed on by sharing one folder between the jobs.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
import yaml

from goldgate.errors import InputError
from goldgate.scaffold import ci
from tests.support.fake_provider import Raw, fake_provider
from tests.support.needs import program

BOT = {"login": "github-actions[bot]"}


@pytest.fixture
def repository(project):
    project.git("init", "--initial-branch", "main")
    return project


def commit(project):
    project.git("add", "--all")
    project.git("commit", "--message", "Change")


def workflow(project, name):
    return yaml.safe_load((project.root / f".github/workflows/goldgate-{name}.yml").read_text())


def shell(script, folder, **env):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("GITHUB_", "GOLDGATE_"))}
    path = os.pathsep.join(
        [str(Path(sys.executable).parent), str(Path(program("jq")).parent), inherited["PATH"]]
    )
    env = inherited | {"PATH": path, "no_proxy": "127.0.0.1"} | {k: str(v) for k, v in env.items()}
    return subprocess.run(["bash", "-e", "-c", script], cwd=folder, env=env, capture_output=True, text=True)


def run_job(flow, name, workspace, temporary, **env):
    """The exit code of the first step that fails, and the steps' outputs. Nothing is installed."""
    job, outputs = flow["jobs"][name], temporary / "outputs"
    outputs.write_text("")
    folder = workspace / job.get("defaults", {}).get("run", {}).get("working-directory", ".")
    runner = {"RUNNER_TEMP": temporary, "GITHUB_OUTPUT": outputs, "GITHUB_WORKSPACE": workspace}
    for step in job["steps"]:
        if "run" in step and step["name"] != "Install":
            literal = {k: v for k, v in step.get("env", {}).items() if "${{" not in v}
            status = {k.upper(): v for k, v in re.findall("(status)=(.*)", outputs.read_text())}
            done = shell(step["run"], folder, **flow.get("env", {}) | literal | runner | status | env)
            print(done.stdout, done.stderr)
            if done.returncode:
                break
    return done.returncode, outputs.read_text()


def actionlint(folder):
    command = [program("actionlint"), "-shellcheck", program("shellcheck")]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize(
    "flags", [(), ("--model", "openai:m", "--source", "git+https://example.com/g.git@1a")]
)
def test_actionlint_accepts_the_workflows_and_would_notice_a_fault(repository, flags):
    assert repository.run("init", "--ci", "github", *flags).code == 0
    linted = actionlint(repository.root)
    assert linted.returncode == 0, linted.stdout
    path = repository.root / ".github/workflows/goldgate-pull-request.yml"
    assert ("secrets.OPENAI_API_KEY" in path.read_text()) == bool(flags)
    path.write_text(path.read_text().replace("goldgate gate", "echo ${{ github.event.pull_request.title }}"))
    assert "potentially untrusted" in actionlint(repository.root).stdout


def test_no_job_that_may_write_sees_a_secret_and_no_script_holds_an_expression(repository):
    repository.run("init", "--ci", "github", "--model", "openai:m")
    for flow in (workflow(repository, name) for name in ("pull-request", "deploy", "nightly")):
        assert flow["permissions"] == {}
        for job in flow["jobs"].values():
            assert ("write" in job["permissions"].values()) != ("secrets." in json.dumps(job))
            assert not any("${{" in step.get("run", "") for step in job["steps"])


@pytest.mark.parametrize(
    ("model", "cloud", "action", "variable"),
    [
        ("bedrock:m", "AWS", "aws-actions/configure-aws-credentials", "AWS_SECRET_ACCESS_KEY"),
        ("vertex:claude-x", "Google Cloud", "google-github-actions/auth", "GOOGLE_CLOUD_PROJECT"),
        ("azure:d", "Azure", "azure/login", "AZURE_OPENAI_API_KEY"),
    ],
)
def test_a_cloud_is_entered_by_secrets_or_by_the_sign_in_step_in_the_comments(
    repository, model, cloud, action, variable
):
    assert f"let the jobs into {cloud}:" in repository.run("init", "--ci", "github", "--model", model).out
    assert actionlint(repository.root).returncode == 0
    assert "id-token" not in json.dumps(workflow(repository, "deploy"))
    for path in repository.root.glob(".github/workflows/*.yml"):
        path.write_text(re.sub(r"(?m)^( {6})# (?=id-token|- |  )", r"\1", path.read_text()))
    linted = actionlint(repository.root)
    assert linted.returncode == 0, linted.stdout
    for name, job_name in [("pull-request", "gate"), ("deploy", "gate"), ("nightly", "benchmark")]:
        job = workflow(repository, name)["jobs"][job_name]
        sign_in, run = job["steps"][3:5]
        assert job["permissions"]["id-token"] == "write"
        assert sign_in["uses"].startswith(action)
        assert run["env"][variable] == f"${{{{ env.{variable} || secrets.{variable} }}}}"
    assert f"let the job into {cloud}:" in repository.run("init", "--ci", "gitlab").out


def test_init_asks_for_a_baseline_only_while_there_is_none(repository):
    assert "`goldgate promote`" in repository.run("init", "--ci", "github").out
    assert (repository.run("run").code, repository.run("promote").code) == (0, 0)
    assert "`goldgate promote`" not in repository.run("init", "--ci", "gitlab").out


def test_the_gates_pass_and_fail_with_the_product(repository, tmp_path):
    repository.run("init", "--ci", "github")
    commit(repository)
    pull, deploy = workflow(repository, "pull-request"), workflow(repository, "deploy")
    assert run_job(deploy, "gate", repository.root, tmp_path)[0] == 2, "no baseline: not compared"
    repository.run("promote")
    assert run_job(deploy, "gate", repository.root, tmp_path)[0] == 0
    repository.write("golden_target.py", "def answer(message):\n    return 'no'\n")
    commit(repository)
    summary = tmp_path / "summary.md"
    assert run_job(pull, "gate", repository.root, tmp_path, GITHUB_STEP_SUMMARY=summary)[0] == 1
    assert (tmp_path / "goldgate/report.md").read_text().startswith("## goldgate: FAIL")
    assert summary.read_text().count("## goldgate") == 1
    repository.write("suites/golden.jsonl", "{")
    assert run_job(pull, "gate", repository.root, tmp_path)[0] == 3


def test_one_comment_is_written_and_then_updated(repository, tmp_path):
    repository.run("init", "--ci", "github")
    flow = workflow(repository, "pull-request")
    comments = [
        {"id": n, "user": {"login": "someone"}, "body": "<!-- goldgate --> quoted"} for n in range(100)
    ]

    def github(call):
        assert call.headers["Authorization"] == "Bearer job-token"
        if call.method == "GET":
            return Raw(comments[(int(call.path.rpartition("=")[2]) - 1) * 100 :][:100])
        if call.method == "POST":
            assert call.path.endswith("/repos/acme/shop/issues/7/comments")
            comments.append({"id": len(comments), "user": BOT} | call.body)
        else:
            comments[int(call.path.rpartition("/issues/comments/")[2])] |= call.body
        return Raw({})

    with fake_provider(github) as server:
        env = {
            "GITHUB_API_URL": server.url,
            "GITHUB_REPOSITORY": "acme/shop",
            "TOKEN": "job-token",
            "NUMBER": 7,
        }

        def comment():
            assert run_job(flow, "comment", tmp_path, tmp_path, COMMIT="1a", **env)[0] == 0
            assert len(comments) == 101
            return comments[100]["body"]

        report = tmp_path / "report.md"
        report.write_text('PASS "$(echo x)" `é` \\n')
        assert report.read_text() in comment()
        report.write_text("FAIL " * 20_000)
        assert len(comment()) < 65_536
        assert "Cut short" in comments[100]["body"]
        report.unlink()
        assert "NO VERDICT" in comment()


def test_the_nightly_job_commits_only_changed_evidence_even_from_a_subfolder(repository, tmp_path):
    (repository.root / "the bot").mkdir()
    repository.run("init", "--ci", "github", cwd=repository.root / "the bot")
    with (repository.root / "the bot/goldgate.toml").open("a") as file:
        file.write('[benchmark]\nmodels = ["product"]\n')
    commit(repository)
    assert actionlint(repository.root).returncode == 0
    origin, flow = tmp_path / "origin.git", workflow(repository, "nightly")
    repository.git("clone", "--bare", ".", origin)

    def checkout(name):
        repository.git("clone", origin, tmp_path / name)
        return tmp_path / name

    assert run_job(flow, "benchmark", checkout("first"), tmp_path) == (0, "status=0\nchanged=true\n")
    assert run_job(flow, "commit", checkout("writer"), tmp_path)[0] == 0
    committed = repository.git("--git-dir", origin, "show", "--name-only", "--format=%s").splitlines()
    assert committed[0] == "Update benchmark evidence"
    assert {name.split("/")[1] for name in committed[2:]} == {"evidence", "site"}
    second = checkout("second")
    assert run_job(flow, "benchmark", second, tmp_path) == (0, "status=0\n")
    (second / "the bot/golden_target.py").write_text("def answer(message):\n    raise OSError\n")
    assert run_job(flow, "benchmark", second, tmp_path) == (2, "status=2\nchanged=true\n")


def test_the_gitlab_job_gates_and_leaves_its_junit_report(repository):
    repository.write(".gitlab-ci.yml", "# mine\n")
    done = repository.run("init", "--ci", "gitlab")
    assert (repository.root / ".gitlab-ci.yml").read_text() == "# mine\n"
    assert "include:" in done.out
    commit(repository)
    job = yaml.safe_load((repository.root / ".gitlab/goldgate.yml").read_text())["goldgate"]
    script, env = "\n".join(job["script"][1:]), {"CI_PROJECT_DIR": repository.root}
    assert shell(script, repository.root, **env).returncode == 0
    report = ElementTree.parse(repository.root / job["artifacts"]["reports"]["junit"])
    assert "billing" in [case.get("name") for case in report.iter("testcase")]
    assert shell(script, repository.root, **env, **job["rules"][1]["variables"]).returncode == 2


def test_the_gitlab_job_neither_starts_a_pipeline_nor_needs_a_stage_or_defaults_of_ours(repository):
    repository.write(".gitlab-ci.yml", "stages: [build]\nunit: {stage: build, script: [make]}\n")
    repository.run("init", "--ci", "gitlab")
    included = yaml.safe_load((repository.root / ".gitlab/goldgate.yml").read_text())
    assert list(included) == ["goldgate"], "a global key would change the other jobs"
    assert (included["goldgate"]["stage"], included["goldgate"]["inherit"]) == (".pre", {"default": ["tags"]})


@pytest.mark.parametrize("system", ["github", "gitlab"])
def test_each_product_of_a_monorepo_gets_its_own_jobs_once(repository, system):
    def init(folder):
        (repository.root / folder).mkdir(parents=True, exist_ok=True)
        done = repository.run("init", "--ci", system, "--format", "json", cwd=repository.root / folder)
        return [name for name in done.json["written"] if "/.git" in f"/{name}" and "goldgate" in name]

    folders = ["apps/chat", "apps/search", "apps-search", "."]
    assert [len(init(folder)) for folder in folders] == [3 if system == "github" else 1] * 4
    assert init("apps/search") == init("apps/chat") == []
    if system == "gitlab":
        files = (repository.root / ".gitlab").iterdir()
        assert len({job for path in files for job in yaml.safe_load(path.read_text())}) == 4
        return
    flows = [
        yaml.safe_load(p.read_text()) for p in repository.root.glob(".github/workflows/*-pull-request.yml")
    ]
    marks = {flow["jobs"]["comment"]["steps"][-1]["env"]["MARK"] for flow in flows}
    assert len({flow["concurrency"]["group"] for flow in flows}) == 4
    assert len({flow["jobs"]["gate"]["name"] for flow in flows}) == 4
    assert [sum(other.startswith(mark) for other in marks) for mark in marks] == [1] * 4
    assert actionlint(repository.root).returncode == 0


@pytest.mark.parametrize("system", ["github", "gitlab"])
@pytest.mark.parametrize(
    ("source", "is_reused"), [("git+https://example.com/g.git@1a", True), ("./g", False)]
)
def test_a_later_product_takes_the_source_of_the_first_unless_it_is_relative(
    repository, system, source, is_reused
):
    def job_of(folder, *flags):
        (repository.root / folder).mkdir()
        done = repository.run(
            "init", "--ci", system, "--format", "json", *flags, cwd=repository.root / folder
        )
        path = next(name for name in done.json["written"] if "/.git" in name)
        return (repository.root / folder / path).read_text()

    assert source in job_of("chat", "--source", source)
    assert (source in job_of("search")) == is_reused
    assert source not in job_of("mail", "--source", "https://example.com/other.whl")


@pytest.mark.parametrize(("source", "code"), [("", 3), ("goldgate", 3), ("./vendor/goldgate.whl", 0)])
def test_the_install_step_never_installs_by_name(repository, source, code):
    repository.run("init", "--ci", "github")
    (step,) = (
        s for s in workflow(repository, "deploy")["jobs"]["gate"]["steps"] if s.get("name") == "Install"
    )
    done = shell('python() { echo "$@"; }\n' + step["run"], repository.root, GOLDGATE_SOURCE=source)
    assert done.returncode == code
    assert done.stdout == ("" if code else f"-m pip install --quiet -- {source}\n")
    assert ("GOLDGATE_SOURCE" in done.stderr) == bool(code)


@pytest.mark.parametrize(
    ("config", "source", "installed"),
    [
        ("[run]\ntrace = true", "./vendor/goldgate.whl", "./vendor/goldgate.whl[otel]"),
        ('[targets.a]\npython = "a:b"\ntrace = {}', "https://x.test/g", "goldgate[otel] @ https://x.test/g"),
        ('[targets.a]\npython = "a:b"\ntrace = false', "./g", "./g"),
        ('[judges.a]\nmodel = "bedrock:m"\n[[suites]]\npath = "a.parquet"', "./g", "./g[bedrock,parquet]"),
        ('[targets.a]\nmodel = "azure:d"', "./g", "./g[azure]"),
        ('[targets.a]\nmodel = "anthropic:d"\ncloud_auth = true', "./g", "./g[azure]"),
        ('[targets.a]\nmodel = "azure:d"\napi_key_env = "OWN"', "./g", "./g"),
    ],
)
def test_the_install_step_adds_the_extras_that_the_project_needs(repository, config, source, installed):
    repository.write("goldgate.toml", config + "\n")
    assert repository.run("init", "--ci", "github").code == 0
    steps = workflow(repository, "deploy")["jobs"]["gate"]["steps"]
    (script,) = (step["run"] for step in steps if step.get("name") == "Install")
    done = shell('python() { echo "$@"; }\n' + script, repository.root, GOLDGATE_SOURCE=source)
    assert done.stdout == f"-m pip install --quiet -- {installed}\n"
    assert actionlint(repository.root).returncode == 0


@pytest.mark.parametrize("source", ["goldgate", "git+https://me:pw@example.com/g", "./a' b", "./${{ x }}"])
def test_a_source_that_is_a_name_a_login_or_markup_is_refused(source, tmp_path):
    with pytest.raises(InputError, match="--source"):
        ci.install_source(source, "github", tmp_path)


@pytest.mark.parametrize(
    ("url", "is_git", "source"),
    [
        ("https://token@example.com/g.git", True, "git+https://example.com/g.git@1a"),
        ("ssh://git@example.com/g.git", True, "git+ssh://git@example.com/g.git@1a"),
        ("file:///home/me/g", True, ""),
        ("file:///home/me/g", False, ""),
    ],
)
def test_the_default_source_is_the_commit_that_this_copy_came_from(
    monkeypatch, tmp_path, url, is_git, source
):
    origin = {"url": url} | ({"vcs_info": {"vcs": "git", "commit_id": "1a"}} if is_git else {})
    installed = SimpleNamespace(read_text=lambda name: json.dumps(origin))
    monkeypatch.setattr(ci, "distribution", lambda name: installed)
    assert ci.install_source(None, "github", tmp_path) == source
