"""Files as other editors save them, files that cannot be read, and bad configuration."""

import os

import pytest

from harness import CODE, CONFIG, GUIDE, LOG, MNEMO, SELVEDGE, STORE, TOML, WORKSPACE, store

ENCODINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: b"\xfe\xff" + text.encode("utf-16-be"),
    "utf-16 unmarked": lambda text: text.encode("utf-16-le"),
    "utf-32": lambda text: text.encode("utf-32"),
    "no final newline": lambda text: text.rstrip("\n").encode(),
}


@pytest.mark.parametrize("name", ENCODINGS)
def test_every_input_gives_the_clean_result(repo, name):
    files = WORKSPACE | {
        TOML: CONFIG + CODE + '[digests]\npaths = ["s"]\n',
        "docs/a b/é.md": GUIDE + "\né §42\n",
        STORE: store(entries={"Round 7": {"impact_refs": ["gone"]}}),
        "src/a.py": "x = 1\n# é Round 99\n",
        "s/2026-05/a.md": "---\nsession_id: é\nstatus: draft\n---\n",
    }
    clean = repo.commit(files).write({"LOG.md": LOG.replace(SELVEDGE, "")}).audit().all
    assert len(clean) == 5
    assert (
        repo.write({path: ENCODINGS[name](repo.read(path)) for path in files}).audit().all == clean
    )


def test_binary_files_and_lfs_pointers_are_passed_over_aloud(code):
    pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:0 §42\n"
    report = code.write(
        {"src/a.bin": b"\0Round 99", "docs/a.md": b"\x89\0\xff[a](b)", "docs/b.md": pointer}
    ).check()
    assert "docs/a.md and 1 other file: not scanned" in "".join(report.is_clean().notices)


def test_limits(code):
    code.commit({TOML: CONFIG + CODE + "[limits]\nfile_mb = 0.001\n"})
    code.write({"docs/big.md": "x" * 1001, "src/big.bin": b"\0" * 1001}).append(
        "docs/guide.md", "\n§42\n"
    )
    for report in (code.audit(), code.check()):
        assert "limit of 1,000" in report.rejects("unreadable docs/big.md", "orphan-ref").text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "invalid JSON"),
        ("[]", "top level"),
        ("{}", "has no"),
        ('{"sections": {"a": {}, "a": {}}}', "`a` is repeated"),
        ('{"sections": {"a": {"impact_scope": "b"}}}', "list of strings"),
        ('{"sections": {"a": {"implementations": ["b"]}}}', "objects with `file`"),
        ('{"sections": {"a": {"decision_status": "gone"}}}', "one of active"),
        ("{\n<<<<<<< HEAD\n", "conflict markers"),
        ("[" * 100_000, "nested too deeply"),
        (b"\xff\xfe{", "UTF-16"),
    ],
    ids=range(10),
)
def test_a_corrupt_store_is_one_finding(code, text, cause):
    assert cause in code.write({STORE: text}).check().rejects(f"unreadable {STORE}").only["message"]


def test_what_an_unreadable_file_hides_never_passes(code):
    code.commit({STORE: "{"}).append("SPEC.md", "\nMore.\n").check().passes()
    code.write({"src/a.py": "# Round 99\n"}).check().rejects("unreadable src/a.py:1")
    code.write({"src/a.py": None, STORE: "{ "}).check().rejects(f"unreadable {STORE}")


def test_a_name_that_is_not_utf8(repo):
    (repo.root / os.fsdecode(b"caf\xe9.md")).write_text("[a](gone)")
    assert repo.check().only["path"] == "caf\\xe9.md"


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("[workspce]", "`workspace`"),
        ("[workspace]\ndoc = []", "`docs`"),
        ("docs = []", "under [workspace]"),
        ('[workspace]\ndocs = "a.md"', 'docs = ["a.md"]'),
        ('[workspace]\ndocs = ["../a.md"]', "outside the repository"),
        ('[workspace]\ndocs = ["docs\\guide.md"]', "forward slashes"),
        ("[workspace]\ndocs = [“a.md”]", "straight quotes"),
        ('[code_refs]\npath = ["src"]', "`paths`"),
        ("[code_refs]", "`code_refs.paths` is missing"),
        ('[code_refs]\npaths = []\ncomment_only = "yes"', "true or false"),
        ('[rules]\norphan_ref = "off"', "`orphan-ref`"),
        ('[rules]\norphan-ref = "warning"', "`warn`"),
        ("[rules]\norphan-ref = false", "must be a string"),
        ('[links]\nslugs = "GitLab"', "`gitlab`"),
        ("[limits]\nfile_mb = 0", "above 0"),
        ('[orphan_ledger]\nto = "1"', "[[orphan_ledger]]"),
        ('[[orphan_ledger]]\ndoc = "a"\nfrom = "1"\nto = "2"', "orphan_ledger[1].reason"),
        ("<<<<<<< HEAD", "merge conflict"),
    ],
)
def test_bad_configuration(docs, text, named):
    said = docs.write({TOML: text}).fails(2, "validate-workspace")
    assert TOML in said and named in said


def test_an_invalid_earlier_configuration_gives_way_but_history_still_holds(docs):
    docs.commit({TOML: "["}).write({TOML: CONFIG}).edit("LOG.md", SELVEDGE, "")
    report = docs.check().rejects("frozen-ledger").warns(f"policy-weakened {TOML}")
    assert "earlier configuration is invalid" in report.text


def test_settings_of_rust_mnemosyne(docs):
    text = (
        '[workspace]\nroot = ".."\ndocs = ["SPEC.md"]\ndefault_doc = "SPEC.md"\n[schema]\nmedium_name = "x"\n'
        '[plugins.set_equality_validator]\npaths = ["src"]\nexternal_section_prefixes = ["W3"]\n'
        '[commit_ledger]\nseverity = "warn"\n'
    )
    report = docs.commit(
        {TOML: None, ".mnemosyne/config.toml": text, "src/a.py": "# W3 §8\n# §9\n"}
    ).audit()
    assert "commit_ledger" in report.rejects("citation-missing src/a.py:2").notices[0]


def test_an_unstaged_configuration_is_pointed_out(repo):
    assert "git add" in repo.write({TOML: CONFIG}).report("check").notices[0]


@pytest.mark.parametrize(
    ("pattern", "checked"),
    [
        ("*.md", ["a.md"]),
        ("**/*.md", ["[x]/d.md", "a.md", "b/b.md", "b/c/c.md"]),
        ("b", ["b/b.md", "b/c/c.md"]),
        (".\\\\b\\\\*.md", ["b/b.md"]),
        ("*/c/", ["b/c/c.md"]),
        ("[x]", ["[x]/d.md"]),
    ],
)
def test_patterns(repo, pattern, checked):
    repo.write(dict.fromkeys(["a.md", "b/b.md", "b/c/c.md", "b/c.txt", "[x]/d.md"], "§1"))
    assert [
        each["path"]
        for each in repo.write({TOML: f'[workspace]\ndocs = ["{pattern}"]'}).audit().all
    ] == checked


def test_a_legacy_locale_still_opens_any_file_name(repo):
    legacy = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    repo.write({"Café.md": "[a](gone.md)\n"})
    result = repo.process(*MNEMO, "validate-workspace", env=legacy)
    assert result.status == 1 and "Café.md:1:1: reject[broken-link]" in result.out
