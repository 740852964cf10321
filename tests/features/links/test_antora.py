"""Antora's components. `test_built_asciidoc.py` compares its resource ids with a build."""

import pytest

from harness import TOML

ROOT, YARN = "docs/modules/ROOT", "docs/modules/yarn"
INDEX, WARP = f"{ROOT}/pages/index.adoc", f"{ROOT}/pages/warp.adoc"
NAV, KNOTS = f"{ROOT}/nav.adoc", f"{YARN}/partials/knots.adoc"
SETTINGS = "docs/antora.yml"
FILES = {
    TOML: '[workspace]\ndocs = ["docs/**/*.adoc"]\n',
    SETTINGS: "name: loom\nversion: '1.0'\nstart_page: warp.adoc\nnav:\n- modules/ROOT/nav.adoc\n",
    NAV: "* xref:warp.adoc[]\n",
    INDEX: "= Loom\n\nxref:warp.adoc#_tension[]\n\ninclude::yarn:partial$knots.adoc[]\n",
    WARP: "= Warp\n\n== Tension\n\nKeep it even across the width.\n\nimage::reed.svg[]\n",
    KNOTS: "See xref:warp.adoc[].\n\n----\ninclude::{examplesdir}/knot.rb[]\n----\n",
    f"{ROOT}/images/reed.svg": "<svg/>\n",
    f"{YARN}/examples/knot.rb": "tie\n",
    f"{YARN}/pages/wool.adoc": "= Wool\n",
}


@pytest.fixture(autouse=True)
def site(repo):
    repo.commit(FILES).audit().is_clean()


def test_a_removed_page(repo):
    places = (SETTINGS, NAV, INDEX, KNOTS)
    repo.write({WARP: None}).check().rejects(*(f"broken-link {place}" for place in places))


def test_an_alias_keeps_the_old_name_working(repo):
    repo.edit(WARP, "= Warp\n", "= Warp\n:page-aliases: old.adoc, \\\n  warp.adoc\n")
    repo.move(WARP, f"{ROOT}/pages/warping.adoc").check().passes()


def test_a_file_of_navigation_is_followed(repo):
    repo.write({NAV: None}).check().rejects(f"broken-link {SETTINGS}:5")
    repo.write({NAV: FILES[NAV]}).commit().ok("mv", NAV, "docs/menu.adoc")
    assert "- menu.adoc\n" in repo.read(SETTINGS)
    assert repo.read("docs/menu.adoc") == FILES[NAV]


def test_the_start_page_is_followed(repo):
    repo.ok("mv", WARP, f"{ROOT}/pages/guide/warp.adoc")
    assert "start_page: guide/warp.adoc" in repo.read(SETTINGS)


def test_mv_to_another_module(repo):
    repo.edit(SETTINGS, "warp.adoc", "index.adoc").commit()
    repo.ok("mv", WARP, f"{YARN}/pages/guide/warp.adoc")
    assert "xref:yarn:guide/warp.adoc#_tension[]" in repo.read(INDEX)
    assert "xref:yarn:guide/warp.adoc[]" in repo.read(KNOTS)
    assert "image::ROOT:reed.svg[]" in repo.read(f"{YARN}/pages/guide/warp.adoc")


def test_mv_of_a_partial_and_an_example(repo):
    repo.ok("mv", f"{YARN}/examples/knot.rb", f"{YARN}/examples/ruby/knot.rb")
    assert "include::{examplesdir}/ruby/knot.rb[]" in repo.read(KNOTS)
    repo.ok("mv", KNOTS, f"{YARN}/partials/tying.adoc")
    assert "include::yarn:partial$tying.adoc[]" in repo.read(INDEX)


@pytest.mark.parametrize("place", ["warp.adoc", f"{ROOT}/partials/warp.adoc"])
def test_a_page_cannot_move_to_where_it_is_not_published(repo, place):
    repo.fails(1, "mv", WARP, place)


def test_the_whole_component_moves(repo):
    repo.ok("mv", "docs/modules/yarn", "docs/modules/fibre")
    assert "include::fibre:partial$knots.adoc[]" in repo.read(INDEX)
    repo.commit().ok("mv", "docs", "manual")
    assert repo.read(WARP.replace("docs", "manual")) == FILES[WARP]


@pytest.mark.parametrize(
    "text",
    [
        "xref:dye::index.adoc[]",
        "xref:0.9@gone.adoc[]",
        "xref:loom::only-in-the-latest.adoc[]",
        "xref:api:index.adoc[]",
        "xref:{from-the-playbook}.adoc[]",
        "xref:warp.adoc#tension[]",
        "link:../other/page[]",
    ],
)
def test_what_another_source_may_supply_does_not_block(repo, text):
    repo.append(INDEX, f"\n{text}\n").check().passes()


def test_a_collector_may_add_files(repo):
    repo.append(WARP, "\nxref:api.adoc[]\n").check().rejects(f"broken-link {WARP}")
    repo.commit(
        {WARP: FILES[WARP], SETTINGS: FILES[SETTINGS] + "ext:\n  collector:\n    run: make\n"}
    )
    repo.append(WARP, "\nxref:api.adoc[]\n").check().passes()


def test_a_component_may_be_spread_over_folders(repo):
    more = {
        "more/antora.yml": "name: loom\nversion: '1.0'\n",
        "more/modules/ROOT/pages/weft.adoc": "= Weft\n",
    }
    repo.commit(more).append(INDEX, "\nxref:weft.adoc[]\n").check().is_clean()


def test_an_example_that_is_only_shown_has_no_live_references(repo):
    repo.write({f"{YARN}/examples/sample.adoc": "= Sample\n\nxref:any.adoc[] <<thing>>\n"})
    repo.check().passes()


def test_the_components_attributes(repo):
    attributes = "asciidoc:\n  attributes:\n    idprefix: ''\n    idseparator: '-@'\n    wool: '{module}:wool.adoc'\n"
    repo.append(SETTINGS, attributes).edit(INDEX, "#_tension[]", "#tension[] xref:{wool}[]")
    repo.commit().audit().is_clean()
    repo.append(INDEX, "\nxref:warp.adoc#_tension[]\n").check().rejects(f"broken-anchor {INDEX}")
