"""A move keeps every address's meaning, and says what is left."""

import os

import pytest
from docutils.core import publish_doctree

from harness import TOML
from vaults import opaque

MKDOCS = {TOML: "[mentions]\n", "mkdocs.yml": "site_name: Loom\n", "docs/index.md": "# Loom\n"}
VITEPRESS = {
    TOML: "",
    "docs/.vitepress/config.js": "export default {}\n",
    "docs/index.md": "# Loom\n",
}
SPHINX = {TOML: "[mentions]\n", "docs/conf.py": "project = 'Loom'\n"}
PROSE = "Wind the warp evenly, and count each thread.\n"


@pytest.fixture(params=["mv", "fix"])
def move(request, repo):
    """Gives what was said of the rest."""

    def run(old, new):
        if request.param == "mv":
            said = repo.ok("mv", old, new)
        else:
            said = repo.move(old, new).ok("fix", "--apply")
        assert repo.ok("fix").out == ""
        return said.err

    return run


class TestAddressesThatLeadNowhere:
    @pytest.mark.parametrize("link", ["../../issues", "build/api.html#x", "gone.md", "../a b/"])
    def test_of_a_moved_doc(self, repo, move, link):
        repo.commit({".gitignore": "build/\n", "a.md": f"{PROSE}[x](<{link}>) [y](/no.md)\n"})
        move("a.md", "docs/a.md")
        assert repo.read("docs/a.md") == f"{PROSE}[x](<../{link}>) [y](/no.md)\n"
        repo.check().passes()

    def test_into_a_moved_folder(self, repo, move):
        files = {"docs/ref/.gitignore": "/cli.md\n", "docs/ref/api.md": PROSE + "[c](cli.md)\n"}
        index = "[a](ref/cli.md#x) [b](ref/cli/) [c](/ref/cli/) [d](ref/typo.md)\n"
        nav = "site_name: Loom\nnav:\n  - ref/cli.md\n"
        repo.commit(MKDOCS | files | {"docs/index.md": index, "mkdocs.yml": nav})
        assert "no redirect: /ref/cli/ is now /manual/cli/" in move("docs/ref", "docs/manual")
        assert repo.read("docs/index.md") == index.replace("ref", "manual")
        assert repo.read("mkdocs.yml") == nav.replace("ref", "manual")
        assert repo.read("docs/manual/api.md") == files["docs/ref/api.md"]
        repo.check().is_clean()

    def test_a_page_that_the_build_has_made_keeps_its_links_and_stays_ignored(self, repo):
        page = "[a](../ref/api.md) [i](../index.md)\n"
        files = {"docs/ref/.gitignore": "/cli.md\n", "docs/ref/api.md": "", "docs/ref/cli.md": page}
        repo.commit(MKDOCS | files).ok("mv", "docs/ref", "docs/a/b")
        assert repo.read("docs/a/b/cli.md") == "[a](api.md) [i](../../index.md)\n"
        assert "cli.md" not in repo.git("status", "--short", "-uall")

    def test_a_folder_s_only_tracked_file_does_not_take_the_others_along(self, repo, move):
        repo.write({".gitignore": "ref/cli.md\n", "ref/cli.md": "", "ref/api.md": PROSE})
        repo.commit({"a.md": "[c](ref/cli.md)\n"})
        move("ref/api.md", "new/api.md")
        assert (repo.read("a.md"), repo.read(".gitignore")) == ("[c](ref/cli.md)\n", "ref/cli.md\n")

    def test_an_old_remark_on_an_anchor_stays_old(self, repo, move):
        pages = {"docs/a.md": PROSE + "<Chart />\n", "docs/index.md": "[a](./a#x) [b](a.md#y)\n"}
        repo.commit(VITEPRESS | pages)
        move("docs/a.md", "docs/b.md")
        assert repo.check().is_clean().summary["inherited"] == 2

    def test_a_link_that_the_move_mends_stays(self, repo, move):
        repo.commit({"a.md": PROSE + "[b](b.md)\n", "docs/b.md": ""})
        move("a.md", "docs/a.md")
        assert repo.read("docs/a.md").endswith("[b](b.md)\n")

    def test_a_sphinx_label_is_no_path(self, repo, move):
        conf = "extensions = ['myst_parser', 'sphinx.ext.intersphinx']\n"
        page = PROSE + "[x](some-label)\n\n```{toctree}\ngenindex\nmade/api\n```\n"
        repo.commit({"docs/conf.py": conf, "docs/a.md": page})
        move("docs/a.md", "docs/b/a.md")
        assert repo.read("docs/b/a.md") == page.replace("made/", "../made/")


class TestSettings:
    @pytest.mark.parametrize(
        ("path", "old", "new"),
        [
            ("mkdocs.yml", "site_name: src\ndocs_dir: src\n", "site_name: src\ndocs_dir: my book\n"),
            ("book.toml", "[book]\ntitle = 'src'\nsrc = 'src'\n", "[book]\ntitle = 'src'\nsrc = 'my book'\n"),
            ("book.toml", "[book]\ntitle = 'Loom'\n", "[book]\ntitle = 'Loom'\nsrc = \"my book\"\n"),
            (".vitepress/config.js", "export default {srcDir: './src'}\n", "export default {srcDir: './my book'}\n"),
        ],
    )  # fmt: skip
    def test_the_folder_of_pages(self, repo, move, path, old, new):
        repo.commit({path: old, "src/index.md": PROSE, "src/SUMMARY.md": "[a](index.md)\n"})
        assert "no redirect" not in move("src", "my book")
        assert repo.read(path) == new

    def test_the_base_of_a_sidebar(self, repo, move):
        settings = (
            "export default {themeConfig: {sidebar: [{base: '/guide/', items: [{link: 'a'}]}]}}\n"
        )
        repo.commit(VITEPRESS | {"docs/.vitepress/config.js": settings, "docs/guide/a.md": PROSE})
        move("docs/guide", "docs/manual")
        assert repo.read("docs/.vitepress/config.js") == settings.replace("guide", "manual")

    def test_a_source_folder_whose_only_file_leaves(self, repo, move):
        repo.commit({TOML: '[code_refs]\npaths = ["bin/"]\n', "bin/run.sh": PROSE})
        move("bin/run.sh", "run.sh")
        assert '["run.sh"]' in repo.read(TOML)

    @pytest.mark.parametrize("entry", ["&warp {}", '&warp "{}"', ">-\n      {}"])
    def test_a_page_behind_an_anchor_or_in_a_block(self, repo, move, entry):
        settings = f"site_name: Loom\nnav:\n  - Warp: {entry}\n"
        repo.commit({"mkdocs.yml": settings.format("warp.md"), "docs/warp.md": PROSE})
        move("docs/warp.md", "docs/weft.md")
        assert repo.read("mkdocs.yml") == settings.format("weft.md")

    @pytest.mark.parametrize("end", ["\n", "\n\n\n"])
    def test_a_default_folder_is_named_once_it_moves(self, repo, move, end):
        settings = f"site_name: Loom\nx: !!python/name:a.b{end}"
        repo.commit(MKDOCS | {"mkdocs.yml": settings})
        move("docs", "manual")
        assert repo.read("mkdocs.yml") == settings + "docs_dir: manual\n"

    def test_settings_that_are_a_program_are_listed_instead(self, repo, move):
        settings = "module.exports = {presets: [['classic', {}]]}\n"
        repo.commit({"docusaurus.config.js": settings, "docs/a.md": PROSE})
        assert "does not know that its pages are in `manual`" in move("docs", "manual")

    def test_git_s_patterns(self, repo, move):
        patterns = "# app/x\n*.log\n/app/.env\napp/*.key\n!app/a.key\napplet/\n"
        repo.write({".gitignore": patterns, "app/.env": "", "app/b.key": "", "app/a.py": PROSE})
        repo.commit({".gitattributes": "app/** -diff\n"})
        move("app", "my [loom]")
        moved = patterns.replace("app/", "my \\[loom]/").replace("# my \\[loom]", "# app")
        assert repo.read(".gitignore") == moved and ".env" not in repo.git("status", "-s", "-uall")
        assert "diff: unset" in repo.git("check-attr", "diff", "my [loom]/a.py")

    def test_a_folder_that_is_ignored_whole_stays_so_when_its_one_file_leaves(self, repo, move):
        patterns = "build/*\n!build/run.sh\n"
        repo.commit({".gitignore": patterns, "build/run.sh": PROSE})
        move("build/run.sh", "tools/run.sh")
        assert repo.read(".gitignore") == "build/*\n!tools/run.sh\n"

    def test_no_ignored_file_is_exposed_unless_by_force(self, repo):
        repo.commit({"a/.gitignore": ".env\n", "a/b/.env": "", "a/b/c.py": ""})
        assert "no longer ignore b/.env" in repo.fails(1, "mv", "a/b", "b")
        assert "left: b/.env" in repo.ok("mv", "--force", "a/b", "b").err

    def test_rules_that_move_along_or_lie_outside_the_tree_still_hold(self, repo):
        repo.write({".git/info/exclude": "*.log\n", "a/x.log": "", "a/.venv/.gitignore": "*\n"})
        repo.commit({"a/c.py": ""}).ok("mv", "a", "b")

    def test_symlinks(self, repo, move):
        repo.write({"rules/AGENTS.md": PROSE, "b.md": "[c](CLAUDE.md)\n"})
        os.symlink("rules/AGENTS.md", repo.root / "CLAUDE.md")
        os.symlink("../b.md", repo.root / "rules/up")
        repo.commit()
        move("rules", "x/rules")
        links = [os.readlink(repo.root / path) for path in ("CLAUDE.md", "x/rules/up")]
        assert links == ["x/rules/AGENTS.md", "../../b.md"]
        assert repo.read("b.md") == "[c](CLAUDE.md)\n"

    def test_a_picture_in_front_matter(self, repo, move):
        page = "---\nhero:\n  file: {}\n---\n" + PROSE
        repo.commit(VITEPRESS | {"docs/a.md": page.format("./p.png"), "docs/p.png": "p"})
        move("docs/p.png", "docs/a: b.png")
        assert repo.read("docs/a.md") == page.format('"./a: b.png"')


class TestSpelling:
    @pytest.mark.parametrize(
        ("old", "new"),
        [("/gas", "/fuel/"), ("./gas", "./fuel/"), ("/gas.html", "/fuel/index.html"), ("gas.md", "fuel/index.md")],
    )  # fmt: skip
    def test_a_route_keeps_its_form(self, repo, move, old, new):
        repo.commit(VITEPRESS | {"docs/gas.md": PROSE, "docs/index.md": f"[a]({old})\n"})
        move("docs/gas.md", "docs/fuel/index.md")
        assert repo.read("docs/index.md") == f"[a]({new})\n"

    @pytest.mark.parametrize("base", ["", "/loom"])
    def test_what_stands_before_a_route_stays(self, repo, move, base):
        repo.commit(MKDOCS | {"docs/a/gas.md": PROSE, "docs/index.md": f"[a]({base}/a/gas/)\n"})
        move("docs/a/gas.md", "docs/fuel.md")
        assert repo.read("docs/index.md") == f"[a]({base}/fuel/)\n"

    def test_a_file_s_name_with_a_slash_after_it_stays_a_file_s(self, repo, move):
        repo.commit(MKDOCS | {"docs/gas.md": PROSE, "docs/index.md": "[a](gas.md/)\n"})
        move("docs/gas.md", "docs/fuel.md")
        assert repo.read("docs/index.md") == "[a](fuel.md/)\n"

    def test_a_picture_goes_on_naming_its_file(self, repo, move):
        page = PROSE + '![a]({}img/l.png) <img src="../{}img/l.png">\n'
        settings = {"mkdocs.yml": "site_name: Loom\nsite_url: https://example.org/loom/\n"}
        repo.commit(
            MKDOCS | settings | {"docs/img/l.png": "", "docs/a/s.md": page.format("../", "../")}
        )
        assert "left:" not in move("docs/a/s.md", "docs/s.md")
        assert repo.read("docs/s.md") == page.format("", "")

    def test_hugo(self, repo, move):
        page = '![a]({}) [s]({{{{< ref "{}" >}}}})\n'
        files = {
            "content/post/index.md": page.format("a.png", "/start.md"),
            "content/start.md": PROSE,
        }
        repo.commit(
            files | {"hugo.toml": "baseURL = 'https://example.org/'\n", "content/post/a.png": "a"}
        )
        move("content/post/a.png", "static/img/a.png")
        repo.commit()
        move("content/start.md", "content/Get started.md")
        assert repo.read("content/post/index.md") == page.format("/img/a.png", "/Get started.md")

    def test_a_chapter_s_links_are_read_as_the_book_will_have_them(self, repo, move):
        pages = {"src/a.md": PROSE + "[i](index.html)\n", "src/README.md": "# B\n"}
        repo.commit(
            pages | {"book.toml": "[book]\n", "src/SUMMARY.md": "- [A](a.md)\n- [B](README.md)\n"}
        )
        repo.move("src/a.md", "src/b.md").check().rejects("broken-link src/SUMMARY.md")
        repo.git("reset", "--hard")
        move("src/a.md", "src/b.md")
        assert repo.read("src/b.md") == pages["src/a.md"]

    def test_a_name_that_starts_with_a_role_s_sign(self, repo, move):
        text = ":doc:`{}`\n\n.. toctree::\n\n   {}\n"
        repo.commit(SPHINX | {"docs/a.rst": PROSE, "docs/index.rst": text.format("a", "a")})
        move("docs/a.rst", "docs/!b.rst")
        assert repo.read("docs/index.rst") == text.format("./!b", "!b")

    def test_a_name_in_a_command_is_quoted(self, repo, move):
        text = "Run `sh {0} -x`, or see `{1}`.\n\n```sh\ncat {0}\n```\n"
        repo.commit(
            {TOML: "[mentions]\n", "bin/a.sh": PROSE, "AGENTS.md": text.format(*["bin/a.sh"] * 2)}
        )
        move("bin/a.sh", "bin/a $b.sh")
        assert repo.read("AGENTS.md") == text.format("'bin/a $b.sh'", "bin/a $b.sh")

    @pytest.mark.parametrize("name", ["a", "a-much-longer-name"])
    def test_tables_with_cells_that_span_and_titles(self, repo, move, name):
        text = (
            "============\n:doc:`weave`\n============\n\n"
            "+--------------+---+\n| Both of them     |\n+==============+===+\n"
            "| :doc:`weave` | x |\n|              +---+\n| more         | y |\n+--------------+---+\n\n"
            "============  ===\nBoth of them here\n-----------------\n:doc:`weave`  x\n============  ===\n"
        )
        repo.commit(SPHINX | {"docs/weave.rst": PROSE, "docs/index.rst": text})
        move("docs/weave.rst", f"docs/{name}.rst")

        def shape(source):
            tree = publish_doctree(
                source.replace(":doc:", ":sub:"), settings_overrides={"halt_level": 2}
            )
            return [(node.tagname, node.astext()) for node in tree.findall()]

        assert shape(repo.read("docs/index.rst")) == [
            (tag, words.replace("weave", name)) for tag, words in shape(text)
        ]

    def test_what_would_not_read_back_is_refused_briefly_with_a_way_forward(self, repo):
        pages = {f"docs/{n}.md": "<<< ./a.py\n" for n in range(9)}
        repo.commit(VITEPRESS | pages | {"docs/a.py": PROSE})
        said = repo.fails(1, "mv", "docs/a.py", "docs/a b.py")
        assert "reads back" in said and "--force" in said and "and 6 more" in said
        assert repo.ok("mv", "--force", "docs/a.py", "docs/a b.py").err.count("left: ") == 9
        assert repo.read("docs/0.md") == "<<< ./a.py\n"

    def test_a_name_that_would_end_its_comment_is_left(self, repo):
        source = "/* See lib/a/b.js */\nf()\n"
        repo.commit({TOML: "[mentions]\n", "src/c.js": source, "lib/a/b.js": PROSE})
        assert "reads back" in repo.ok("mv", "lib/a", "lib/a*").err
        assert repo.read("src/c.js") == source

    @pytest.mark.parametrize("cited", ["§§1–3", "§1-3", "§1 through §3"])
    def test_a_range_is_not_turned_round(self, docs, cited):
        said = docs.commit({"docs/a.md": cited}).fails(1, "rename-section", "1", "7")
        assert "range that would turn round" in said


class TestFixTakesCare:
    FORM = "# {}\n\n## Owner\n\nThe weavers\n\n## Checks\n\n- Safety is reviewed\n- Costs are known\n{}"

    @pytest.mark.parametrize(
        ("name", "title", "words", "others", "is_followed"),
        [
            ("shelves.md", "Shelves", "", {}, False),
            ("shelves.md", "Shelves", PROSE, {"oil.md": PROSE}, False),
            ("shelves.md", "Shelves", PROSE, {}, True),
            ("shelves.md", "Gas", "- More\n", {}, True),
            *((name, "Gas", "", {}, False) for name in ("gas.md.bak", "gas.md~", "gas copy.md", "gas.md.txt")),
        ],
    )  # fmt: skip
    def test_lookalikes_and_backups(self, repo, name, title, words, others, is_followed):
        old = self.FORM.format("Gas", PROSE if words == PROSE else "")
        repo.commit({"gas.md": old, "a.md": "[g](gas.md)\n"} | others)
        repo.write({"gas.md": None, name: self.FORM.format(title, words)}).ok("fix", "--apply")
        assert repo.read("a.md") == f"[g]({name if is_followed else 'gas.md'})\n"

    @pytest.mark.parametrize("copies", [1, 2])
    def test_a_heading_is_followed_to_the_one_page_that_it_went_to(self, repo, copies):
        part, first = (
            "## Cooling\n\nShut the damper and wait.\n",
            f"# Oven\n\n{PROSE}[c](#cooling)\n\n",
        )
        repo.commit({"a.md": "[c](oven.md#cooling)\n", "oven.md": first + part})
        repo.write({f"new/{n}.md": part for n in range(copies)} | {"b.md": "## Cooling\n\nFans.\n"})
        repo.write({"oven.md": first + "## Loading\n\nStack the shelves.\n"}).ok("fix", "--apply")
        is_followed = repo.read("a.md") == "[c](new/0.md#cooling)\n"
        assert is_followed == ("(new/0.md#cooling)" in repo.read("oven.md")) == (copies == 1)

    @pytest.mark.parametrize(
        ("value", "is_staged", "reason"),
        [
            ("mine", False, "not staged"),
            (f"ghp_{opaque(36)}", True, "a secret"),
            ("ours", True, ""),
        ],
    )
    def test_only_what_will_be_committed_is_copied(self, repo, value, is_staged, reason):
        settings = "host: loom.example.org\nuser: the-head-weaver-of-the-mill\nlogin: {}\n"
        doc = f"See `etc/loom.yml`:\n\n```yaml\n{settings}```\n"
        repo.commit(
            {TOML: "[mentions]\n", "etc/loom.yml": settings.format(""), "a.md": doc.format("")}
        )
        repo.write({"etc/loom.yml": settings.format(value)}).git(
            "add", "-A" if is_staged else "a.md"
        )
        assert reason in repo.ok("fix", "--apply").err
        assert repo.read("a.md") == doc.format("" if reason else value)


class TestWhatIsLeft:
    STALE = (
        '"docs/guide/gas.md"',
        "../docs/guide/gas.md",
        r"docs\guide\gas.md",
        'ROOT / "docs" / "guide" / "gas.md"',
        "https://github.com/a/b/blob/main/docs/guide/gas.md#L3",
        "https://loom.example.org/latest/guide/gas#x",
        "slug: 'guide/gas'",
        "/guide/gas.html",
        "gas.md",
    )
    FINE = (
        "gas",
        "docs/fuel.md",
        "guide/gas-oven",
        "guide/gas/more",
        "old/gas.md",
        "guide/gas.png",
    )

    def test_each_line_that_holds_the_old_path_or_route(self, repo, move):
        notes = {"etc/notes.txt": "\n".join(self.STALE + self.FINE)}
        repo.commit(VITEPRESS | notes | {"docs/guide/gas.md": PROSE, "docs/guide/oil.md": ""})
        said = move("docs/guide/gas.md", "docs/fuel.md")
        lines = [int(line.split(":")[2]) for line in said.splitlines() if "notes.txt" in line]
        assert lines == list(range(1, len(self.STALE) + 1))
        assert said.endswith("no redirect: /guide/gas.html is now /fuel.html\n")

    def test_a_folder_s_bare_name_counts_only_in_settings_and_scripts(self, repo, move):
        files = {"ci.yml": "cwd: site\n", "a.md": "Our site.\n", "b.py": "site = 1\n"}
        repo.commit(files | {"site/x.js": PROSE, "c.py": "'https://example.org/site/x'\n"})
        said = move("site", "web")
        assert said.count("left:") == 1 and "left: ci.yml:1:6: still says `site`" in said

    def test_a_mere_word_or_a_translation_s_own_page_is_no_route(self, repo, move):
        files = {"docs/zh/a/gas.md": "", "docs/zh/b.md": "[g](./a/gas.md), a gas\n"}
        repo.commit(MKDOCS | files | {"docs/a/gas.md": PROSE, "docs/a/index.md": "A\n"})
        assert "left:" not in move("docs/a", "docs/c")

    def test_a_static_file_s_route_and_a_page_s_id(self, repo, move):
        settings = "module.exports = {presets: [['classic', {}]], x: {docId: 'a/start'}}\n"
        files = {
            "docs/a/01-start.md": PROSE,
            "docs/b.md": "---\nimage: /p.png\n---\n",
            "static/p.png": "p",
        }
        repo.commit(files | {"docusaurus.config.js": settings})
        assert "config.js:1" in move("docs/a/01-start.md", "docs/a/01-begin.md")
        repo.commit()
        said = move("static/p.png", "static/img/p.png")
        assert "docs/b.md:2" in said and "no redirect: /p.png is now /img/p.png" in said

    def test_a_file_that_only_a_directive_names(self, repo, move):
        page = f"A\n=\n\n{PROSE}\n.. datatemplate:csv:: d.csv\n"
        repo.commit(SPHINX | {"docs/g/a.rst": page, "docs/g/d.csv": ""})
        assert "`d.csv` counts from where this file was" in move("docs/g/a.rst", "docs/a.rst")

    def test_a_redirect_is_enough(self, repo):
        repo.commit(
            VITEPRESS | {"docs/gas.md": PROSE, "docs/public/_redirects": "/gas /fuel 301\n"}
        )
        assert "no redirect" not in repo.ok("mv", "docs/gas.md", "docs/fuel.md").err

    def test_a_moved_file_s_own_paths_that_are_not_read(self, repo):
        files = {"src/a.js": "import b from './b'\n", "src/b.js": "", "src/n.md": "[b](b.js)\n"}
        repo.commit(files | {TOML: '[workspace]\nexclude = ["**/n.md"]\n'})
        said = repo.ok("mv", "src/a.js", "src/n.md", "lib").err
        assert "lib/a.js:1:16: `./b` counts from" in said and "lib/n.md:1:1: `b.js` counts" in said


class TestArguments:
    def test_several_sources_and_a_dry_run(self, repo):
        before = repo.commit({"a.md": "[b](b.md)\n", "b.md": "", "c.md": "[a](a.md)\n"}).files()
        assert "+[a](docs/a.md)" in repo.ok("mv", "--dry-run", "a.md", "b.md", "docs").out
        assert repo.files() == before and not repo.git("status", "--short")
        repo.ok("mv", "a.md", "b.md", "docs")
        assert (repo.read("docs/a.md"), repo.read("c.md")) == ("[b](b.md)\n", "[a](docs/a.md)\n")

    @pytest.mark.parametrize(
        "arguments",
        ["a/x.md b/x.md c", "a a/x.md c", "--force a/x.md b/x.md", "a/x.md b/x.md z.md"],
    )
    def test_nothing_is_overwritten(self, repo, arguments):
        repo.commit({"a/x.md": "A", "b/x.md": "B", "z.md": "Z"}).fails(2, "mv", *arguments.split())

    def test_into_a_folder_that_differs_only_in_case(self, repo):
        repo.commit({"docs/a.md": "A", "Docs/k.md": "K", "r.md": "[a](docs/a.md)"})
        repo.ok("mv", "docs", "Docs")
        assert repo.read("r.md") == "[a](Docs/docs/a.md)" and repo.read("Docs/docs/a.md") == "A"


class TestRenameSectionWithoutListedDocs:
    GUIDE = "# Guide\n\n## Burning gas\n\n## 2. Vents\n\n### 2.1 Flue\n"
    LINKS = "[a](guide.md#burning-gas) [b](guide.md#21-flue), guide.md §2\n"

    @pytest.mark.parametrize("name", ["burning-gas", "Burning gas"])
    def test_a_title(self, repo, name):
        repo.commit({TOML: "", "guide.md": self.GUIDE, "a.md": self.LINKS})
        repo.ok("rename-section", name, "Firing")
        assert repo.read("a.md") == self.LINKS.replace("burning-gas", "firing")

    def test_a_number(self, repo):
        repo.commit({TOML: "", "guide.md": self.GUIDE, "a.md": self.LINKS})
        repo.ok("rename-section", "2", "7", "--doc", "guide.md")
        assert repo.read("guide.md") == self.GUIDE.replace("2", "7")
        assert repo.read("a.md") == self.LINKS.replace("#21", "#71").replace("§2", "§7")

    @pytest.mark.parametrize("config", ["", '[workspace]\ndocs = ["*.md"]\n'])
    @pytest.mark.parametrize(
        "heading", ['{} <a id="old"></a>', "<a name='k'></a>{}", "{} ![b](a.md)", "{} {{#old}}"]
    )
    def test_only_the_title_s_words_change(self, repo, config, heading):
        repo.commit({TOML: config, "a.md": f"# A\n\n## {heading.format('Gas')}\n"})
        repo.ok("rename-section", "Gas", "Fuel")
        assert repo.read("a.md") == f"# A\n\n## {heading.format('Fuel')}\n"

    def test_an_old_anchor_in_a_string_is_listed(self, repo):
        repo.commit({TOML: "", "guide.md": self.GUIDE, "a.py": "URL = '/guide/#burning-gas'\n"})
        assert "left: a.py:1" in repo.ok("rename-section", "burning-gas", "Firing").err

    def test_a_name_that_two_docs_have(self, repo):
        repo.commit({TOML: "", "a.md": self.GUIDE, "b.md": self.GUIDE})
        assert "a.md#burning-gas, b.md#" in repo.fails(1, "rename-section", "burning-gas", "X")
