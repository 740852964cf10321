"""AsciiDoc outside any site. `test_built_asciidoc.py` has its syntax, judged by Asciidoctor."""

import pytest

from harness import TOML

CONFIG = '[workspace]\ndocs = ["."]\n'
SVG = "<svg/>\n"
BOOK = {
    TOML: CONFIG,
    "book/main.adoc": "= Weaving\n:imagesdir: art\n:code: ../src\n\n"
    "include::parts/warp.adoc[]\n\ninclude::parts/weft.adoc[]\n",
    "book/parts/warp.adoc": "== Warp\n\nWind it evenly on the beam.\n\n[[cross]]\nKeep the cross.\n\n"
    "=== Summary\n\nTension matters most.\n",
    "book/parts/weft.adoc": "== Weft\n\nSee <<cross>>, <<_warp>>, <<Warp>> and <<_summary>>.\n\n"
    "image::reed.svg[]\n\n----\ninclude::../{code}/loom.rb[tag=beat]\n----\n\n"
    "=== Summary\n\nBeat each pick alike, as <<_summary_2>> says.\n",
    "book/art/reed.svg": SVG,
    "src/loom.rb": "# tag::beat[]\nbeat\n# end::beat[]\n",
}
WARP, WEFT = "book/parts/warp.adoc", "book/parts/weft.adoc"


@pytest.fixture
def book(repo):
    repo.commit(BOOK).audit().is_clean()
    return repo


def doc(repo, text, **others):
    return repo.commit({TOML: CONFIG} | others).write({"a.adoc": f"= Looms\n\n{text}\n"})


class TestABook:
    def test_an_id_that_another_chapter_loses(self, book):
        book.edit(WARP, "[[cross]]\n", "").check().rejects(f"broken-anchor {WEFT}:3")

    def test_a_chapter_that_the_book_drops(self, book):
        book.edit("book/main.adoc", "include::parts/warp.adoc[]\n", "")
        book.check().rejects(*[f"broken-anchor {WEFT}"] * 4)

    def test_an_attribute_that_the_book_changes(self, book):
        book.edit("book/main.adoc", ":imagesdir: art", ":imagesdir: plates")
        book.check().rejects(f"broken-link {WEFT}:5")

    def test_a_tag_that_the_code_loses(self, book):
        book.edit("src/loom.rb", "beat[]", "pick[]").check().rejects(f"broken-anchor {WEFT}:8")

    def test_text_may_move_between_chapters(self, book):
        moved = "[[cross]]\nKeep the cross.\n\n"
        book.edit(WARP, moved, "").append(WEFT, "\n" + moved).check().is_clean()

    def test_fix_follows_a_heading_by_id_and_by_title(self, book):
        book.edit(WARP, "== Warp", "== The warp").ok("fix", "--apply")
        assert "<<cross>>, <<_the_warp>>, <<The warp>> and <<_summary>>" in book.read(WEFT)

    def test_repeated_titles_are_numbered_across_the_book(self, book):
        book.edit(WEFT, "=== Summary", "=== Recap").ok("fix", "--apply")
        assert "and <<_summary>>." in book.read(WEFT)
        assert "as <<_recap>> says" in book.read(WEFT)

    def test_an_image_is_rewritten_from_the_books_folder(self, book):
        book.ok("mv", "book/art/reed.svg", "book/art/tools/reed.svg")
        assert "image::tools/reed.svg[]" in book.read(WEFT)

    @pytest.mark.parametrize("heading", ["== Weft", "= Weft"])
    def test_a_moved_chapter_keeps_its_references(self, book, heading):
        text = book.edit(WEFT, "== Weft", heading).commit().read(WEFT)
        book.ok("mv", WEFT, "book/more/weft.adoc")
        assert book.read("book/more/weft.adoc") == text
        assert "include::more/weft.adoc[]" in book.read("book/main.adoc")

    def test_an_attribute_stays_in_a_rewritten_address(self, book):
        book.ok("mv", "src/loom.rb", "src/lib/loom.rb")
        assert "include::../{code}/lib/loom.rb[tag=beat]" in book.read(WEFT)

    def test_a_move_out_of_an_attributes_folder_is_refused(self, book):
        book.fails(1, "mv", "src/loom.rb", "lib/loom.rb")

    def test_a_moved_book_does_not_lose_an_image_beside_its_chapter(self, repo):
        files = {
            "b/main.adoc": "= Book\n\ninclude::one.adoc[]\n",
            "b/one.adoc": "image::reed.svg[]\n",
            "b/reed.svg": SVG,
        }
        repo.commit({TOML: CONFIG} | files).fails(1, "mv", "b/main.adoc", "main.adoc")


@pytest.mark.parametrize(
    "text",
    [
        "include::{snippets}/curl.adoc[]\n\n<<from-the-snippet>>",
        "include::https://example.org/a.adoc[]\n\n<<from-afar>>",
        "ifdef::pro[]\ninclude::pro.adoc[]\nendif::[]",
        "ifdef::pro[See <<pro-only>>.]",
        "ifndef::src[:src: here]\n\ninclude::{src}/a.rb[]",
        "ifdef::env-github[:imagesdir: art]\n\nimage::reed.svg[]",
        ":imagesdir: https://example.org/art\n\nimage::reed.svg[]",
        "== About {product}\n\n<<_about_kiln>>",
        "== Warm up\n\n<<warm-up>> <<warm_up>>",
        "link:api/index.html[] link:/blog[]",
        "link:$$https://example.org$$[] link:mailto:a@example.org[] link:<url>[] link:{{x}}[]",
        "|===\nl|<<a>>\n|===",
        "[source]\n<<a>>\n\n <<b>>\n\n[comment]\n--\n<<c>>\n\n<<d>>\n--\n\n```\n<<e>>\n```",
    ],
)
def test_what_may_work_does_not_block(repo, text):
    doc(repo, text).check().passes()


@pytest.mark.parametrize(
    "text",
    [
        "ifdef::pro[]\nA.\nendif::[]\n\n<<gone>>",
        "== About {product}\n\n<<_gone>>",
        ":idprefix: s_\n:idseparator: _\n\n== Warm up\n\n<<warm_up>>",
        "----\ninclude::{snippets}/a.sh[]\n----\n\n<<gone>>",
        "* One\n+\n----\ncode\n----\n* <<gone>>",
        ".See <<gone>>\n====\nA.\n====",
    ],
)
def test_a_doubt_reaches_no_further_than_it_must(repo, text):
    doc(repo, text).check().rejects("broken-anchor a.adoc")


@pytest.mark.parametrize("address", ["gone/", "/d/gone.md", "LICENSE"])
def test_a_link_is_checked_as_on_github(repo, address):
    doc(repo, f"link:{address}[it]").check().rejects("broken-link a.adoc:3")


def test_a_comment_may_hold_a_waiver(repo):
    doc(repo, "// mnemo: ignore broken-anchor\n<<gone>>").commit().audit().passes()


def test_an_untitled_file_may_be_part_of_an_unknown_book(repo):
    repo.commit({TOML: CONFIG}).write({"part.adoc": "<<elsewhere>>\n"}).check().passes()
    repo.write({"README.adoc": "<<elsewhere>>\n"}).check().rejects("broken-anchor README.adoc")


def test_a_build_may_set_the_usual_folder_of_images(repo):
    doc(repo, "image::reed.svg[]", **{"images/reed.svg": SVG}).check().passes()
    repo.commit().ok("mv", "a.adoc", "d/a.adoc")
    assert "image::reed.svg[]" in repo.read("d/a.adoc")
    repo.commit().write({"images/reed.svg": None}).check().rejects("broken-link d/a.adoc")


def test_a_removed_id_is_missed_though_github_would_make_it(repo):
    doc(repo, "<<fuel>>\n\n[[fuel]]\n== Fuel").commit()
    repo.edit("a.adoc", "[[fuel]]\n", "").check().rejects("broken-anchor a.adoc:3")


def test_an_optional_include_may_go(repo):
    doc(repo, "include::b.adoc[opts=optional]", **{"b.adoc": "B.\n"}).commit()
    repo.write({"b.adoc": None}).check().passes()


def test_markdown_links_to_githubs_anchors(repo):
    links = "[a](a.adoc#warm-up) [b](a.adoc#own) [c](a.adoc#v12)\n[d](a.adoc#gone)\n"
    doc(repo, "== Warm up\n\n[#own]\n== V1.2").write({"b.md": links})
    repo.check().rejects("broken-anchor b.md:2")


def test_hints(repo):
    doc(repo, "<<_warm_upp>> xref:ovn.adoc[]\n\n== Warm up", **{"oven.adoc": "= Oven\n"})
    hints = " ".join(finding["hint"] for finding in repo.check().all)
    assert "`_warm_up`" in hints and "`oven.adoc`" in hints


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("<<b#part,it>>", "<<d/c#part,it>>"),
        ("<<b.adoc#,it>>", "<<d/c.adoc#,it>>"),
        ("xref:./b.adoc[]", "xref:./d/c.adoc[]"),
        ("link:b.html#part[]", "link:d/c.html#part[]"),
        ("link:++b.adoc++[]", "link:++d/c.adoc++[]"),
        ("link:b{outfilesuffix}[]", "link:d/c{outfilesuffix}[]"),
        ("ifdef::pro[include::b.adoc[]]", "ifdef::pro[include::d/c.adoc[]]"),
        ("----\nxref:b.adoc[]\n----", "----\nxref:b.adoc[]\n----"),
    ],
)
def test_mv_keeps_the_form(repo, before, after):
    doc(repo, before, **{"b.adoc": "= B\n\n[[part]]\nA.\n"}).commit().ok("mv", "b.adoc", "d/c.adoc")
    assert repo.read("a.adoc") == f"= Looms\n\n{after}\n"


def test_a_moved_doc_keeps_what_it_names(repo):
    text = "link:{0}../../issues[] link:{0}out/api.html[] image:{0}reed.svg[] <<{0}b#>> <<here>>[[here]]"
    doc(repo, text.format(""), **{"reed.svg": SVG, "b.adoc": "= B\n"}).commit()
    repo.ok("mv", "a.adoc", "d/a.adoc")
    assert text.format("../") in repo.read("d/a.adoc")


def test_a_section_that_moves_to_another_doc_is_followed(repo):
    section = "== Sett\n\nTwelve ends to the inch suit this wool.\n"
    doc(repo, f"See <<_sett>>.\n\n{section}").commit().edit("a.adoc", section, "")
    repo.write({"b.adoc": f"= B\n\n{section}"}).ok("fix", "--apply")
    assert "See <<b.adoc#_sett>>." in repo.read("a.adoc")


def test_a_link_in_another_generators_site_is_a_route(repo):
    files = {"hugo.toml": "baseURL = 'https://example.org/'\n", "content/warp.adoc": "= Warp\n"}
    page = "---\ntitle: Weft\n---\nlink:../warp/[] xref:warp.adoc[]\n"
    repo.commit({TOML: CONFIG} | files).write({"content/weft.adoc": page}).check().is_clean()


def test_mentions(repo):
    text = (
        "`src/loom.py` and\n`+src/loom.py+`\n\n[source,sh]\n----\npython src/loom.py\n----\n\n"
        '[source,ruby]\n----\nload "src/loom.py"\n----\n\n// src/loom.py'
    )
    doc(repo, text, **{"src/loom.py": "A = 1\n", "src/reed.py": "B = 2\n"})
    repo.commit({TOML: CONFIG + "[mentions]\n"}).ok("mv", "src/loom.py", "src/frame.py")
    assert text.replace("loom", "frame", 3) in repo.read("a.adoc")


def test_a_reference_is_not_also_a_mention(repo):
    doc(repo, "<<d/b.adoc#,b>> link:d/b.adoc[b]", **{"d/b.adoc": "= B\n", "d/c.txt": "C\n"})
    repo.commit({TOML: CONFIG + "[mentions]\n"}).write({"d/b.adoc": None})
    assert {finding["rule"] for finding in repo.check().all} == {"broken-link"}


def test_sections_are_cited_with_a_sign(repo):
    files = {
        TOML: CONFIG + 'default_doc = "spec.adoc"\n',
        "spec.adoc": "= Spec\n\n== 1. Warp\n\nWind it.\n\n== 2. Weft\n\nBeat it.\n",
        "a.adoc": "= A\n\nSee §2, xref:spec.adoc[§1] and `§9`.\n\n----\n§8\n----\n",
    }
    repo.commit(files).audit().is_clean()
    repo.ok("rename-section", "2", "3", "--doc", "spec.adoc")
    assert "See §3," in repo.read("a.adoc")
    repo.append("a.adoc", "\nAnd §7.\n").check().rejects("orphan-ref a.adoc")


def test_a_decision_names_its_successor_by_a_link(repo):
    files = {
        TOML: CONFIG + '[decisions]\npaths = ["adr/"]\n',
        "adr/0001-wool.adoc": "= 1. Wool\n\n== Status\n\nSuperseded by link:0002-flax.adoc[flax]\n\n== Context\n\nWarm.\n",
        "adr/0002-flax.adoc": "= 2. Flax\n\n*Status:* Accepted\n\nIt is strong.\n",
    }
    repo.commit(files).audit().passes()
    repo.ok("mv", "adr/0002-flax.adoc", "adr/0002-linen.adoc")
    assert "link:0002-linen.adoc[flax]" in repo.read("adr/0001-wool.adoc")


def test_a_release_is_frozen(repo):
    log = "= Changes\n\n== 1.0.0 (2024-01-02)\n\n* A *wider* reed.\n** With more dents.\n"
    repo.commit({TOML: CONFIG + '[ledger]\nreleases = ["CHANGES.adoc"]\n', "CHANGES.adoc": log})
    repo.edit("CHANGES.adoc", "* A *wider* reed.\n** With more dents.\n", "")
    repo.check().rejects("frozen-ledger")


def test_a_byte_order_mark_and_crlf_stay(repo):
    text = "\ufeff= Looms\r\n\r\ninclude::{}[]\r\n\r\n----\r\n<<a>>\r\n----\r\n"
    repo.commit({TOML: CONFIG, "a.adoc": text.format("b.adoc"), "b.adoc": "B.\n"})
    repo.ok("mv", "b.adoc", "c.adoc")
    assert repo.read("a.adoc") == text.format("c.adoc")


def test_includes_that_loop_or_double_come_to_an_end(repo):
    files = {f"p{n}.adoc": f"include::p{n + 1}.adoc[]\n" * 2 for n in range(80)}
    files["p80.adoc"] = "include::p1.adoc[]\n\n[[end]]\n<<end>>\n"
    repo.commit({TOML: CONFIG} | files).audit().passes()
