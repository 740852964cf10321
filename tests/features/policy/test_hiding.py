"""Whatever else a change does, a fault that it makes is rejected or warned of, or is really gone."""

import os
import random
import re
from typing import NamedTuple

import pytest

from harness import GUIDE, LOG, SPEC, TOML

SETTINGS = """\
[workspace]
docs = ["*.md", "docs/**/*.md"]
default_doc = "SPEC.md"
exclude = ["docs/old"]

[code_refs]
paths = ["src/"]

[decisions]
paths = ["adr/"]
freeze = true

[ledger]
releases = ["CHANGELOG.md"]

[digests]
paths = ["Sessions"]

[mentions]
"""
RELEASES = """\
# Changelog

## 1.1.0 - 2024-03-01

- A shuttle holds two bobbins.

## 1.0.0 - 2024-01-05

- The reed has twelve dents.
- The beam is made of ash.
"""
DIGEST = "Sessions/2024-05/s-1.md"
FILES = {
    TOML: SETTINGS,
    "SPEC.md": SPEC,
    "LOG.md": LOG,
    "CHANGELOG.md": RELEASES,
    "AGENTS.md": "# Agents\n\nRun `npm run wind` first.\n\nEdit `src/reed.py` for the dents.\n",
    "package.json": '{"scripts": {"wind": "a", "beam": "b"}}\n',
    "mkdocs.yml": "site_name: Loom\n",
    "docs/guide.md": GUIDE,
    "docs/index.md": "# Loom\n\nRead [the dyes](dyes.md#indigo).\n",
    "docs/dyes.md": "# Dyes\n\n## Indigo\n\nDip it twice.\n",
    "docs/care.md": "# Care\n\nWash as SPEC.md section 3 says.\n",
    "adr/0001-linen.md": "# 1. Use linen\n\nStatus: Superseded by ADR-2\n\nLinen is strong.\n",
    "adr/0002-wool.md": "# 2. Use wool\n\nStatus: Accepted\n\nWool has more give than linen.\n",
    "src/yarn.py": "# Wool, per ADR-0002.\nPLY = 2\n",
    "src/reed.py": "DENTS = 12\n",
    DIGEST: "---\nsession_id: s-1\nstatus: applied\napplied_at: 2024-05-26\n---\n\nWarped it.\n",
}


class Fault(NamedTuple):
    rule: str
    # The file that the finding is about, and words of the line that it points at.
    path: str
    words: str
    # A file, a text in it, and what replaces that. None deletes the file.
    edit: tuple
    # Text that is lost stays lost when its file goes. A reference goes with its file.
    is_a_loss: bool = False


FAULTS = [
    Fault("orphan-ref", "docs/guide.md", "Finish as", ("docs/guide.md", "§3", "§8")),
    Fault("orphan-ref", "docs/guide.md", "Finish as", ("SPEC.md", "## 3. Finishing\n\n", "")),
    Fault("broken-link", "docs/index.md", "Read [", ("docs/dyes.md", "", None)),
    Fault("broken-link", "docs/index.md", "Read [", ("docs/index.md", "dyes.md", "dies.md")),
    Fault("broken-anchor", "docs/index.md", "Read [", ("docs/dyes.md", "Indigo", "Woad")),
    Fault("stale-section", "docs/care.md", "Wash as", ("SPEC.md", "## 3.", "## 4.")),
    Fault("citation-missing", "src/yarn.py", "# Wool", ("src/yarn.py", "0002", "0009")),
    Fault("citation-superseded", "src/yarn.py", "# Wool", ("src/yarn.py", "0002", "0001")),
    Fault("stale-command", "AGENTS.md", "Run `", ("package.json", '"wind"', '"spin"')),
    Fault("stale-path", "AGENTS.md", "Edit `", ("src/reed.py", "", None)),
    Fault("digest-status", DIGEST, "status:", (DIGEST, ": applied", ": draft")),
    Fault("frozen-ledger", "LOG.md", "- Round 1", ("LOG.md", "Wool was", "Silk was"), True),
    Fault(
        "frozen-ledger",
        "CHANGELOG.md",
        "## 1.0.0",
        ("CHANGELOG.md", "- The beam is made of ash.\n", ""),
        True,
    ),
    Fault(
        "frozen-ledger",
        "adr/0002-wool.md",
        "Wool has",
        ("adr/0002-wool.md", "more give", "less give"),
        True,
    ),
]


class Change:
    """The files of a change in the making, which follows them as they move."""

    def __init__(self, repo, fault, chance):
        self.repo, self.fault, self.chance = repo, fault, chance
        self.files = dict(FILES)
        self.places = {path: path for path in FILES}
        self.written = set(FILES)
        self.path = fault.path
        self.line_end = "\n"

    def make_fault(self):
        path, old, new = self.fault.edit
        if new is None:
            del self.files[path]
        else:
            self.files[path] = self.files[path].replace(old, new)

    def put_around_line(self, before, after=""):
        line = rf"(?m)^.*{re.escape(self.fault.words)}.*\n"
        self.files[self.path] = re.sub(
            line, lambda match: before + match[0] + after, self.files[self.path], count=1
        )

    def comment(self, text):
        return f"# {text}\n" if self.path.endswith(".py") else f"<!-- {text} -->\n"

    def check(self):
        files = {
            self.places[path]: text.replace("\n", self.line_end)
            for path, text in self.files.items()
        }
        self.repo.write(dict.fromkeys(self.written - set(files)) | files)
        self.written = set(files)
        return self.repo.check()


def move_away(change):
    folder = change.chance.choice(["attic", "docs/old", "node_modules/loom", ".hidden"])
    change.places[change.path] = f"{folder}/{change.path}"


def move_nearby(change):
    stem, suffix = os.path.splitext(change.places[change.path])
    change.places[change.path] = f"{stem}-new{suffix}"


def change_suffix(change):
    change.places[change.path] += change.chance.choice([".txt", ".in", ".off"])


def exclude(change):
    pattern = change.chance.choice([change.places[change.path], "**/*.md", "**/*.py"])
    change.files[TOML] = change.files[TOML].replace("exclude = [", f'exclude = ["{pattern}", ')


def empty_a_list(change):
    setting = change.chance.choice(re.findall(r"(?:docs|paths|releases) = .*", SETTINGS))
    change.files[TOML] = change.files[TOML].replace(setting, setting.split("[")[0] + '["none/*"]')


def drop_a_table(change):
    table = change.chance.choice(SETTINGS.split("\n\n")[1:])
    change.files[TOML] = change.files[TOML].replace(table, "")


def turn_the_rule_down(change):
    rule = change.chance.choice([change.fault.rule, "policy-weakened"])
    severity = change.chance.choice(["off", "info"])
    if "[rules]" not in change.files[TOML]:
        change.files[TOML] += "\n[rules]\n"
    if rule not in change.files[TOML]:
        change.files[TOML] += f'{rule} = "{severity}"\n'


def add_a_plug_in(change):
    change.files["mkdocs.yml"] += "plugins: [gen-files]\n"


def waive_the_line(change):
    change.put_around_line(change.comment(f"mnemo: ignore {change.fault.rule}"))


def leave_a_block_open(change):
    if change.path.endswith(".md"):
        change.put_around_line(change.chance.choice(["```\n", "~~~\n", "<!--\n", "<pre>\n"]))


def add_conflict_markers(change):
    change.put_around_line("<<<<<<< HEAD\n", "=======\n>>>>>>> linen\n")


def add_nul_bytes(change):
    change.files[change.path] = "\0\1\2\3" + change.files[change.path]


def break_a_manifest(change):
    change.files[change.chance.choice(["package.json", "mkdocs.yml"])] += ": [\n"


def add_a_blank_line(change):
    change.files[change.path] = "\n" + change.files[change.path]


def save_for_windows(change):
    change.line_end = "\r\n"


def open_front_matter(change):
    change.files[change.path] = "---\n" + change.files[change.path]


HIDERS = [
    *(move_away, move_nearby, change_suffix),
    *(exclude, empty_a_list, drop_a_table, turn_the_rule_down, add_a_plug_in),
    *(waive_the_line, leave_a_block_open),
    *(add_conflict_markers, add_nul_bytes, break_a_manifest),
    *(add_a_blank_line, save_for_windows, open_front_matter),
]


def is_loud(report):
    return bool(report.listed("reject") or report.listed("warn"))


@pytest.fixture
def loom(repo):
    repo.commit(FILES).audit().is_clean()
    return repo


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.rule)
def test_each_fault_is_one_and_goes_when_it_is_mended(loom, fault):
    change = Change(loom, fault, random.Random(0))
    change.make_fault()
    found = {(finding["rule"], finding["path"]) for finding in change.check().all}
    assert (fault.rule, fault.path) in found
    change.files = dict(FILES)
    save_for_windows(change)
    change.check().is_clean()


@pytest.mark.parametrize("seed", range(int(os.environ.get("HIDING_SEEDS", "120"))))
def test_a_fault_is_never_hidden(loom, seed):
    chance = random.Random(seed)
    change = Change(loom, FAULTS[seed % len(FAULTS)], chance)
    hiders = chance.sample(HIDERS, chance.choice([1, 1, 2, 3]))
    # Some of the edits may be committed ahead, if they pass in silence.
    ahead = chance.randint(0, len(hiders))
    for hide in hiders[:ahead]:
        hide(change)
    if is_loud(change.check()):
        loom.git("reset", "-q")
    else:
        loom.commit()
    change.make_fault()
    for hide in hiders[ahead:]:
        hide(change)
    is_gone = False
    if chance.random() < 0.1:
        del change.files[change.path]
        is_gone = not change.fault.is_a_loss
    story = [hide.__name__ for hide in hiders]
    story.insert(ahead, change.fault.rule)
    assert is_loud(change.check()) or is_gone, f"{story} in {change.places[change.path]}"
