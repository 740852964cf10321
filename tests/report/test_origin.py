"""The page says what it was made from."""

import shutil

from playwright.sync_api import expect

from harness import TOML


def test_the_page_names_its_commit_and_uncommitted_edits(docs, opened):
    commit = docs.process("git", "rev-parse", "HEAD").out[:12]
    # An earlier report in the working tree is no edit.
    docs.ok("report")
    expect(opened(docs).locator("#origin")).to_have_text(f"Made from commit {commit}.")
    docs.append("SPEC.md", "More.\n").write({"LOG.md": None, "new.html": "<p>"})
    expect(opened(docs).locator("#origin")).to_have_text(
        f"Made from commit {commit}, with uncommitted edits to 3 files."
    )


def test_a_page_with_no_commit_to_name(repo, opened):
    repo.write({TOML: "", "a.md": "# A\n"})
    expect(opened(repo).locator("#origin")).to_have_text("Made before the first commit.")
    shutil.rmtree(repo.root / ".git")
    expect(opened(repo).locator("#origin")).to_have_text("Made outside git, so from no commit.")
