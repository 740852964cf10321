"""What makes a link's route, anchor or label count as missing."""

import pytest

from harness import TOML

ROUTES = {"docs/a.md": "[b](../b/)\n[gone](../gone/)\n", "docs/b.md": "# B\n"}
LABEL = "See [the reed][reed].\n\n[other]: https://example.com\n"


@pytest.mark.parametrize("style", ["mkdocs", "docusaurus"])
def test_a_style_of_anchors_does_not_stand_for_a_site(repo, style):
    repo.write(ROUTES | {TOML: f'[links]\nslugs = "{style}"\n'})
    repo.audit().rejects("broken-link docs/a.md:1", "broken-link docs/a.md:2")


def test_a_style_of_anchors_gives_a_folder_no_index_page(repo):
    files = {"README.md": "[x](docs/#start)\n", "docs/index.md": "# Start\n"}
    repo.write(files | {TOML: '[links]\nslugs = "mkdocs"\n'})
    repo.audit().rejects("broken-anchor README.md:1")
    repo.write({TOML: '[[sites]]\nkind = "mkdocs"\npages = "docs"\n'}).audit().is_clean()


def test_a_sites_row_has_routes_resolved(repo):
    repo.write(ROUTES | {TOML: '[[sites]]\nkind = "mkdocs"\npages = "docs"\n'})
    repo.audit().rejects("broken-link docs/a.md:2")


def rules_in(repo):
    return [(finding["rule"], finding["path"]) for finding in repo.audit().all]


def test_a_changelog_fragment_may_use_the_labels_of_its_changelog(repo):
    folders = "changelog changelog.d Changes .changeset a/newsfragments news.d news exchanges"
    repo.write({f"{folder}/1.md": LABEL for folder in folders.split()} | {TOML: ""})
    expected = [("undefined-label", "exchanges/1.md"), ("undefined-label", "news/1.md")]
    assert rules_in(repo) == expected


def test_a_plugin_may_define_labels(repo):
    repo.write({TOML: "", "mkdocs.yml": "site_name: A\n", "docs/a.md": LABEL})
    assert rules_in(repo) == [("undefined-label", "docs/a.md")]
    repo.append("mkdocs.yml", "plugins: [autorefs]\n").audit().is_clean()
