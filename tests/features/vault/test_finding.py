"""How `init` tells where a vault is."""

from mnemo.features.vault.finding import find_vault


def vault_in(docs, obsidian_folders=()):
    texts = {path: text.encode() for path, text in docs.items()}
    return find_vault(
        list(docs),
        texts,
        list(obsidian_folders),
        lambda folder: any(path.startswith(f"{folder}/") for path in docs),
    )


def plain_docs(folder, count):
    return {f"{folder}/plain{n}.md": "" for n in range(count)}


def test_readmes_and_hidden_docs_make_no_vault():
    assert vault_in({"README.md": "[[a]]", ".github/b.md": "[[a]]", "a.md": ""}) is None


def test_only_docs_named_in_capitals_may_lie_beside_a_vault():
    notes = {"notes/a.md": "[[b]]", "notes/b.md": "[[a]]"}
    assert vault_in(notes | {"README.md": ""}).root == "notes"
    assert vault_in(notes | {"Inbox.md": ""}).root == ""


def test_a_small_share_of_linked_notes_counts_only_if_they_are_many():
    def notes(count):
        return {f"notes/{n}.md": "[[plain0]]" for n in range(count)} | plain_docs("notes", 200)

    assert vault_in(notes(49)) is None
    assert vault_in(notes(50)).root == "notes"


def test_the_largest_vault_is_chosen_unless_one_is_in_english():
    docs = plain_docs("de", 2) | plain_docs("fr", 3) | plain_docs("en", 1)
    assert vault_in(docs, ["de", "fr"]).root == "fr"
    vault = vault_in(docs, ["de", "en", "fr"])
    assert (vault.root, vault.others) == ("en", ("fr", "de"))


def test_folders_that_link_to_each_other_are_one_vault():
    docs = {"de/a.md": "[[a]] " * 50, "fr/b.md": "[[b]] " * 50}
    assert vault_in(docs).others == ("fr",)
    assert vault_in(docs | {"fr/c.md": "[[a]] [[a]]"}).root == ""


def test_a_wiki_has_sources_and_a_dated_log():
    docs = {"raw/a.md": "", "log.md": "Undated.", "wiki/log.md": "## [2026-05-01] ingest\n"}
    vault = vault_in(docs, [""])
    assert (vault.wiki.sources, vault.wiki.log) == (("raw",), "wiki/log.md")
