import pytest


def places(done):
    return [(finding["question"], finding["file"], finding["line"]) for finding in done.json["findings"]]


def commit(repo):
    repo.git("add", "--all")
    repo.git("commit", "-m", "More")


def test_committed_staged_unstaged_and_untracked_changes_all_count(repo, verify, token):
    repo.write("committed.txt", token + "1")
    repo.write(".gitignore", "ignored.txt\n")
    commit(repo)
    repo.write("staged.txt", token + "2")
    repo.git("add", "staged.txt")
    for name in ("app.py", "new.txt", "ignored.txt", ".goldgate/run.txt"):
        repo.write(name, f"def total(items):\n    return '{token}3'\n")
    done = verify("--base", "HEAD~1")
    assert (done.code, done.json["decision"]) == (1, "fail")
    assert [place[1:] for place in places(done)] == [
        ("app.py", 2),
        ("committed.txt", 1),
        ("new.txt", 2),
        ("staged.txt", 1),
    ]
    assert token not in done.out + done.err


def test_an_empty_change_is_inconclusive_and_suggests_base(repo):
    done = repo.run("verify")
    assert (done.code, "--base" in done.out) == (2, True)
    assert repo.run("verify", "--staged", "--allow-empty").code == 0


def test_a_staged_secret_counts_though_the_working_tree_has_lost_it(repo, verify, token):
    original = (repo.root / "app.py").read_text()
    repo.write("app.py", f"{original}KEY = '{token}'\n")
    repo.git("add", "app.py")
    repo.write("app.py", original)
    assert places(verify()) == [("secret", "app.py", 3)]


def test_an_accepted_secret_does_not_hide_a_staged_one_like_it(repo, verify, token):
    accepted = f"OLD = '{token}1'  # goldgate: accept secret revoked\n"
    repo.write("keys.py", f"{accepted}NEW = '{token}2'\n")
    repo.git("add", "keys.py")
    repo.write("keys.py", accepted)
    done = verify()
    assert (places(done), len(done.json["accepted"])) == ([("secret", "keys.py", 2)], 1)


def test_staged_leaves_out_the_working_tree(repo, verify, token):
    repo.write("README.md", "Hello\n")
    repo.git("add", "README.md")
    repo.write("scratch.txt", token)
    assert verify("--staged").code == 0


def test_a_repository_with_no_commit_is_examined_from_a_subdirectory(project, verify, token):
    project.git("init")
    project.write("top.txt", token)
    project.write("sub/a.txt", "a")
    project.git("add", "top.txt")
    assert places(verify(cwd=project.root / "sub")) == [("secret", "top.txt", 1)]


def test_what_the_base_branch_gained_meanwhile_is_not_seen_as_deleted(repo, verify):
    repo.git("branch", "feature")
    repo.write("test_app.py", "def test_total():\n    assert total([1]) == 1\n")
    commit(repo)
    repo.git("switch", "feature")
    repo.write("README.md", "Hello\n")
    assert verify("--base", "main").json["findings"] == []


@pytest.mark.parametrize("name", ["a b.txt", "größe 返品.txt", 'q"uo\\te.txt', "-dash.txt", "b/x b/y.txt"])
def test_odd_file_names_come_through(repo, verify, token, name):
    repo.write(name, token)
    repo.git("add", "--all")
    assert places(verify()) == [("secret", name, 1)]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252", "utf-8-sig"])
def test_other_encodings_are_read_tracked_or_not(repo, verify, token, encoding):
    repo.write("old.ini", "Größe\r\n".encode(encoding))
    commit(repo)
    for name in ("old.ini", "new.ini"):
        repo.write(name, f"Größe\r\nx={token}\r\n".encode(encoding))
    assert places(verify()) == [("secret", "new.ini", 2), ("secret", "old.ini", 2)]


def test_diff_settings_and_attributes_hide_nothing(repo, verify, token):
    for setting in ("color.ui=always", "diff.noprefix=true", "diff.external=true", "diff.relative=true"):
        repo.git("config", *setting.split("="))
    repo.write(".gitattributes", "*.py -diff\n")
    repo.write("app.py", f"def total(items):\n    return '{token}'\n")
    assert places(verify()) == [("secret", "app.py", 2)]


def test_a_renamed_file_brings_nothing_new(repo, verify, token):
    repo.write("old.txt", token)
    commit(repo)
    (repo.root / "old.txt").rename(repo.root / "new.txt")
    assert (verify().code, places(verify())) == (0, [])


def test_binaries_and_submodules_are_listed_and_change_nothing(repo, verify):
    repo.write("logo.png", bytes(range(256)))
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},library")
    (repo.root / "library").mkdir()
    done = verify()
    gaps = {gap["file"] or gap["question"]: gap["reason"] for gap in done.json["not_examined"]}
    assert (done.code, gaps["logo.png"], gaps["library"]) == (0, "binary", "submodule")
    assert {"risk", "unrelated"} < gaps.keys()


def test_code_that_no_rule_can_read_is_listed_and_data_is_not(repo, verify):
    code = ["deploy.sh", "bin/deploy", ".hook", "Dockerfile", "main.tf", "Lib.hs", "study.ipynb"]
    for path in [*code, "notes.md", "settings.yaml", "LICENSE", ".editorconfig", "app.py"]:
        repo.write(path, "#!/bin/sh\n" if path in ("bin/deploy", ".hook") else "# text\n")
    assert {gap["file"] for gap in verify().json["not_examined"] if gap["file"]} == set(code)


@pytest.mark.parametrize("filler", ["filler\n" * 3000, "." * 19_970], ids=["after 21,000", "across a cut"])
def test_a_secret_deep_in_an_untracked_file_is_found(repo, verify, token, filler):
    repo.write("big.txt", f"{filler}{token} and more")
    assert places(verify()) == [("secret", "big.txt", filler.count("\n") + 1)]


@pytest.mark.parametrize("arguments", [["-"], []])
def test_a_patch_on_stdin_needs_no_repository(verify, token, arguments):
    patch = f"--- a/q.sql\n+++ b/q.sql\n@@ -40,2 +40,2 @@\n select 1;\n--- old\n+++ {token}\n"
    assert places(verify(*arguments, stdin=patch)) == [("secret", "q.sql", 41)]


@pytest.mark.parametrize(("surplus", "line"), [("", 2), (" b\n-c\n", 3)])
def test_lines_added_beyond_a_hunk_s_count_are_examined(verify, token, surplus, line):
    patch = f"--- a/a\n+++ b/a\n@@ -1 +1 @@\n a\n{surplus}+{token}\n"
    patch += f"--- /dev/null\n+++ b/b\n@@ -0,0 +1 @@\n+{token}2\n-- \n2.39.5\n"
    assert places(verify("-", stdin=patch)) == [("secret", "a", line), ("secret", "b", 1)]


@pytest.mark.parametrize(
    ("patch", "message"),
    [("hello", "no unified diff"), ("--- a/a\n+++ b/a\n@@ -1,5 +1,6 @@\n+x\n", "stdin:3")],
)
def test_a_broken_patch_is_bad_input(verify, patch, message):
    done = verify("-", stdin=patch)
    assert (done.code, message in done.err) == (3, True)


@pytest.mark.parametrize("base", ["nowhere", "--output=x"])
def test_an_unknown_base_is_bad_input(repo, verify, base):
    done = verify(f"--base={base}")
    assert (done.code, "names no revision" in done.err) == (3, True)


def test_trailing_spaces_in_a_patch_do_not_change_a_file_s_language(verify):
    patch = "--- /dev/null \n+++ b/a.js  \n@@ -0,0 +1 @@ \n+pay().catch(() => {}); \n"
    assert places(verify("-", stdin=patch)) == [("errors_swallowed", "a.js", 1)]


@pytest.mark.parametrize(
    ("path", "context", "added", "question"),
    [
        ("a.py", '    """  # noqa', "    os.system(f'ls {name}')", "injection"),
        ("a.test.js", "  `)", "test.skip('adds', () => {})", "test_weakened"),
    ],
)
def test_a_hunk_that_begins_inside_a_string_hides_nothing_after_it(verify, path, context, added, question):
    patch = f"--- a/{path}\n+++ b/{path}\n@@ -9,2 +9,3 @@\n   prose\n {context}\n+{added}\n"
    assert [finding["question"] for finding in verify("-", stdin=patch).json["findings"]] == [question]


def test_the_hint_for_accepting_a_finding_can_be_pasted_into_a_shell(repo, token):
    repo.write("my notes.txt", token)
    assert "--accept 'secret:my notes.txt'" in repo.run("verify").out
