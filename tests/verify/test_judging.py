import asyncio
import json

import pytest

from goldgate.judge.questions import Answer, Judge, Judgement
from goldgate.verify.change import CodeChange, added_file
from goldgate.verify.examination import RatedJudge, examine
from goldgate.verify.questions import built_in_questions
from goldgate.verify.settings import VerifyPlan
from tests.support.fake_provider import KEY, failure, fake_provider
from tests.support.judging import with_logprobs

PLAN = VerifyPlan(built_in_questions())


class ReadsItsAnswer(Judge):
    """Answers with the number on the chunk's last line."""

    model = "scripted"
    active = busiest = 0

    async def ask(self, subject, questions):
        self.active += 1
        self.busiest = max(self.busiest, self.active)
        await asyncio.sleep(0)
        self.active -= 1
        return Judgement({question.id: Answer(float(subject.split("+")[-1])) for question in questions}, ())


def judged(*values):
    change = CodeChange("a test", tuple(added_file(f"{n}.md", str(value)) for n, value in enumerate(values)))
    judge = ReadsItsAnswer()
    return examine(change, PLAN, RatedJudge(judge, lambda model, rubric_hash: 0.9)).report, judge


@pytest.mark.parametrize(("probability", "decision"), [(0.5, "pass"), (0.51, "fail")])
def test_a_question_fires_strictly_above_its_threshold(probability, decision):
    assert judged(probability)[0].decision == decision


def test_the_highest_answer_is_kept_with_its_place_and_concurrency_is_bounded():
    report, judge = judged(0.1, 0.4, *[0.2] * 10)
    highest = {top.question: (top.probability, top.score, top.file) for top in report.answers}
    assert (highest["unrelated"], highest["risk"]) == ((0.4, None, "1.md"), (None, 0.4, "1.md"))
    assert judge.busiest == PLAN.settings.concurrency


def suspicious(call):
    verdict = "no"
    if "How much harm" in call.prompt:
        verdict = "1"
    elif "build SQL" in call.prompt and "+odd" in call.prompt:
        verdict = "yes"
    return json.dumps({"reason": "Because.", "verdict": verdict, "confidence": 0.9})


def ask(verify, server, *arguments):
    return verify("--judge", "openai:m", "--base-url", server.url, *arguments, env={"OPENAI_API_KEY": KEY})


def test_secrets_never_reach_the_judge(repo, verify, token):
    repo.write("app.py", f"password = 'Tr0ub4dor&3'\nlogin('Tr0ub4dor&3')\nold = '{token}'\n")
    repo.git("commit", "-am", "Leak")
    repo.write("app.py", "password = 'Tr0ub4dor&3'\nlogin('Tr0ub4dor&3')\n")
    with fake_provider(suspicious) as server:
        assert ask(verify, server).code == 0
    sent = json.dumps([call.body for call in server.calls])
    assert (token in sent, "Tr0ub4dor" in sent, "[masked secret]" in sent) == (False, False, True)


def test_a_chunk_that_the_judge_fails_on_is_inconclusive(repo, verify):
    repo.write("a.md", "fine\n")
    repo.write("b.md", "trouble\n")
    with fake_provider(lambda call: "Hmm." if "+trouble" in call.prompt else suspicious(call)) as server:
        done = ask(verify, server)
    assert (done.code, done.json["cause"]) == (2, "The judge failed on 1 of 2 chunks.")


def test_token_probabilities_do_not_clear_what_the_judge_wrote(repo, verify):
    def torn(call):
        is_asked = "build SQL" in call.prompt
        return with_logprobs(call, "yes", {"yes": 0.2, "no": 0.8}) if is_asked else suspicious(call)

    repo.write("a.md", "fine\n")
    with fake_provider(torn) as server:
        assert [finding["question"] for finding in ask(verify, server).json["findings"]] == ["injection"]


def test_no_judge_is_called_unless_asked_for(repo, verify):
    repo.write("a.md", "fine\n")
    with fake_provider(lambda call: failure(500)) as server:
        repo.write("goldgate.toml", f'[judges.default]\nmodel = "openai:m"\nbase_url = "{server.url}"\n')
        assert (verify().code, server.calls) == (0, [])


def test_a_judge_is_advisory_until_calibrated_from_its_verdicts(repo, verify, tmp_path):
    sheet = tmp_path / "verdicts.jsonl"
    for number in range(30):
        repo.write(f"{number}.md", "odd\n" if number % 2 else "even\n")
    with fake_provider(suspicious) as server:
        before = ask(verify, server, "--verdicts", sheet)
        assert (before.code, {finding["advisory"] for finding in before.json["findings"]}) == (0, {True})
        rows = [
            row for row in map(json.loads, sheet.read_text().splitlines()) if row["question"] == "injection"
        ]
        sheet.write_text("".join(json.dumps(row | {"human": row["judge"]}) + "\n" for row in rows))
        columns = ["--human", "human", "--judge", "judge", "--where", "question=injection"]
        saved = repo.run(
            "calibrate", "--pairs", sheet, *columns, "--save-as", rows[0]["model"], rows[0]["rubric_hash"]
        )
        assert saved.code == 0, saved.out + saved.err
        assert ask(verify, server).code == 1


def test_a_calibration_is_looked_up_under_the_model_that_answered():
    class Moved(ReadsItsAnswer):
        async def ask(self, subject, questions):
            return Judgement({question.id: Answer(0.9, served_as="newer") for question in questions}, ())

    rated = RatedJudge(Moved(), lambda model, rubric_hash: 0.9 if model == "scripted" else None)
    report = examine(CodeChange("a test", (added_file("a.md", "text"),)), PLAN, rated).report
    assert (report.decision, report.judge.model) == ("pass", "scripted served as newer")


def test_a_file_that_no_rule_reads_is_listed_with_a_judge_too(repo, verify):
    repo.write("deploy.sh", "echo done\n")
    with fake_provider(suspicious) as server:
        assert [gap["file"] for gap in ask(verify, server).json["not_examined"]] == ["deploy.sh"]
