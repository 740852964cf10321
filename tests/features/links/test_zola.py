"""Zola's links, and mnemo's verdicts against the site that Zola builds."""

import shutil

import pytest
from features.links.test_built_sites import ANCHORS, HEADINGS, OWN_ID, Page, served, works

from harness import TOML


def page(front="", body=""):
    return f'+++\ntitle = "T"\n{front}\n+++\n{body}'


START = "content/guide/start.md"
SITE = {
    TOML: "",
    "config.toml": 'base_url = "https://example.com"\ntaxonomies = [{name = "tags"}]\n'
    "[languages.fr]\n",
    "templates/index.html": "{{ section.content | safe }}",
    "templates/section.html": "{{ section.content | safe }}",
    "templates/page.html": "{{ page.content | safe }}",
    "templates/taxonomy_list.html": "",
    "templates/taxonomy_single.html": "",
    "content/guide/_index.md": page(),
    "content/guide/plan.pdf": "",
    "content/looms.md": page('[taxonomies]\ntags = ["wood"]', HEADINGS + OWN_ID),
    "content/looms.fr.md": page(),
    "content/Yarn/Fine_Wool.md": page('aliases = ["merino/"]'),
    "content/news/_index.md": page("paginate_by = 1"),
    "content/news/2024-05-01-Dye/index.md": page(),
    "content/news/2024-05-01-Dye/img/vat.png": "",
    "content/wash.md": page('slug = "Rinse It"'),
    "content/dry.md": '---\npath: "care/dry"\n---\n',
    "content/Big Vat.md": page(),
    "content/soon.md": page("draft = true"),
    "content/data.md": page("render = false"),
    "content/later/_index.md": page("draft = true"),
    "content/later/felt.md": page(),
    "static/reed.pdf": "",
}
LINKS = """@/looms.md @/looms @/gone.md @/looms.fr.md @/guide/_index.md @/guide/ @/soon.md @/data.md
@/later/felt.md @/Yarn/Fine_Wool.md @/wash.md @/guide/plan.pdf /looms/ /looms /looms.md ../looms.md
../../looms/ ../looms/ /fr/looms/ /fr/wash/ /Yarn/fine-wool/ /yarn/fine-wool/ /Yarn/ /merino/ /news/dye/
/news/2024-05-01-Dye/ /news/dye/img/vat.png /news/2024-05-01-Dye/img/vat.png /news/page/1/ /wash/
/rinse-it/ /dry/ /care/dry/ /soon/ /later/felt/ /reed.pdf /static/reed.pdf /guide/ /guide/plan.pdf
../plan.pdf plan.pdf /tags/wood/ /"""


def test_mnemo_rejects_the_links_that_the_built_site_breaks(repo):
    if shutil.which("zola") is None:
        pytest.skip("zola is not on PATH")
    links = [*LINKS.split(), "@/Big%20Vat.md", *(f"@/plain.md#{anchor}" for anchor in ANCHORS)]
    body = "".join(f"- [link{n}]({link})\n" for n, link in enumerate(links))
    # A heading beyond ASCII would put all of its page's anchors in doubt.
    plain = page(body=HEADINGS.replace("Café & crème", "Cafe & creme") + OWN_ID)
    repo.commit(SITE | {START: page(), "content/plain.md": plain})
    repo.append("config.toml", '[link_checker]\ninternal_level = "warn"\n')
    # Each link is judged alone, or so many dead ones would be taken for a misread site.
    rejected = set()
    for link in links:
        repo.commit({START: page()}).write({START: page(body=f"[x]({link})\n")})
        if repo.check().status:
            rejected.add(link)
    repo.write({START: page(body=body)})

    built = repo.process("zola", "build", "-o", "out")
    assert built.status == 0, built.out + built.err
    out = repo.root / "out"
    hrefs = Page(served(out, "/guide/start/")).links
    broken = set()
    for n, link in enumerate(links):
        if not works(out, "/guide/start/", hrefs[f"link{n}"]):
            broken.add(link)
    assert broken and broken != set(links)
    assert rejected == broken


@pytest.mark.parametrize(
    "link",
    ["@/looms.md#2-ends-per-inch", "/news/dye/img/vat.png", "/fr/looms/", "/care/dry/", "/merino/"],
)
def test_a_link_that_works(repo, link):
    repo.commit(SITE).write({START: page(body=f"[a]({link})\n")}).check().is_clean()


@pytest.mark.parametrize(
    "link", ["@/gone.md", "../looms.md", "@/soon.md", "@/later/felt.md", "/wash/"]
)
def test_a_link_that_is_dead(repo, link):
    repo.commit(SITE).write({START: page(body=f"[a]({link})\n")}).check().rejects("broken-link")


@pytest.mark.parametrize(
    ("files", "link"),
    [
        ({}, "/news/page/2/"),
        ({}, "/main.css"),
        ({}, "@/looms.md#ri-ben"),
        ({"content/日本.md": page()}, "/ri-ben/"),
        ({"config.toml": 'base_url = "https://example.com"\ntheme = "felt"\n'}, "/logo.png"),
    ],
)
def test_what_only_the_build_knows_does_not_block(repo, files, link):
    repo.commit(SITE | files).write({START: page(body=f"[a]({link})\n")}).check().passes()


def test_a_page_that_becomes_a_draft_is_lost(repo):
    repo.commit(SITE | {START: page(body="[a](@/wash.md)\n")})
    repo.write({"content/wash.md": page("draft = true")}).check().rejects(f"broken-link {START}")


def test_a_move_keeps_the_form_of_each_link(repo):
    body = "[a](@/{file}.md#twice) [b](/{route}/) [c]({relative}/)\n"
    before = body.format(file="looms", route="looms", relative="../../looms")
    repo.commit(SITE | {START: page(body=before)})
    repo.ok("mv", "content/looms.md", "content/guide/Big_Looms.md")
    after = body.format(file="guide/Big_Looms", route="guide/big-looms", relative="../big-looms")
    assert repo.read(START) == page(body=after)


def test_a_renamed_heading_is_repaired_with_zola_s_anchor(repo):
    repo.commit(SITE | {START: page(body="[a](@/looms.md#2-ends-per-inch)\n")})
    repo.edit("content/looms.md", "Ends per inch", "Ends_per inch.x").ok("fix", "--apply")
    assert "#2-ends-per-inch-x)" in repo.read(START)


def test_another_tool_s_config_makes_no_site(repo):
    repo.commit({TOML: "", "config.toml": "port = 1\n", "content/b.md": "# B\n"})
    repo.write({"content/a.md": "[b](b.md)\n"}).check().is_clean()
