"""The word lists and special cases by which mnemo edits statuses, YAML and hooks."""

import json

import pytest

from mnemo.core.edit.textfile import with_splices
from mnemo.core.model.facts import Status
from mnemo.core.model.refs import Splice
from mnemo.core.snapshot.dates import today
from mnemo.features.decisions.status_text import fill_in_successor, set_in_body
from mnemo.rewriting import yamltext
from mnemo.rewriting.quoting import quoted_in
from mnemo.setup.hooks import script
from mnemo.setup.hooks.command import calls_check
from mnemo.setup.hooks.missing import install_guard


class OneText:
    """Stands in for a rewriter that has a single file."""

    def __init__(self, text):
        self._text = text.encode()
        self._splices = []

    def text(self, path):
        return self._text

    def replace(self, path, start, end, text):
        self._splices.append(Splice(start, end, text))

    def result(self):
        return with_splices(self._text, self._splices).decode()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("☐ Proposed ☑ Accepted ☐ Rejected", "☐ Proposed ☑ Gone ☐ Rejected"),
        ("⬜ Proposed ☒ Accepted ⬜ Rejected", "⬜ Proposed ☒ Gone ⬜ Rejected"),
        ("State: Accepted<br>Ann", "State: Gone<br>Ann"),
        ("Status: Accepted\\", "Status: Gone\\"),
        ("Status: Accepted. Owner: Ann", "Status: Gone. Owner: Ann"),
        ("Status: Accepted. Reason: cost", "Status: Gone"),
        ("Status: Accepted. Note: for a year", "Status: Gone"),
        ("Status: Accepted. Why: cost", "Status: Gone"),
        ("Status: Accepted. Supersedes: ADR-3", "Status: Gone. Supersedes: ADR-3"),
    ],
)
def test_where_a_status_starts_and_ends(old, new):
    assert with_new_status(old) == new


def test_a_table_with_a_when_column_is_a_history():
    table = "| When | Status |\n|--|--|\n| 2024-03-01 | Accepted |"
    assert with_new_status(table) == f"{table}\n| {today()} | Gone |"


def with_new_status(text):
    rewriter = OneText(text)
    start = text.encode().index(b"Accepted")
    set_in_body(rewriter, "a.md", Status(start=start, end=start + len("Accepted")), "Gone")
    return rewriter.result()


@pytest.mark.parametrize("placeholder", ["N/A", "NA", "None", "TBD", "-", "—"])
def test_a_placeholder_for_the_successor_is_filled_in(placeholder):
    rewriter = OneText(f"Superseded by: {placeholder}\n")
    fill_in_successor(rewriter, "a.md", "ADR-2")
    assert rewriter.result() == "Superseded by: ADR-2\n"


@pytest.mark.parametrize("placeholder", ["", "~", "null", "None", "N/A"])
def test_a_placeholder_in_front_matter_is_no_first_item(placeholder):
    assert yamltext.with_field_item(f"a: {placeholder}\n", "a", "b").split() == ["a:", "b"]


@pytest.mark.parametrize("word", ["true", "False", "null", "yes", "No", "on", "off", "y", "n"])
def test_a_word_that_yaml_takes_for_no_string_is_quoted(word):
    assert yamltext.fields_as_yaml({"a": word}) == f'a: "{word}"\n'


@pytest.mark.parametrize(
    ("syntax", "text", "name", "escaped"),
    [
        ("markdown", "import a from 'OLD'", "it's", "it\\'s"),
        ("markdown", "export { a } from 'OLD'", "it's", "it\\'s"),
        ("markdown", "} from 'OLD'", "it's", "it\\'s"),
        ("markdown", "<img src={require('OLD')} />", "it's", "it\\'s"),
        ("markdown", "A letter from 'OLD'", "it's", "it's"),
        ("javascript", "a = `OLD`", "${b}", "\\${b}"),
    ],
)
def test_a_name_is_escaped_in_javascript_s_strings(syntax, text, name, escaped):
    start = text.index("OLD")
    splice = Splice(start, start + len("OLD"), name)
    is_doc = syntax == "markdown"
    assert quoted_in(text.encode(), syntax, is_doc, [splice]) == [splice._replace(text=escaped)]


PLAINLY = '    "$earlier" "$@" || exit'
SOURCED = '. "$earlier"'
THROUGH_A_LINK = "ln -s"


@pytest.mark.parametrize(
    ("earlier", "way"),
    [
        ("#!/bin/sh\nmake lint\n", PLAINLY),
        ('#!/bin/sh\nrun "$(basename "$0")"\n', SOURCED),
        ('#!/bin/bash\nrun "${0##*/}"\n', SOURCED),
        ('#!/bin/sh\n. "$(dirname "$0")/husky.sh"\n', SOURCED),
        ('#!/bin/bash\nbasename "$BASH_SOURCE"\n', THROUGH_A_LINK),
        ('#!/bin/sh\nbasename "$0"; dirname "$(readlink "$0")"\n', THROUGH_A_LINK),
        ('#!/bin/sh\nbasename "$0"; dirname "$(realpath "$0")"\n', THROUGH_A_LINK),
        ("#!/usr/bin/python3\nrun(sys.argv[0])\n", THROUGH_A_LINK),
        ("#!/usr/bin/python3\nrun(sys.argv[0], dirname(__file__))\n", PLAINLY),
        ("#!/usr/bin/ruby\nrun $PROGRAM_NAME\n", THROUGH_A_LINK),
        ("#!/usr/bin/ruby\nrun $PROGRAM_NAME, __dir__\n", PLAINLY),
    ],
)
def test_how_the_earlier_hook_is_run(earlier, way):
    assert way in script.with_check(script.SHEBANG, "", "pre-commit", earlier, is_shared=False)


@pytest.mark.parametrize(
    ("text", "workspace", "is_checked"),
    [
        ('"C:/bin/mnemo.exe" check', "", True),
        ("cd docs && mnemo check", "docs", True),
        ("mnemo -C docs check", "docs", True),
        ("mnemo check --workspace=docs", "", False),
        ("exec 1>&2\nmnemo check", "", True),
        ("exec lint\nmnemo check", "", False),
        ("# mnemo check", "", False),
    ],
)
def test_which_scripts_check_a_workspace(text, workspace, is_checked):
    assert calls_check(text, workspace) == is_checked


def test_husky_s_folder_is_read_from_the_package_s_setup(repo):
    package = '{"scripts": {"postinstall": "husky install .config/hooks"}}\n'
    repo.commit({"package.json": package, ".config/hooks/pre-commit": "#!/bin/zsh\nlint\n"})
    repo.ok("install-hooks")
    assert (
        repo.read(".config/hooks/pre-commit")
        == f"#!/bin/zsh\n{install_guard()}\nmnemo check || exit $?\nlint\n"
    )


def test_husky_4_gets_the_check_in_the_package(repo):
    repo.commit({"package.json": '{"husky": {"hooks": {"pre-commit": "lint"}}}\n'})
    repo.ok("install-hooks")
    assert json.loads(repo.read("package.json"))["husky"]["hooks"] == {
        "pre-commit": f"{install_guard()}; mnemo check || exit $?; lint",
        "pre-merge-commit": f"{install_guard()}; mnemo check",
    }


def test_only_a_forge_s_url_names_a_file_at_the_top(repo):
    urls = [
        "https://github.com/a/b/blob/main/old.md",
        "https://raw.githubusercontent.com/a/b/main/old.md",
        "https://example.org/a/b/old.md",
    ]
    repo.commit({"old.md": "# A\n", "urls.txt": "\n".join(urls) + "\n"})
    output = repo.ok("mv", "old.md", "new.md").err
    assert "urls.txt:1:" in output and "urls.txt:2:" in output
    assert "urls.txt:3:" not in output
