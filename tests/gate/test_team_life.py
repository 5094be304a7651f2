"""A team's life, step by step, beside a simple model of what was really measured."""

import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

import goldgate
from goldgate.analysis import provenance
from goldgate.config import load_config
from goldgate.errors import GoldgateError
from goldgate.store.baselines import read_baseline
from goldgate.store.revision import read_code
from goldgate.workflows import gate
from goldgate.workflows.promote import promote
from tests.support.team import ALL, HUB, Team, answer, stub

FAULTS = st.sampled_from([ALL, "", "q1"])
DAMAGE = {"emptied": lambda _: b"", "zeroed": lambda data: bytes(len(data)), "cut": lambda data: data[:40]}
RUNS = ["plain", "lucky", "on a stub", "loosened", "interrupted", "edited midway", *DAMAGE]


@dataclass
class Measured:
    code: tuple
    on_product: bool
    wrong: set
    whole: bool


class TeamLife(RuleBasedStateMachine):
    checks_every_door = True

    def __init__(self):
        super().__init__()
        folder = tempfile.TemporaryDirectory()
        self.team = Team(Path(folder.name) / "shop", "max_broken = 0\n")
        self.team.callback(folder.cleanup)
        self.runs, self.baseline, self.edits, self.must_pass = {}, None, 0, False

    def teardown(self):
        self.team.close()

    def code(self):
        files = (Path(name).read_text() for name in ("bot.txt", "prompt.txt"))
        return self.team.git("rev-parse", "HEAD"), *files

    def may_ship(self):
        """The newest run of this code on the product is whole, and it and the others meet the policy."""
        code = self.code()
        own = [run for run in self.runs.values() if run.on_product and run.code == code]
        if not own or not own[-1].whole:
            return False
        score = mean(10 - len(run.wrong) for run in own if run.whole)
        return (
            score >= 9
            and len(own[-1].wrong) <= 1
            and (self.baseline is None or own[-1].wrong <= self.baseline)
        )

    @initialize(promoted=st.booleans())
    def start(self, promoted):
        self.record("plain")
        if promoted:
            self.promote(force=False)

    @rule(file=st.sampled_from(["bot.txt", "prompt.txt"]), wrong=FAULTS, then_run=st.booleans())
    def edit(self, file, wrong, then_run):
        self.edits += 1
        self.team.write(file, f"v{self.edits} {wrong}\n")
        if then_run:
            self.record("plain")

    @rule(wrong=FAULTS, kinds=st.lists(st.sampled_from(RUNS), min_size=2, max_size=3))
    def edit_and_keep_trying(self, wrong, kinds):
        self.edit("bot.txt", wrong, then_run=False)
        for kind in kinds:
            self.a_pass_is_true()
            self.record(kind)

    @rule(branch=st.sampled_from([None, "main", "side"]))
    def commit_and_switch(self, branch):
        self.team.commit()
        if branch:
            is_new = not self.team.git("branch", "--list", branch)
            self.team.git("switch", *["-c"] * is_new, branch)
            self.baseline = self.promoted()

    @rule(kind=st.sampled_from(RUNS))
    def record(self, kind):
        code, team = self.code(), self.team
        is_first = all(run.code[:2] != code[:2] for run in self.runs.values())
        midway = (lambda: team.write("bot.txt", "mended\n")) if kind == "edited midway" else None
        run = team.run(
            stub if kind == "on a stub" else answer,
            lucky=kind == "lucky",
            midway=midway,
            threshold=0.0 if kind == "loosened" else None,
        )
        file, wrong = (
            team.file_of(run),
            {case.id for case in run.cases if case.status != "passed" or not case.score},
        )
        if midway:
            team.write("bot.txt", code[1])
        elif kind == "interrupted":
            file.write_bytes(b"".join(file.read_bytes().splitlines(keepends=True)[:4]))
        elif kind in DAMAGE:
            file.write_bytes(DAMAGE[kind](file.read_bytes()))
        whole = kind in ("plain", "lucky", "on a stub", "loosened")
        self.runs[run.run_id] = Measured(code, kind != "on a stub", wrong, whole)
        self.must_pass = is_first and kind == "plain" and not wrong

    @rule()
    def rescore_leniently(self):
        with suppress(GoldgateError):
            self.team.rescore(threshold=0.0)

    @rule(force=st.booleans())
    def promote(self, force):
        (promotion,) = promote(load_config(), force=force)
        if promotion.path:
            run = self.runs.get(promotion.run_id)
            assert run is None or not self.checks_every_door or (run.whole and (run.on_product or force))
            self.baseline = self.promoted()

    def promoted(self):
        baseline = read_baseline(load_config(), "s")
        return baseline and {name for name, case in baseline.cases.items() if case.score < 1}

    @precondition(lambda self: self.checks_every_door and len(self.runs) > 2)
    @rule()
    def push_and_publish(self):
        problems = self.team.push(prune=True)
        plain, strict = self.team.gates()
        assert self.team.gates(hub=HUB) == (plain, strict)
        if problems:
            assert plain != "pass"
            return
        site, here = self.team.site(), read_code(self.team.root)
        page = self.team.hub.ok("GET", "evidence")["projects"][0]
        assert (site.branch, site.revision) == (page["branch"], page["revision"]) and site.branch == "main"
        for shown in (site, *site.other_branches):
            assert shown.revision != here.revision or shown.decision == plain

    @invariant()
    def a_pass_is_true(self):
        verdict, must_pass, self.must_pass = goldgate.gate(strict=True), self.must_pass, False
        assert not verdict.passed or self.may_ship(), f"a false green: {verdict.cause}"
        assert verdict.passed or not must_pass, verdict.cause


def play(lives, steps):
    how = settings(
        max_examples=lives,
        stateful_step_count=steps,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
        report_multiple_bugs=False,
    )
    run_state_machine_as_test(seed(13)(lambda: TeamLife()), settings=how)


def test_a_strict_pass_means_that_this_code_was_measured_and_met_the_policy():
    play(lives=10, steps=15)


OLD_FAULTS = {
    "any target stands in": (provenance, "is_of_product", lambda *_: None),
    "a flag loosens the threshold": (provenance, "as_demanded", lambda header, _: header),
    "reruns are forgotten": (provenance, "like_runs", lambda *_: []),
    "damage and a change midway go unseen": (provenance, "unsound", lambda *_: None),
    "untracked files go unseen": (gate, "edited_since", lambda *_: {}),
}


@pytest.mark.parametrize("fault", OLD_FAULTS)
def test_an_old_fault_that_is_put_back_is_caught(fault, monkeypatch):
    monkeypatch.setattr(*OLD_FAULTS[fault])
    monkeypatch.setattr(TeamLife, "checks_every_door", False)
    with pytest.raises(AssertionError, match="a false green"):
        play(lives=100, steps=8)
