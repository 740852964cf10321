"""`check --ci` for each event, and the Action's own steps on a depth-1 clone."""

import json
import os
import sys

import pytest
import yaml

from harness import GUIDE, LOG, PROJECT, ROUND_2, SELVEDGE, Repo

ZEROS = "0" * 40


@pytest.fixture
def origin(docs):
    """`side` rewrites an entry. Since it forked, `main` has gained an entry and a fault."""
    docs.git("config", "uploadpack.allowAnySHA1InWant", "true")
    docs.switch("-c", "side").commit({"a.txt": ""}).edit("LOG.md", "Wool", "Silk").commit().commit(
        {"b.txt": ""}
    )
    docs.switch("main").commit({"LOG.md": LOG + "- Round 3:\n", "docs/guide.md": GUIDE + "\n§42\n"})
    docs.switch("-c", "merged").git("merge", "--no-ff", "side")
    docs.switch("-c", "queued", "main").edit("LOG.md", SELVEDGE, "").commit().switch("main")
    return docs


def events(origin):
    """By name: the branch that is checked out, the event, and its payload."""

    def sha(revision):
        return origin.git("rev-parse", revision)

    def push(before, ref="refs/heads/side", **extra):
        return "push", {"before": before, "ref": ref, **extra}

    request = {
        "base": {"sha": sha("main~"), "ref": "main"},
        "head": {"sha": sha("side"), "ref": "$(touch x)"},
    }
    return {
        "merge commit": ("merged", "pull_request", {"pull_request": request}),
        "branch head": ("side", "pull_request", {"pull_request": request}),
        "request target": ("main", "pull_request_target", {"pull_request": request}),
        "push": ("side", *push(sha("side~2"))),
        "new branch": ("side", *push(ZEROS)),
        "force push": ("side", *push("1" * 40, forced=True)),
        "default branch": ("queued", *push(sha("main"), "refs/heads/main")),
        "merge queue": ("queued", "merge_group", {"merge_group": {"base_sha": sha("main")}}),
    }


EVENTS = [
    "merge commit",
    "branch head",
    "request target",
    "push",
    "new branch",
    "force push",
    "default branch",
    "merge queue",
]


def github(folder, name, payload):
    (folder / "event.json").write_text(
        json.dumps(payload | {"repository": {"default_branch": "main"}})
    )
    return {"GITHUB_EVENT_NAME": name, "GITHUB_EVENT_PATH": str(folder / "event.json")}


@pytest.mark.parametrize("event", EVENTS)
def test_only_the_change_is_blamed(origin, tmp_path, event):
    branch, name, payload = events(origin)[event]
    clone = origin.clone(tmp_path / "clone", "--branch", branch)
    clone.report("check", "--ci", env=github(tmp_path, name, payload)).rejects(
        "frozen-ledger LOG.md"
    )


@pytest.mark.parametrize("event", EVENTS)
def test_a_missing_base_never_passes(origin, tmp_path, event):
    branch, name, payload = events(origin)[event]
    clone = origin.clone(tmp_path / "clone", "--branch", branch, "--depth=1")
    assert "fetch-depth" in clone.fails(2, "check", "--ci", env=github(tmp_path, name, payload))


def test_a_force_push_to_the_default_branch_shows_what_it_erased(docs, tmp_path):
    before = docs.git("rev-parse", "HEAD")
    docs.edit("LOG.md", ROUND_2, "").git("commit", "--amend", "-am", "x")
    payload = {"before": before, "ref": "refs/heads/main", "forced": True}
    docs.report("check", "--ci", env=github(tmp_path, "push", payload)).rejects("frozen-ledger")


@pytest.mark.parametrize(
    ("name", "payload"), [("schedule", {}), ("push", {"before": ZEROS, "ref": "refs/heads/main"})]
)
def test_no_base_audits_everything(origin, tmp_path, name, payload):
    report = origin.report("check", "--ci", env=github(tmp_path, name, payload)).rejects(
        "orphan-ref"
    )
    assert "everything was audited" in report.notices[0]


def test_gitlab(origin):
    origin.switch("side")
    for variables in (
        {
            "CI_MERGE_REQUEST_DIFF_BASE_SHA": origin.git("rev-parse", "main~"),
            "CI_COMMIT_BEFORE_SHA": ZEROS,
        },
        {"CI_COMMIT_BEFORE_SHA": origin.git("rev-parse", "side~2")},
        {"CI_COMMIT_BEFORE_SHA": ZEROS, "CI_DEFAULT_BRANCH": "main", "CI_COMMIT_BRANCH": "side"},
    ):
        origin.report("check", "--ci", env=variables).rejects("frozen-ledger")


def test_a_gitlab_force_push_is_not_blamed_for_the_default_branch(origin, tmp_path):
    origin.git("branch", "overwritten", "side")
    variables = {
        "CI_COMMIT_BEFORE_SHA": origin.git("rev-parse", "side"),
        "CI_DEFAULT_BRANCH": "main",
        "CI_COMMIT_BRANCH": "side",
    }
    origin.git("rebase", "main", "side")
    clone = origin.clone(tmp_path / "clone", "--branch", "side", "--depth=1")
    clone.report("check", "--ci", "--fetch", env=variables).rejects("frozen-ledger")


def test_deleting_a_branch_blames_nothing(origin, tmp_path):
    payload = {"before": origin.git("rev-parse", "side"), "ref": "refs/heads/main", "deleted": True}
    origin.report("check", "--ci", env=github(tmp_path, "push", payload)).is_clean()


def test_sarif_links_to_related_places(docs):
    docs.edit("SPEC.md", "## 3. Finishing", "## 3. Dyeing\n\nBlue.\n\n## 4. Finishing").check()
    (result,) = json.loads(docs.mnemo("check", "--format", "sarif").out)["runs"][0]["results"]
    assert result["message"]["text"].endswith("; [the section that it meant](1)")


def test_no_event_or_a_bad_one(docs, tmp_path):
    assert "--base" in docs.fails(2, "check", "--ci")
    assert "GITHUB_EVENT_PATH" in docs.fails(2, "check", "--ci", env={"GITHUB_EVENT_NAME": "push"})
    assert "not a commit id" in docs.fails(
        2, "check", "--ci", env=github(tmp_path, "merge_group", {})
    )


def run_step(repo, name, variables, **given):
    action = yaml.safe_load((PROJECT / "ci/action.yml").read_text("utf-8"))
    (step,) = (each for each in action["runs"]["steps"] if each["name"] == name)
    assert "${{" not in step["run"]
    inputs = (
        {name: each["default"] for name, each in action["inputs"].items()} | {"token": "t"} | given
    )
    expanded = {
        key: inputs[value.strip("${} ").removeprefix("inputs.")]
        for key, value in step["env"].items()
    }
    variables = {**variables, **expanded, "GITHUB_ACTION_PATH": str(PROJECT / "ci")}
    return repo.process("bash", "-eo", "pipefail", "-c", step["run"], env=variables)


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="runs bash")
def test_the_action_on_a_depth_1_clone(origin, tmp_path):
    runner = {
        "RUNNER_TEMP": str(tmp_path),
        "GITHUB_PATH": str(tmp_path / "path"),
        "GITHUB_ENV": str(tmp_path / "env"),
    }
    run_step(
        Repo(tmp_path), "Name the environment", runner | {"GITHUB_OUTPUT": str(tmp_path / "o")}
    )
    installed = run_step(Repo(tmp_path), "Install mnemo", runner)
    assert installed.status == 0, installed.err
    stamp = tmp_path / f"mnemo-environment/installed-{(tmp_path / 'o').read_text()[4:].strip()}"
    stamp.write_text("kept")
    assert run_step(Repo(tmp_path), "Install mnemo", runner).status == 0
    assert stamp.read_text() == "kept"
    for number, (branch, name, payload) in enumerate(events(origin).values()):
        clone = origin.clone(tmp_path / f"clone{number}", "--branch", branch, "--depth=1")
        summary = tmp_path / f"summary{number}.md"
        variables = runner | github(tmp_path, name, payload) | {"GITHUB_STEP_SUMMARY": str(summary)}
        result = run_step(clone, "Check the change", variables, sarif="out/a b.sarif")
        errors = [line for line in result.out.splitlines() if line.startswith("::error")]
        assert (result.status, len(errors)) == (1, 1), (name, payload, result)
        assert "frozen-ledger" in errors[0] and "frozen-ledger" in summary.read_text("utf-8")
        assert clone.git("status", "--porcelain") == "?? out/" and "frozen-ledger" in clone.read(
            "out/a b.sarif"
        )
    assert list(tmp_path.glob("mnemo-cache/cache-*.sqlite"))
    # The last event's base had this fault already.
    assert "orphan-ref" in clone.read("out/a b.sarif")
    assert not (tmp_path / "path").exists() and not (tmp_path / "env").exists()


def test_a_default_branch_that_was_not_fetched_never_passes(origin, tmp_path):
    branch, name, payload = events(origin)["new branch"]
    clone, variables = (
        origin.clone(tmp_path / "clone", "-b", branch, "--single-branch"),
        github(tmp_path, name, payload),
    )
    assert "git fetch origin main" in clone.fails(2, "check", "--ci", env=variables)
    clone.report("check", "--ci", "--fetch", env=variables).rejects("frozen-ledger")


@pytest.mark.parametrize("depth", [[], ["--depth=1"]])
def test_a_push_is_not_blamed_for_what_it_merged_from_the_default_branch(origin, tmp_path, depth):
    before = origin.git("rev-parse", "side")
    origin.switch("side").git("merge", "--no-edit", "main")
    clone = origin.commit({"docs/own.md": "§43\n"}).clone(tmp_path / "clone", "-b", "side", *depth)
    variables = github(tmp_path, "push", {"before": before, "ref": "refs/heads/side"})
    clone.report("check", "--ci", "--fetch", env=variables).rejects("orphan-ref docs/own.md")


@pytest.mark.parametrize("how", ["merge", "rebase"])
def test_nor_is_it_before_the_push(origin, how):
    origin.git("update-ref", "refs/remotes/origin/main", "main")
    before = origin.switch("-c", "tidy", "main~").commit({"c.txt": ""}).git("rev-parse", "HEAD")
    origin.git(how, "main")
    variables = {
        "PRE_COMMIT_FROM_REF": before,
        "PRE_COMMIT_TO_REF": "HEAD",
        "PRE_COMMIT_REMOTE_NAME": "origin",
    }
    origin.commit({"docs/own.md": "§43\n"}).report("check", env=variables).rejects(
        "orphan-ref docs/own.md"
    )


def test_a_fast_forward_merge_train(origin):
    origin.git("rebase", "main", "side")
    variables = {
        "CI_MERGE_REQUEST_EVENT_TYPE": "merge_train",
        "CI_MERGE_REQUEST_DIFF_BASE_SHA": origin.git("rev-parse", "main~"),
        "CI_MERGE_REQUEST_TARGET_BRANCH_SHA": origin.git("rev-parse", "main"),
    }
    origin.report("check", "--ci", env=variables).rejects("frozen-ledger")


@pytest.mark.parametrize("depth", [[], ["--depth=1"]])
def test_the_first_push_of_an_orphan_branch(origin, tmp_path, depth):
    origin.switch("--orphan", "pages").commit({"a.md": "[x](no.md)\n"})
    clone = origin.clone(tmp_path / "clone", "-b", "pages", *depth)
    variables = github(tmp_path, "push", {"before": ZEROS, "ref": "refs/heads/pages"})
    clone.report("check", "--ci", "--fetch", env=variables).rejects("broken-link")


@pytest.mark.parametrize("commits_on_main", [0, 60, 90])
def test_fetching_never_shortens_the_clone_nor_fetches_all(docs, tmp_path, commits_on_main):
    def add_commits(count):
        script = f"for n in $(seq {count}); do git commit -q --allow-empty -m $n; done"
        docs.process("sh", "-c", script)

    add_commits(200)
    docs.switch("-c", "side").commit({"docs/own.md": "§43\n"}).switch("main")
    add_commits(commits_on_main)
    clone = docs.clone(tmp_path / "clone", "-b", "side", "--depth=80")
    variables = github(tmp_path, "push", {"before": ZEROS, "ref": "refs/heads/side"})
    clone.report("check", "--ci", "--fetch", env=variables).rejects("orphan-ref docs/own.md")
    assert int(clone.git("rev-list", "--count", "HEAD")) >= 80
    assert clone.git("rev-parse", "--is-shallow-repository") == "true"


def test_nor_does_it_shorten_another_branch(docs, tmp_path):
    docs.process("sh", "-c", "for n in $(seq 150); do git commit -q --allow-empty -m $n; done")
    docs.git("branch", "old", "main~90")
    docs.git("branch", "side", "main~20")
    clone = docs.clone(tmp_path / "clone", "--no-single-branch", "-b", "side", "--depth=3")
    variables = github(tmp_path, "push", {"before": ZEROS, "ref": "refs/heads/side"})
    clone.report("check", "--ci", "--fetch", env=variables).passes()
    assert int(clone.git("rev-list", "--count", "origin/old")) >= 3


def test_the_actions_own_steps_are_pinned_by_commit():
    steps = yaml.safe_load((PROJECT / "ci/action.yml").read_text("utf-8"))["runs"]["steps"]
    pins = [step["uses"].partition("@")[2] for step in steps if "uses" in step]
    assert pins and all(len(pin) == 40 for pin in pins)


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="needs root to give files away")
def test_the_action_in_a_container_whose_user_does_not_own_the_checkout(origin, tmp_path):
    (tmp_path / "mnemo-environment").symlink_to(sys.prefix)
    branch, name, payload = events(origin)["push"]
    clone = origin.clone(tmp_path / "clone", "--branch", branch, "--depth=1")
    clone.process("chown", "-R", "1001", ".")
    assert clone.process("git", "status").status != 0
    variables = {"RUNNER_TEMP": str(tmp_path), **github(tmp_path, name, payload)}
    result = run_step(clone, "Check the change", variables, workspace="docs")
    assert result.status == 1 and "frozen-ledger" in result.out, result
    assert clone.process("git", "status").status != 0
