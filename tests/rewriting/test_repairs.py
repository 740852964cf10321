"""`fix`, `rename-section` and `renumber-decision`."""

import pytest

from harness import CODE, CONFIG, GUIDE, LOG, SPEC, TOML, store


class TestFix:
    @pytest.mark.parametrize(
        ("old", "new"),
        [
            ("[a](../SPEC.md#1-warp 'SPEC.md')", "[a](../new%20home/SPEC.md#1-warp 'SPEC.md')"),
            ("[SPEC.md](/SPEC.md?plain=1)", "[SPEC.md](/new%20home/SPEC.md?plain=1)"),
            ("[a][b] [b]\n\n[b]: <../SPEC.md>", "[a][b] [b]\n\n[b]: <../new%20home/SPEC.md>"),
            (
                "<a href='../SPEC.md'>`../SPEC.md`</a>",
                "<a href='../new%20home/SPEC.md'>`../SPEC.md`</a>",
            ),
        ],
    )
    def test_moved_target(self, repo, old, new):
        repo.commit({"SPEC.md": SPEC, "docs/a.md": old}).move("SPEC.md", "new home/SPEC.md").ok(
            "fix", "--apply"
        )
        assert repo.read("docs/a.md") == new

    def test_moved_source_and_folder(self, repo):
        repo.commit(
            {
                "a.md": "Some words.\n\n[b](./b.md) [c](img/) ![d](img/d.png)",
                "b.md": "",
                "img/d.png": b"\0",
            }
        )
        repo.move("a.md", "docs/a.md").move("img", "art").ok("fix", "--apply")
        assert repo.read("docs/a.md").endswith("[b](../b.md) [c](../art/) ![d](../art/d.png)")

    def test_renamed_heading_in_docs_and_comments(self, docs):
        docs.commit(
            {
                TOML: CONFIG + CODE,
                "docs/a.md": "[a](guide.md#start)",
                "src/a.py": "# docs/guide.md#start\n",
            }
        )
        docs.edit("docs/guide.md", "## Start", "## Première étape").ok("fix", "--apply")
        assert (docs.read("docs/a.md"), docs.read("src/a.py")) == (
            "[a](guide.md#première-étape)",
            "# docs/guide.md#première-étape\n",
        )

    def test_a_comment_follows_the_doc_that_it_cites(self, docs):
        source = '# docs/guide.md#start, other/doc.md#start\nX = "docs/guide.md#start"\n'
        docs.commit({TOML: CONFIG + CODE, "src/a.py": source})
        docs.move("docs/guide.md", "docs/how/guide.md").ok("fix", "--apply")
        assert docs.read("src/a.py") == source.replace("docs/", "docs/how/", 1)

    def test_the_configuration_follows_what_it_names(self, docs):
        config = "# Mine.\r\n" + (CONFIG + CODE).replace('"LOG.md"', "'LOG.md'").replace(
            "\n", "\r\n"
        )
        docs.commit({TOML: config, "src/a.py": "# §3\n"})
        docs.move("SPEC.md", "spec/main.md").move("src", "lib").move("docs", "manual")
        docs.move("LOG.md", "past.md").edit("spec/main.md", "## 3.", "## 4.")
        hints = [each["hint"] for each in docs.check().all if each["rule"] == "missing-input"]
        assert "it is now `spec/main.md`; `mnemo fix --apply` rewrites it" in hints
        docs.ok("fix", "--apply")
        for old, new in [
            ("SPEC", "spec/main"),
            ("src/", "lib/"),
            ("docs/", "manual/"),
            ("LOG", "past"),
        ]:
            config = config.replace(old, new)
        assert (docs.read(TOML), docs.read("lib/a.py")) == (config, "# §4\n")
        docs.check().is_clean()

    def test_a_deleted_input_is_left(self, docs):
        assert "left: mnemosyne.toml:2" in docs.write({"LOG.md": None}).ok("fix", "--apply").err
        assert docs.read(TOML) == CONFIG

    def test_it_prints_a_diff_that_applies(self, docs):
        docs.edit("SPEC.md", "## 3.", "## 5.")
        assert docs.process("git", "apply", input=docs.ok("fix").out).status == 0
        assert docs.read("docs/guide.md") == GUIDE.replace("§3", "§5")

    @pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
    def test_only_the_reference_s_bytes_change(self, docs, encoding):
        text = "é §3\r\n`§3`\né\r§3"
        docs.write({"docs/a.md": text.encode(encoding)})
        (docs.root / "docs/a.md").chmod(0o755)
        docs.commit().edit("SPEC.md", "## 3.", "## 10.").ok("fix", "--apply")
        assert (docs.root / "docs/a.md").read_bytes() == "é §10\r\n`§3`\né\r§10".encode(encoding)
        assert (docs.root / "docs/a.md").stat().st_mode & 0o777 == 0o755

    def test_doubt_is_listed_not_guessed(self, repo):
        repo.commit({"a.md": "[x](b.md) [y](c.md#one)", "b.md": SPEC, "c.md": "# One\n"})
        repo.write({"b.md": None, "d.md": SPEC, "e.md": SPEC, "c.md": "# Two\n\n# Three\n"})
        said = repo.ok("fix", "--apply").err
        assert repo.read("a.md") == "[x](b.md) [y](c.md#one)" and said.count("left: a.md:1") == 2

    def test_frozen_words_are_left(self, docs):
        docs.commit({"docs/a.md": "<!-- mnemo: frozen-list x -->\n- §3\n\n§3\n"}).edit(
            "SPEC.md", "## 3.", "## 5."
        )
        assert "frozen text" in docs.ok("fix", "--apply").err
        assert docs.read("docs/a.md").endswith("- §3\n\n§5\n")


class TestRenameSection:
    def test_subsections_runs_links_and_rows_follow(self, docs):
        row = '[[orphan_ledger]]\ndoc = "SPEC.md"\nfrom = "2.1"  # here\nto = "9"\nreason = "r"\n'
        text = "§2, §§1, 2, §2/2.1, §1–§2.1, [a](../SPEC.md#21-shuttles), §21 <!-- mnemo: ignore orphan-ref -->"
        log = LOG + "- Round 3: changed §2\n"
        docs.commit(
            {
                TOML: CONFIG + row,
                "docs/a.md": text,
                "LOG.md": log,
                "SPEC.md": SPEC.replace("colour", "§9"),
            }
        )
        docs.ok("rename-section", "2", "§7")
        assert docs.read("docs/a.md").startswith(
            "§7, §§1, 7, §7/7.1, §1–§7.1, [a](../SPEC.md#71-shuttles), §21"
        )
        assert "### 7.1 Shuttles" in docs.read("SPEC.md") and docs.read("LOG.md") == log
        assert docs.read(TOML) == CONFIG + row.replace("2.1", "7.1")
        docs.check().passes()

    def test_a_heading_without_a_number(self, docs):
        docs.commit({"docs/guide.md": GUIDE + "\n§guide/start, [a](#start)\n"}).ok(
            "rename-section", "guide/start", "First steps"
        )
        assert docs.read("docs/guide.md").endswith(
            "## First steps\n\nFinish as §3 says.\n\n§guide/first-steps, [a](#first-steps)\n"
        )

    @pytest.mark.parametrize(
        ("arguments", "files", "reason"),
        [
            (["9", "8"], {}, "not a section"),
            (["3", "1"], {}, "duplicate-id"),
            (["3", "x y"], {}, "not a section number"),
            (["3", "7"], {"docs/a.md": "## 3. Other"}, "ambiguous"),
            (["3", "7"], {"docs/a.md": "§3.b"}, "orphan-ref"),
            (["3", "7"], {"docs/a.md": "## 7. Mine\n\n§3"}, "would lead to"),
            (["3", "1", "--doc", "docs/a.md"], {"docs/a.md": "## 3. Mine\n\n§1"}, "would lead to"),
        ],
    )
    def test_refusal_changes_nothing(self, docs, arguments, files, reason):
        assert reason in docs.commit(files).fails(1, "rename-section", *arguments)


class TestRenumberDecision:
    def test_every_spelling_follows(self, adrs):
        files = {
            "adr/0001-linen.md": "---\nstatus: superseded by [0002](0002-wool.md)\n---\n",
            "adr/0003-flax.md": "Status: Superseded by ADR-002\n",
            "adr/0002-wool.md": "---\nid: 0002\n---\n# ADR-0002: Use 2 plies\n",
            "README.md": "[0002](adr/0002-wool.md), ADR 2, ADRs 0001/0002, `ADR-2`, 2 plies",
            "src/yarn.py": "# ADR-0002\nx = 'ADR-0002'\n",
        }
        adrs.commit(files).ok("renumber-decision", "adr/0002-wool.md", "12")
        assert {path: text.decode() for path, text in adrs.files().items() if path != TOML} == {
            "adr/0001-linen.md": "---\nstatus: superseded by [0012](0012-wool.md)\n---\n",
            "adr/0003-flax.md": "Status: Superseded by ADR-012\n",
            "adr/0012-wool.md": "---\nid: 0012\n---\n# ADR-0012: Use 2 plies\n",
            "README.md": "[0012](adr/0012-wool.md), ADR 12, ADRs 0001/0012, `ADR-2`, 2 plies",
            "src/yarn.py": "# ADR-0012\nx = 'ADR-0002'\n",
        }

    @pytest.mark.parametrize("concluded", [False, True])
    def test_two_branches_took_one_number(self, adrs, concluded):
        adrs.switch("-c", "side").commit(
            {"adr/0003-silk.md": "# 3. Silk\n\nIt shines.\n", "src/silk.py": "# ADR-3\n"}
        )
        adrs.switch("main").commit(
            {"adr/0003-hemp.md": "# 3. Hemp\n\nIt lasts.\n", "src/hemp.py": "# ADR-3\n"}
        )
        adrs.switch("side").git("merge", "main", *([] if concluded else ["--no-commit"]))
        assert "src/hemp.py:1" in adrs.ok("renumber-decision", "adr/0003-silk.md", "4").err
        assert (adrs.read("src/silk.py"), adrs.read("src/hemp.py")) == ("# ADR-4\n", "# ADR-3\n")
        adrs.audit().is_clean()

    def test_after_a_rebase_only_its_own_citations_move(self, adrs):
        adrs.switch("-c", "side")
        for name in ("hemp", "silk"):
            adrs.commit({f"adr/0003-{name}.md": f"# 3. {name}\n", f"src/{name}.py": "# ADR-3\n"})
        adrs.commit({"src/late.py": "# ADR-3\n", "a.md": "[ADR-3](adr/0003-silk.md)"})
        said = adrs.ok("renumber-decision", "adr/0003-silk.md", "4").err
        assert (
            "src/late.py:1:3: history does not show" in said and "src/hemp.py:1:3: it came" in said
        )
        assert [adrs.read(f"src/{name}.py")[-2] for name in ("hemp", "silk", "late")] == [
            "3",
            "4",
            "3",
        ]
        assert adrs.read("a.md") == "[ADR-4](adr/0004-silk.md)"

    @pytest.mark.parametrize(
        ("path", "number"),
        [("adr/0001-linen.md", "2"), ("adr/0001-linen.md", "../x"), ("src/yarn.py", "5")],
    )
    def test_refusal_changes_nothing(self, adrs, path, number):
        assert "refused" in adrs.fails(1, "renumber-decision", path, number)

    def test_link_text_and_the_title_s_anchor(self, adrs):
        adrs.commit(
            {
                "a.md": "[HTTP/2](adr/0002-wool.md#2-use-wool) [Plan B 2](adr/0002-wool.md) [ADR 2](adr/0002-wool.md)"
            }
        )
        adrs.ok("renumber-decision", "adr/0002-wool.md", "12")
        assert (
            adrs.read("a.md")
            == "[HTTP/2](adr/0012-wool.md#12-use-wool) [Plan B 2](adr/0012-wool.md) [ADR 12](adr/0012-wool.md)"
        )


def test_unlike_headings_and_empty_files_are_not_taken_for_renames(repo):
    repo.commit(
        {
            "a.md": "[x](b.md#install) [y](p/__init__.py)",
            "b.md": "## Install\n\nRun pip.\n",
            "p/__init__.py": "",
        }
    )
    repo.write({"b.md": "## Licence\n\nMIT.\n", "p/__init__.py": None, "q/.gitkeep": ""})
    assert repo.ok("fix").out == ""


def test_the_diff_of_a_windows_file_applies(repo):
    repo.commit({"a.md": SPEC, "b.md": "\ufeff[a](a.md)\r\nx\r\n"}).move("a.md", "z.md")
    repo.write({".git/patch": repo.ok("fix").out}).git("apply", ".git/patch")
    assert repo.read("b.md") == "\ufeff[a](z.md)\r\nx\r\n"


def test_a_file_with_no_grammar_is_listed_and_left(docs):
    source = 'const a = "§3" // it\'s §3\n'
    docs.commit({TOML: CONFIG + CODE, "src/a.vue": source})
    assert docs.ok("rename-section", "3", "4").err.count("has no grammar for") == 2
    assert docs.read("src/a.vue") == source


@pytest.mark.parametrize(
    "text", ["# Implements §2\nA = 1\n# Implements §3\n", "# See §§2, 3.\n", "# - §3\n# - §2\n"]
)
@pytest.mark.parametrize("numbers", [("3", "4"), ("3", "2")], ids=["shift", "swap"])
def test_a_renumbering_is_repaired_once(docs, text, numbers):
    spec = "# Loom\n\n## {}. Weft\n\nBeat it.\n\n## {}. Finishing\n\nWash it.\n"
    docs.commit({TOML: CONFIG + CODE, "SPEC.md": spec.format(2, 3), "src/a.py": text})
    docs.write({"SPEC.md": spec.format(*numbers)})
    for _ in range(2):
        docs.ok("fix", "--apply")
        assert docs.read("src/a.py") == text.translate(str.maketrans("23", "".join(numbers)))
        docs.check().is_clean()


def test_bindings_follow_their_file(code):
    listing = "\n**Implementations**:\n- `src/wash.py:rinse` the last step\n"
    code.append("SPEC.md", listing).write({"src/wash.py": "# §3\ndef rinse(): ...\n"})
    code.ok("generate-docs")
    code.commit().move("src/wash.py", "src/wet.py").move("src/reed.rs", "src/beater.rs")
    assert code.check().text.count("`mnemo fix --apply` rewrites it") == 2
    assert "2 references" in code.ok("fix", "--apply").out
    assert code.read("SPEC.md").endswith(listing.replace("wash", "wet"))
    code.check().is_clean()
    assert "left: docs/.atomic" in code.commit().write({"src/beater.rs": None}).ok("fix").err


def test_a_new_full_id_gives_only_the_title(docs):
    docs.commit({"SPEC.md": SPEC + "\n## Open points\n\nSee §loom/open-points.\n"})
    docs.ok("rename-section", "loom/open-points", "loom/loose-ends")
    assert docs.read("SPEC.md").endswith("## loose-ends\n\nSee §loom/loose-ends.\n")


def test_a_store_is_json_whatever_its_file_is_called(repo):
    bound = {"reed": {"implementations": [{"file": "src/reed.py"}]}}
    config = '[atomic]\nsidecar_path = "records.db"\n[code_refs]\npaths = ["src"]\n'
    repo.commit({TOML: config, "records.db": store(bound), "src/reed.py": "# §reed\n"})
    repo.ok("mv", "src/reed.py", 'src/"reed".py')
    assert 'src/\\"reed\\".py' in repo.read("records.db")
