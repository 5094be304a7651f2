import subprocess
import sys

import pytest

import goldgate
from goldgate.verify.parsing.grammar import grammar_named
from goldgate.verify.parsing.names import Names
from goldgate.verify.parsing.syntax import Syntax

TEST = "def test_total():\n    assert total([1]) == 1\n"


def examined(project, path, hunk):
    lines = hunk.split("\n")
    old, new = (sum(line[0] != sign for line in lines) for sign in "+-")
    patch = f"--- a/{path}\n+++ b/{path}\n@@ -40,{old} +40,{new} @@\n{hunk}\n"
    return goldgate.verify_patch(patch, root=project.root)


def places(report):
    return [(finding["question"], finding["line"]) for finding in report["findings"]]


def commit(repo, path, text):
    repo.write(path, text)
    repo.git("add", "--all")
    repo.git("commit", "-m", "More")


@pytest.mark.parametrize(
    ("path", "hunk", "question", "line"),
    [
        (
            "a.py",
            "             b,\n         )\n     except Exception:\n-        raise\n+        pass",
            "errors_swallowed",
            42,
        ),
        (
            "a.py",
            "     a: int,\n ) -> None:\n+    os.system(f'ls {a}')\n     run(\n         1,",
            "injection",
            42,
        ),
        ("a.py", "         go()\n     else:\n+        os.system('ls ' + a)\n     if a:", "injection", 42),
        ("a.js", "     pay();\n   } catch (e) {\n-    throw e;\n   }\n });", "errors_swallowed", 41),
        ("a.ts", "   }\n \n-  pay(a: A) {\n+  pay(a: A, b: B) {\n     go();", "signature_change", 42),
        (
            "a.test.js",
            " });\n it('a', () => {\n-  expect(f()).toBe(1);\n+  expect(f()).toBeDefined();",
            "test_weakened",
            42,
        ),
        ("test_a.py", "     go()\n-    assert f() == 1\n+    assert f()", "test_weakened", 41),
        ("A.java", "     pay();\n   } catch (Exception e) {\n-    throw e;\n   }", "errors_swallowed", 41),
        ("a.py", "     größe = '返品'\n+    os.system('ls ' + a)", "injection", 41),
    ],
)
def test_a_hunk_is_parsed_wherever_it_is_cut(project, path, hunk, question, line):
    assert places(examined(project, path, hunk)) == [(question, line)]


@pytest.mark.parametrize(("path", "last"), [("a.py", "except Exception:"), ("a.js", "} catch (e) {")])
def test_a_handler_whose_body_is_out_of_sight_is_not_empty(project, path, last):
    assert places(examined(project, path, f"     pay()\n+{last}")) == []


def test_the_report_says_what_a_patch_shows_only_in_part(project):
    assert "only as far as the patch goes: a.py" in examined(project, "a.py", "+a = 1")["notes"][0]
    assert examined(project, "a.md", "+a = 1")["notes"] == []


def test_an_import_far_from_the_change_is_resolved_and_the_changed_line_is_reported(repo, verify):
    code = "import os as o\n" + "\n" * 3000 + "def show():\n    name = NAME\n    o.system('ls ' + name)\n"
    commit(repo, "a.py", code)
    repo.write("a.py", code.replace("NAME", "request.args['d']"))
    report = verify().json
    assert (places(report), report["notes"]) == ([("injection", 3004)], [])


def test_a_syntax_error_is_noted_and_the_rest_is_examined(repo, verify):
    repo.write("a.py", "a = = 1\n\ndef show(name):\n    os.system('ls ' + name)\n")
    report = verify().json
    assert (places(report), "syntax errors" in report["notes"][0]) == ([("injection", 4)], True)


@pytest.mark.parametrize("path", ["a.py", "a.js", "test_a.py"])
@pytest.mark.parametrize(
    "value", ["(" * 3000 + "a" + ")" * 3000, "a" + ".b()" * 3000, "'a'" + " + a" * 3000], ids=range(3)
)
def test_deep_nesting_is_no_crash(project, path, value):
    assert examined(project, path, f"+eval({value})")["decision"] in ("pass", "fail")


@pytest.mark.parametrize(
    ("old", "new", "blocks"),
    [
        ("test_cart.py", "cart_old.py", True),
        ("tests/test_cart.py", "tests/test_cart.py.bak", True),
        ("tests/test_cart.py", ".old/test_cart.py", True),
        ("cart.test.ts", "cart.old.ts", True),
        ("test/cart.js", "old/cart.js", True),
        ("cart_test.go", "cart_old.go", True),
        ("test_cart.py", "cart_test.py", False),
        ("cart.test.js", "cart.spec.ts", False),
        ("tests/helpers.py", "tests/support.py", False),
    ],
)
def test_a_test_file_renamed_out_of_the_run_blocks(repo, verify, old, new, blocks):
    commit(repo, old, TEST)
    (repo.root / new).parent.mkdir(exist_ok=True)
    repo.git("mv", old, new)
    assert places(verify().json) == [("test_weakened", 1)] * blocks


def test_an_accepted_finding_is_no_sarif_result(repo):
    repo.write("a.py", "os.system('ls ' + a)  # goldgate: accept injection a is ours\nos.system('rm ' + b)\n")
    run = repo.run("verify", "--format", "sarif").json["runs"][0]
    assert [item["locations"][0]["physicalLocation"]["region"]["startLine"] for item in run["results"]] == [2]
    assert "a is ours" in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]


def test_the_parser_is_loaded_only_to_verify():
    code = "import sys, goldgate.cli.commands.verify, goldgate.cli.config_schema; print(*sys.modules)"
    assert "tree_sitter" not in subprocess.check_output([sys.executable, "-c", code], text=True)


@pytest.mark.parametrize(("interpreter", "found"), [("python3", [("injection", 44)]), ("cat", [])])
def test_a_command_without_a_suffix_is_read_by_its_first_line(repo, verify, interpreter, found):
    top = f"#!/usr/bin/env {interpreter}\nimport os as o, sys\n" + "\n" * 41
    commit(repo, "bin/deploy", top)
    repo.write("bin/deploy", top + "o.system('ls ' + sys.argv[1])\n")
    assert places(verify().json) == found


def test_a_variable_that_is_reassigned_in_many_branches_is_resolved_in_few_steps(monkeypatch):
    steps, qualified = [], Names.qualified
    monkeypatch.setattr(Names, "qualified", lambda *given: steps.append(1) or qualified(*given))
    syntax = Syntax(grammar_named("python"), [(0, "q = db.rows\n" + "if a:\n    q = q.filter(a)\n" * 30)])
    assert len(syntax.calls_to(r"\.filter$")) == 30
    assert len(steps) < 1000


def test_a_key_loses_its_comments_and_keeps_strings_that_read_the_same():
    syntax = Syntax(grammar_named("python"), [(0, "f('#a',  #a\n  b,  # b\n)\n")])
    assert syntax.nodes("call")[0].key == 'f("#a",b)'


@pytest.mark.parametrize(
    ("reset", "blocks"),
    [("if (x) c = 'ls';", True), ("switch (x) { case 1: c = 'ls'; }", True), ("c = 'ls';", False)],
)
def test_an_assignment_in_a_branch_without_braces_may_not_happen(project, reset, blocks):
    hunk = f"+function f(a) {{ let c = 'ls ' + a; {reset} execSync(c); }}"
    assert places(examined(project, "a.js", hunk)) == [("injection", 40)] * blocks


def unread(report):
    return [gap["file"] for gap in report["not_examined"] if gap.get("file")]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ('<template><p v-html="a" /></template>\n', []),
        (
            '<script setup generic="T extends A<B>">\nconst f = (a) => eval(a)\n</script>\n',
            [("injection", 2)],
        ),
    ],
)
def test_the_markup_of_a_component_is_listed_and_is_no_syntax_error(repo, verify, text, found):
    repo.write("a.vue", text)
    report = verify().json
    assert (places(report), unread(report), report["notes"]) == (found, ["a.vue"], [])


def test_a_deleted_test_file_in_a_language_without_rules_is_listed(repo, verify):
    commit(repo, "cart_spec.rb", "it 'adds' do\n  expect(total).to eq 1\nend\n")
    repo.git("rm", "cart_spec.rb")
    assert unread(verify().json) == ["cart_spec.rb"]


def test_what_is_not_read_in_a_staged_version_is_reported_once(repo, verify):
    for path, text in {"a.sh": "ls\n", "b.sh": "ls\n", "c.py": "a = = 1\n"}.items():
        repo.write(path, text)
    repo.git("add", "--all")
    (repo.root / "a.sh").unlink()
    repo.write("b.sh", "pwd\n")
    repo.write("c.py", "a = 1\n")
    report = verify().json
    assert (sorted(unread(report)), "c.py" in report["notes"][0]) == (["a.sh", "b.sh"], True)


def test_a_suffix_follows_a_dot_and_may_be_in_capitals(repo, verify):
    repo.write("log", "#!/bin/sh\ntail $1\n")
    repo.write("A.TS", "function f(a: string) { eval(a) }\n")
    report = verify().json
    assert (places(report), unread(report), report["notes"]) == ([("injection", 1)], ["log"], [])


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.py", "def f(a): parts = ['ls']; parts.append(VALUE); os.system(' '.join(parts))"),
        ("a.py", "def f(a): parts = []; parts.extend(['ls ', VALUE]); os.system(''.join(parts))"),
        (
            "a.py",
            "def f(a): w = []; w.append(f'b = {VALUE}'); c.execute('SELECT b FROM t WHERE ' + ' '.join(w))",
        ),
        (
            "a.js",
            "function f(a) { const parts = ['ls']; parts.push('-l', VALUE); execSync(parts.join(' ')); }",
        ),
    ],
)
@pytest.mark.parametrize(("value", "blocks"), [("a", True), ("1", False)])
def test_an_item_added_to_a_list_is_part_of_what_is_joined(project, path, code, value, blocks):
    report = examined(project, path, "+" + code.replace("VALUE", value))
    assert places(report) == [("injection", 40)] * blocks


def test_a_name_that_with_binds_is_not_the_constant_of_that_name(project):
    hunk = "+p = 'x'\n+def f(a):\n+    with opened(a) as NAME:\n+        os.system('ls ' + p)"
    assert places(examined(project, "a.py", hunk.replace("NAME", "p"))) == [("injection", 43)]
    assert places(examined(project, "a.py", hunk.replace("NAME", "q"))) == []
