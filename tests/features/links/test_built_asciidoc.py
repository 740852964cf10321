"""mnemo's verdicts against the HTML of Asciidoctor and of Antora. One not on PATH is skipped."""

import html
import json
import posixpath
import re
import shutil
from urllib.parse import unquote

import pytest

from harness import TOML
from mnemo.core.engine.gate import Gate
from mnemo.core.model.refs import LOOSE, Reach
from mnemo.core.refs.kind import resolve
from mnemo.features import FEATURES

CONFIG = '[workspace]\ndocs = ["."]\n'
TITLES = [
    "Warm - cool",
    "Café & crème!",
    "2. Ends per inch",
    "`set_sett()` and *more*",
    "Twice",
    "Twice",
    "Twice 2",
    "Under_score -- dash",
    "One--two",
    "Wait... what?",
    "_Very_ fine __yarn__s",
    "The _reed_count field",
    "Loom(TM) (C) v1.2.3",
    "In -> out => back <- forth",
    "A <shuttle> &amp; a &#169; sign",
    "What's a +__heddle__+?",
    "See https://example.org[the mill] now",
    "[.red]#Red# thread",
    "{fibre} and {nbsp}silk",
    "करघा और धागा",
    "C++ / C#",
    "-Leading and trailing-",
    "Shed (((opening))) depth",
    "Closed ==",
]
HEADINGS = "".join(f"== {title}\n\n" for title in TITLES)
STYLES = {
    "default": "",
    "hyphens": ":idprefix:\n:idseparator: -\n",
    "prefix": ":idprefix: sec-\n",
    "joined": ":idseparator:\n",
    "dots": ":idprefix: id.\n:idseparator: .\n",
}
BLOCKS = """\
[[bracketed]]
== Named

[#hashed.wide]
== Also named

== At the end [[trailing]]

[id=assigned,reftext="By its reftext"]
== Assigned

Underlined
----------

[discrete]
== Discrete one

[#table-1]
.Thread counts
|===
|[[in-cell]]Wool |anchor:by-macro[]12
|===

[source#sample,ruby]
----
[[in-listing]]
== In a listing
----

====
== In an example
====

A paragraph, and [#phrase]*some words*,
== not a heading

\\[[escaped]]

////
[[in-comment]]
////

// [[in-line-comment]]

++++
<a id="raw"></a>
++++

[bibliography]
== Sources

* [[[albers,AA]]] On Weaving.

:sectids!:

== Without an id
"""
IDS = """bracketed _named hashed _also_named trailing _at_the_end assigned _underlined _discrete_one
table-1 in-cell by-macro sample in-listing _in_a_listing _in_an_example phrase _not_a_heading escaped
in-comment in-line-comment raw albers _sources _without_an_id gone"""


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not on PATH")


def numbered(references):
    """Each reference in a paragraph of its own, which a role finds again in the HTML."""
    return "".join(f"[.case{n}]\nSee {each}.\n\n" for n, each in enumerate(references))


def dead_in(built, page, references):
    """The references that the page's HTML turns into an address that leads nowhere."""
    dead = set()
    text = (built / page).read_text()
    for n, reference in enumerate(references):
        paragraph = re.search(rf'(?s)case{n}">(.*?)</div>', text)[1]
        address = re.search(r'(?:href|src)="([^"]*)"', paragraph)
        if address is None:
            continue
        file, _, name = html.unescape(address[1]).partition("#")
        target = built / (posixpath.join(posixpath.dirname(page), unquote(file)) if file else page)
        if not target.is_file() or (name and f'id="{name}"' not in target.read_text()):
            dead.add(reference)
    return dead


def reported(repo, source, reaches=(Reach.NO_FILE, Reach.NO_NAME)):
    """Each reference is looked up by itself, since so many dead ones would be a herd."""
    lines = repo.read(source).split("\n")

    def references(workspace):
        return {
            lines[workspace.line(source, ref.start) - 1].removeprefix("See ").removesuffix(".")
            for ref in workspace.refs(source)
            if resolve(workspace, source, ref).reach in reaches and ref.notation != LOOSE
        }

    with Gate(FEATURES, repo.root) as gate:
        return gate.read(references)


def asciidoctor(repo, *files):
    result = repo.process("asciidoctor", *files)
    assert result.status == 0, result.err
    return result.err


@needs("asciidoctor")
@pytest.mark.parametrize("style", STYLES)
def test_every_automatic_id_is_known(repo, style):
    repo.write({TOML: CONFIG, "a.adoc": f"= Looms\n:fibre: Flax\n{STYLES[style]}\n{HEADINGS}"})
    asciidoctor(repo, "a.adoc")
    ids = re.findall(r'<h2 id="([^"]*)"', repo.read("a.html"))
    assert len(ids) == len(TITLES)
    links = "".join(f"xref:a.adoc#{name}[]\n\n" for name in ids)
    repo.commit({"a.html": None, "b.adoc": f"= Links\n\n{links}"}).audit().is_clean()


@needs("asciidoctor")
def test_ids_and_references_in_one_doc(repo):
    references = [f"<<{name}>>" for name in IDS.split()] + [
        "<<Named>>",
        "<<named>>",
        "<<Also Named>>",
        "<<By its reftext>>",
        "<<Assigned>>",
        "<<Thread counts,the table>>",
        "<<#hashed>>",
        "xref:hashed[]",
        "xref:gone[]",
        "`<<gone>>`",
        "`+<<gone>>+`",
        "pass:[<<gone>>]",
        "\\<<gone>>",
        "\\xref:gone.adoc[]",
        "1 << 2 >> 3",
        "<<d/other#part>>",
        "<<d/other.adoc#,all of it>>",
        "<<d/other.adoc#gone>>",
        "<<d/other.adoc>>",
        "xref:d/other.adoc[]",
        "xref:d/other#part[]",
        "xref:{folder}/other.adoc#part[]",
        "xref:{folder}/gone.adoc[]",
        "link:d/other.html#part[it]",
        "link:d/other.html#gone[it]",
        "link:++d/a__b__c.txt++[it]",
        "link:$$d/a__b__c.txt$$[it]",
        "link:pass:[d/gone.txt][it]",
        "link:d/gone.txt[it]",
        "image:reed.svg[]",
        "image:gone.svg[]",
        "image:pictures/reed.svg[]",
    ]
    files = {
        TOML: CONFIG,
        "a.adoc": f"= Looms\n:folder: d\n:imagesdir: pictures\n\n{numbered(references)}{BLOCKS}",
        "d/other.adoc": "= Other\n\n[[part]]\n== Part\n",
        "d/a__b__c.txt": "Tabby.\n",
        "pictures/reed.svg": "<svg/>\n",
    }
    repo.commit(files)
    rejected = reported(repo, "a.adoc")
    asciidoctor(repo, "a.adoc", "d/other.adoc")
    dead = dead_in(repo.root, "a.html", references)
    assert rejected == dead
    assert len(dead) > 15


@needs("asciidoctor")
def test_a_chapter_is_read_as_part_of_its_book(repo):
    references = [
        "<<preface>>",
        "<<ch-summary>>",
        "<<ch-summary-2>>",
        "<<ch-summary-3>>",
        "<<_summary>>",
        "<<Warping>>",
        "<<deep_one>>",
        "<<deep_two>>",
        "xref:parts/one.adoc#preface[]",
        "image:reed.svg[]",
        "image:gone.svg[]",
        "link:{notes}/sett.txt[]",
        "link:{notes}/gone.txt[]",
    ]
    files = {
        TOML: CONFIG,
        "book.adoc": "= Book\ninclude::parts/settings.adoc[]\n\n[[preface]]\n== Before\n\n"
        "include::{parts}/one.adoc[]\n\ninclude::parts/two.adoc[]\n",
        "parts/settings.adoc": ":idprefix: ch-\n:idseparator: -\n:imagesdir: art\n:parts: parts\n:notes: n\n",
        "parts/one.adoc": "== Warping\n\n:context: one\n\ninclude::deep/last.txt[]\n\n=== Summary\n",
        "parts/deep/last.txt": '[id="deep_{context}"]\nTie on.\n',
        "parts/two.adoc": f"== Weaving\n\n{numbered(references)}=== Summary\n",
        "art/reed.svg": "<svg/>\n",
        "n/sett.txt": "Twelve.\n",
    }
    repo.commit(files)
    rejected = reported(repo, "parts/two.adoc")
    unverified = reported(repo, "parts/two.adoc", [Reach.UNKNOWN])
    asciidoctor(repo, "book.adoc")
    assert unverified == {"<<_summary>>"}
    assert rejected | unverified == dead_in(repo.root, "book.html", references)
    assert len(rejected) == 4


@needs("asciidoctor")
def test_includes(repo):
    includes = [
        "include::loom.rb[]",
        "include::gone.rb[]",
        "include::gone.rb[opts=optional]",
        "\\include::gone.rb[]",
        "include::loom.rb[tag=shed]",
        "include::loom.rb[tag=she]",
        "include::loom.rb[tags=shed;beat]",
        'include::loom.rb[tags="shed,pick"]',
        "include::loom.rb[tags=**;!shed]",
        "include::loom.rb[lines=1..2,tag=beat]",
    ]
    listings = "".join(f"----\n{each}\n----\n\n" for each in includes)
    code = "# tag::shed[]\nopen\n# end::shed[]\n# tag::pick[]\nthrow\n# end::pick[]\n"
    doc = f"= Looms\n\n{listings}////\ninclude::hidden.rb[]\n////\n"
    repo.commit({TOML: CONFIG, "a.adoc": doc, "loom.rb": code})
    complaints = re.findall(r"a\.adoc: line (\d+)", asciidoctor(repo, "a.adoc"))
    assert len(complaints) == 3
    assert reported(repo, "a.adoc") == {doc.split("\n")[int(line) - 1] for line in complaints}


@needs("asciidoctor")
@pytest.mark.parametrize("name", ["my loom", "a--b", "__init__", "é&ü", "a+b+c", "x[1]", "50%"])
def test_what_a_move_writes_works_or_is_refused(repo, name):
    references = ["link:old.svg[it]", "image:other.svg[]", "xref:old.adoc#part[]"]
    files = {
        "old.svg": "<svg/>\n",
        "other.svg": "<svg></svg>\n",
        "old.adoc": "= Old\n\n[[part]]\nA.\n",
    }
    repo.commit({TOML: CONFIG, "a.adoc": f"= A\n\n{numbered(references)}"} | files)
    repo.ok("mv", "old.svg", f"links/{name}.svg")
    repo.mnemo("mv", "other.svg", f"d/{name}.svg")
    repo.mnemo("mv", "old.adoc", f"d/{name}.adoc")
    asciidoctor(repo, "**/*.adoc")
    assert not dead_in(repo.root, "a.html", references)


@pytest.mark.slow
@needs("antora")
def test_antora(repo):
    references = [
        "xref:index.adoc[]",
        "xref:warp.adoc[]",
        "xref:./warp.adoc[]",
        "xref:guide/warp.adoc#_tension[]",
        "xref:guide/warp.adoc#from-partial[]",
        "xref:guide/warp.adoc#gone[]",
        "xref:guide/warp#_tension[]",
        "<<guide/warp.adoc#,warp>>",
        "xref:../index.adoc[]",
        "xref:warping.adoc[]",
        "xref:yarn:wool.adoc[]",
        "xref:yarn:silk.adoc[]",
        "xref:wool.adoc[]",
        "xref:dye::index.adoc[]",
        "xref:2.0@dye:ROOT:index.adoc[]",
        "xref:2.0@dye::gone.adoc[]",
        "xref:loom::gone.adoc[]",
        "xref:{wool-page}[]",
        "xref:_draft.adoc[]",
        "xref:partial$knots.adoc[]",
        "xref:attachment$plan.txt[]",
        "xref:attachment$gone.txt[]",
        "image:reed.svg[]",
        "image:yarn:skein.svg[]",
        "image:skein.svg[]",
    ]
    pages = "docs/modules/ROOT/pages"
    source = f"{pages}/guide/links.adoc"
    playbook = {
        "content": {"sources": [{"url": ".", "branches": "HEAD", "start_paths": "docs, dye"}]},
        "ui": {"bundle": {"url": "./ui"}},
    }
    files = {
        TOML: CONFIG,
        "playbook.json": json.dumps(playbook),
        "ui/layouts/default.hbs": "{{{page.contents}}}\n",
        "docs/antora.yml": "name: loom\nversion: ~\nasciidoc:\n  attributes:\n    wool-page: yarn:wool.adoc\n",
        f"{pages}/index.adoc": "= Loom\n",
        f"{pages}/_draft.adoc": "= Draft\n",
        f"{pages}/guide/warp.adoc": "= Warp\n:page-aliases: warping.adoc\n\n== Tension\n\ninclude::partial$knots.adoc[]\n",
        source: f"= Links\n\n{numbered(references)}",
        "docs/modules/ROOT/partials/knots.adoc": "[#from-partial]\nTie them.\n",
        "docs/modules/ROOT/attachments/plan.txt": "Twill.\n",
        "docs/modules/ROOT/images/reed.svg": "<svg/>\n",
        "docs/modules/yarn/pages/wool.adoc": "= Wool\n",
        "docs/modules/yarn/assets/images/skein.svg": "<svg/>\n",
        "dye/antora.yml": "name: dye\nversion: '2.0'\n",
        "dye/modules/ROOT/pages/index.adoc": "= Dye\n",
    }
    repo.commit(files)
    rejected = reported(repo, source)
    result = repo.process("antora", "--cache-dir", "cache", "playbook.json")
    assert result.status == 0, result.out + result.err
    assert rejected == dead_in(repo.root / "build/site", "loom/guide/links.html", references)
    assert len(rejected) == 10
