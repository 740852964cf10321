"""Sites, mentions, series and vaults give the same findings with and without the cache."""

import random

import pytest

from harness import CODE, TOML

SITE_LINES = [
    *("# Topic", "## Step {#own}", "[a](/a#topic)", "[b](./sub/b)", "[c](../a.md#own)", "[d](/logo.png)"),
    *("<!--@include: ./part.md-->", "[e](/sub/b.html#step)", "[f](#topic)", '--8<-- "docs/part.md"'),
]  # fmt: skip
SPHINX_LINES = ["Topic\n=====", ".. _mark:", ":ref:`mark`", ":doc:`a`", "`Topic`_", ".. include:: a.rst", ".. toctree::\n\n   b"]  # fmt: skip
MENTIONS = ["See `src/a.py`.", "Call `fire_up()`.", "At src/b.py:2.", "Run `npm run glaze`.", "REQ-1", "REQ-2"]  # fmt: skip
SOURCE = ["def fire_up(): ...", "def cool_down(): ...", "# REQ-1", "# See src/b.py.", "# :ref:`mark`"]  # fmt: skip
NOTES = ["[[Ione]]'s blue eyes.", "Marek had green eyes.", "[[2031-01-02]]", "[[Guild]]", "# Top", '```dataview\nLIST FROM "p"\n```']  # fmt: skip
PEOPLE = [f"---\nid: {n}\neyes: {e}\nfaction: {f}\n---\n" for n, e, f in [(1, "blue", "Guild"), (1, "green", "Marek"), (2, "green", "")]]  # fmt: skip
TYPES = """[vault]
[[vault.types]]
name = "person"
paths = ["p/**"]
facts = ["eyes"]
links = { faction = "faction" }
[[vault.types]]
name = "faction"
paths = ["Guild.md"]
"""
PAGES = dict.fromkeys(["docs/a.md", "docs/sub/b.md", "docs/part.md", "docs/index.md"], SITE_LINES)
# For each kind: the configuration, the files made of several pieces, and those that are one.
WORLDS = {
    "vitepress": (
        "",
        PAGES,
        {
            "docs/.vitepress/config.js": ["export default {}", "export default { srcDir: 'sub', themeConfig: { nav: [{ link: '/b' }] } }"],
            "docs/public/logo.png": ["x"],
        },
    ),
    "mkdocs": ("", PAGES, {"mkdocs.yml": ["nav: [a.md]", "nav: [sub/b.md]\nmarkdown_extensions: [attr_list, pymdownx.snippets]"]}),
    "sphinx": (CODE, dict.fromkeys(["d/a.rst", "d/b.rst", "d/index.rst"], SPHINX_LINES) | {"src/a.py": SOURCE}, {"d/conf.py": ["project = 'a'\nextensions = []"]}),
    "mentions and series": (
        f'[mentions]\n{CODE}[[series]]\nprefix = "REQ"\npaths = ["specs/"]\n',
        {"AGENTS.md": MENTIONS, "README.md": MENTIONS, "src/a.py": SOURCE, "src/b.py": SOURCE, "specs/a.md": ["## REQ-1 Heat", "## REQ-2 Cool", "It must."]},
        {"package.json": ['{"scripts": {"glaze": "a"}}', '{"scripts": {"dip": "a"}}']},
    ),
    "vault": (
        TYPES,
        dict.fromkeys(["One.md", "Two.md", "Guild.md"], NOTES),
        {"p/Ione.md": PEOPLE, "p/Marek.md": PEOPLE, ".obsidian/daily-notes.json": ["{}", '{"format": "DD"}']},
    ),
}  # fmt: skip


@pytest.mark.slow
@pytest.mark.parametrize("kind", WORLDS)
def test_cached_and_uncached_findings_are_equal(repo, kind):
    chance, (settings, pieced, whole), rules = random.Random(kind), WORLDS[kind], set()

    def content(path):
        pieces = chance.sample(pieced[path], 3) if path in pieced else [chance.choice(whole[path])]
        return "\n\n".join(pieces) + "\n"

    files = [*pieced, *whole]
    repo.commit({TOML: settings} | {path: content(path) for path in files})
    for _ in range(25):
        for path in chance.sample(files, 2):
            is_deleted = chance.random() < 0.25 and (repo.root / path).exists()
            repo.write({path: None if is_deleted else content(path)})
        found = repo.check()
        assert found.text == repo.report("check", "--no-cache").text
        assert repo.commit().audit().text == repo.report("validate-workspace", "--no-cache").text
        rules.update(each["rule"] for each in found.all)
    assert len(rules) > 1
