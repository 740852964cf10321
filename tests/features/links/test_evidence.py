"""When a dangling reference may block: its past, its peers, and the herds that fail alike."""

import pytest

from harness import CODE, CONFIG, TOML

NAMES = ("warp", "weft", "reed", "heddle", "shuttle", "bobbin")
PLUGIN = {"mkdocs.yml": "site_name: Mill\nplugins: [spinner]\n"}
GENERIC = {TOML: '[[sites]]\nkind = "generic"\npages = "docs/"\n'}


def links(address, names=NAMES):
    return "".join(f"- [{name}]({address.format(name)})\n" for name in names)


def pages(folder="docs"):
    return {f"{folder}/{name}.md": f"# {name}\n\n## Care\n" for name in NAMES}


def message(report, rule):
    (found,) = [each for each in report.all if each["rule"] == rule]
    return f"{found['message']}; {found['hint']}"


class TestAProvenReading:
    def test_a_reject_states_its_evidence(self, repo):
        repo.commit(pages() | {"docs/index.md": links("{}.md")})
        report = repo.write({"docs/new.md": "[a](wrap.md)\n"}).check().rejects("broken-link")
        assert "6 of 6 relative links to docs in docs/ resolve" in message(report, "broken-link")

    @pytest.mark.parametrize(
        ("good", "typo", "rule"),
        [("/{}/", "/shutle/", "broken-link"), ("{}.md#care", "warp.md#carre", "broken-anchor")],
    )
    def test_it_notices_a_typo_in_a_site_that_is_not_known(self, repo, good, typo, rule):
        repo.commit(GENERIC | pages() | {"docs/index.md": links(good)})
        report = repo.write({"docs/new.md": f"[a]({typo})\n"}).check().passes().warns(rule)
        assert "did you mean" in message(report, rule)

    @pytest.mark.parametrize(("route", "count"), [("/shutle/", 1), ("/elsewhere/", 0)])
    def test_among_mixed_peers_only_a_near_miss_is_a_warning(self, repo, route, count):
        repo.commit(GENERIC | pages() | {"docs/index.md": links("/{}/") + "[a](/made/)\n"})
        report = repo.write({"docs/new.md": f"[a]({route})\n"}).check()
        report.passes().warns(*["broken-link"] * count)

    @pytest.mark.parametrize(("label", "count"), [("shutle", 1), ("context-managers", 0)])
    def test_a_label_may_be_another_projects(self, repo, label, count):
        page = "".join(f".. _{name}:\n\nSee :ref:`it <{name}>`.\n\n" for name in NAMES)
        repo.commit({"conf.py": "extensions = ['sphinx.ext.intersphinx']\n", "a.rst": page})
        repo.append("a.rst", f"Or :ref:`{label}`.\n").check().warns(*["orphan-ref"] * count)

    def test_no_build_adds_lines_to_a_source_file(self, repo):
        repo.commit(GENERIC | {"docs/a.py": "x = 1\n"})
        repo.write({"docs/a.md": "[a](a.py#L9)\n"}).check().rejects("broken-anchor")

    def test_a_page_that_a_role_names_is_a_source_file(self, repo):
        repo.commit({"conf.py": "project = 'Mill'\nextensions = ['spinner']\n"})
        repo.write({"a.rst": "See :doc:`warp`.\n"}).check().passes().warns("broken-link")

    def test_an_asciidoc_id_in_another_style_stays_unverified(self, repo):
        page = "= Mill\n\n== Warm up\n\n" + "See <<_warm_up>>.\n\n" * 5
        repo.commit({"a.adoc": page}).append("a.adoc", "<<warm-up>>\n\n<<_cool_down>>\n")
        report = repo.check().rejects("broken-anchor a.adoc:17").warns()
        assert "5 of 5 cross references to ids" in message(report, "broken-anchor")

    def test_without_peers_a_route_is_only_unverified(self, repo):
        repo.commit(GENERIC | pages())
        report = repo.write({"docs/new.md": "[a](/shutle/)\n"}).check().passes().warns()
        assert report.listed("info") == ["unverified-ref docs/new.md:1"]

    def test_without_peers_a_missing_source_file_is_a_warning(self, repo):
        repo.commit(PLUGIN | pages())
        repo.write({"docs/new.md": "[a](wrap.md)\n"}).check().passes().warns("broken-link")

    def test_what_the_build_makes_stays_unverified(self, repo):
        files = {"docs/index.md": links("{}.md"), ".gitignore": "docs/api/\n"}
        repo.commit(PLUGIN | pages() | files)
        repo.write({"docs/new.md": "[a](api/loom.md) [b](api/)\n"}).check().passes().warns()

    def test_an_ignored_folder_that_is_committed_has_peers(self, repo):
        repo.commit(PLUGIN | pages("docs/api") | {"docs/index.md": links("api/{}.md")})
        repo.commit({".gitignore": "docs/api/\n"})
        repo.append("docs/index.md", "[a](api/wrap.md)\n").check().passes().warns("broken-link")

    def test_a_waiver_covers_the_warning(self, repo):
        repo.commit(GENERIC | pages() | {"docs/index.md": links("/{}/")})
        repo.write({"docs/new.md": "[a](/api) <!-- mnemo: ignore broken-link -->\n"})
        repo.check().passes().warns("policy-weakened docs/new.md:1")
        repo.commit()
        assert repo.audit().passes().warns().summary["waived"] == 1

    def test_the_warning_comes_though_remarks_are_off(self, repo):
        settings = GENERIC[TOML] + '[rules]\nunverified-ref = "off"\n'
        repo.commit({TOML: settings, "docs/index.md": links("/{}/")} | pages())
        repo.write({"docs/new.md": "[a](/shutle/) [b](/feed.xml)\n"})
        assert len(repo.check().warns("broken-link").all) == 1

    def test_a_row_overrules_the_signs_of_a_site(self, repo):
        repo.commit({TOML: '[[sites]]\nkind = "github"\npages = "docs/"\n'} | pages())
        repo.write({"docs/a.md": "---\ntitle: A\n---\n[a](/warp)\n"}).check().rejects("broken-link")

    def test_peers_share_the_renderer(self, repo):
        folders = {f"{name}/a.txt": "" for name in NAMES}
        repo.commit(folders | {"README.md": links("{}"), "web/a.md": "---\ntitle: A\n---\n"})
        repo.append("web/a.md", "[b](setup)\n").check().passes().warns()
        repo.append("README.md", "[b](setup)\n").check().rejects("broken-link README.md")


class TestAHerd:
    @pytest.fixture
    def routes(self, repo):
        return repo.commit(pages() | {"docs/index.md": links("/{}")})

    def test_an_audit_gives_one_finding_with_the_members_and_the_setting(self, routes):
        report = routes.audit().passes().warns("dangling-herd docs/index.md:1")
        assert len(report.all) == 1
        assert [each["line"] for each in report.all[0]["related"]] == [2, 3, 4, 5, 6]
        assert '[[sites]] row with pages = "docs/"' in message(report, "dangling-herd")
        routes.commit(GENERIC).audit().is_clean()

    def test_it_can_be_made_to_fail_an_audit(self, routes):
        routes.commit({TOML: '[rules]\ndangling-herd = "reject"\n'}).audit().rejects(
            "dangling-herd"
        )

    def test_an_audit_warns_of_a_lone_member(self, routes):
        report = routes.commit({"docs/a/b.md": "[a](/gone)\n"}).audit()
        report.warns("dangling-herd docs/a/b.md", "dangling-herd docs/index.md")

    def test_a_waiver_hides_only_the_members_on_its_two_lines(self, routes):
        routes.edit("docs/index.md", "(/warp)", "(/warp) <!-- mnemo: ignore dangling-herd -->")
        routes.commit().audit().warns("dangling-herd docs/index.md:3")

    def test_waived_links_are_no_peers(self, repo):
        repo.commit({"a.md": links("/{}").replace("\n", " <!-- mnemo: ignore broken-link -->\n")})
        repo.write({"b.md": "[a](/gone)\n"}).check().rejects("broken-link")

    def test_remarks_that_are_made_rejects_are_not_merged(self, routes):
        routes.commit({TOML: '[rules]\nunverified-ref = "reject"\n'})
        routes.write({"docs/new.md": links("/{}s")}).check().rejects(*["unverified-ref"] * 6)

    def test_one_more_member_is_a_remark(self, routes):
        report = routes.write({"docs/new.md": "Or [this](/reed).\n"}).check().passes().warns()
        assert "6 of 6 rooted links" in message(report, "unverified-ref")

    def test_rot_elsewhere_does_not_silence_a_link_to_a_file(self, repo):
        repo.commit({"attic/a.md": links("{}.md"), "README.md": "# Mill\n"})
        repo.append("README.md", "[a](gone.md)\n").check().passes().warns("broken-link README.md")

    def test_a_merge_that_breaks_the_other_sides_link(self, routes):
        routes.commit({"LICENSE": ""})
        routes.git("checkout", "-qb", "side")
        routes.commit({"docs/new.md": "[a](/LICENSE)\n"})
        routes.git("checkout", "-q", "-")
        routes.commit({"LICENSE": None})
        routes.git("merge", "--no-commit", "side")
        routes.check().rejects("broken-link docs/new.md")

    def test_other_forms_beside_it_still_block(self, routes):
        routes.append("docs/index.md", "[a](wrap.md)\n").check().rejects("broken-link")

    def test_the_style_of_anchors_that_explains_it_is_named(self, repo):
        headings = "".join(f"## The {name} & more\n\n" for name in NAMES)
        repo.commit({"a.md": headings + links("#the-{}-more")})
        assert 'slugs = "gitlab"' in message(repo.audit().passes(), "dangling-herd")

    def test_a_change_that_breaks_many_links_is_no_herd(self, repo):
        repo.commit(pages() | {"README.md": links("docs/{}.md")})
        repo.write(dict.fromkeys(pages())).check().rejects(*["broken-link"] * 6)
        repo.audit().rejects(*["broken-link"] * 6)

    def test_invented_links_do_not_excuse_each_other(self, repo):
        repo.commit({"README.md": "# Mill\n"})
        repo.write({"plan.md": links("{}.md")}).check().rejects(*["broken-link"] * 6)

    def test_a_new_site_that_a_setting_explains_is_one_warning(self, repo):
        repo.commit({"README.md": "# Mill\n"})
        repo.write(pages() | {"docs/index.md": links("/{}")})
        repo.check().passes().warns("dangling-herd docs/index.md:1")

    def test_links_into_a_missing_folder_hide_no_sound_reading(self, repo):
        scattered = {f"docs/{name}.md": f"[api](../api/{name}.md)\n" for name in NAMES}
        repo.commit(scattered | {"docs/index.md": links("{}.md", NAMES[:5])})
        assert "into api/" in message(repo.audit().passes(), "dangling-herd")
        repo.write({"docs/new.md": "[a](../api/new.md)\n[b](wrap.md)\n"})
        repo.check().rejects("broken-link docs/new.md:2")

    def test_links_into_a_missing_folder_add_to_a_failing_reading(self, repo):
        repo.commit({"a/x.md": links("demos/{}") + links("{}", NAMES[:2])})
        repo.write({"a/y.md": "[x](x)\n"}).check().passes()

    def test_the_anchors_of_one_page(self, repo):
        citers = {f"{name}/a.md": links("#top") + f"[a](../api.md#{name})\n" for name in NAMES}
        repo.commit(citers | {"api.md": "# Reference\n"})
        assert "6 of 6 links into api.md" in message(repo.audit().passes(), "dangling-herd")
        repo.commit({"b.md": links("api.md#reference") * 2}).audit().rejects(*["broken-anchor"] * 6)

    def test_many_failing_peers_make_a_warning(self, repo):
        repo.commit(pages() | {"docs/index.md": links("{}.md") * 2 + links("{}s.md")})
        repo.write({"docs/new.md": "[a](wrap.md)\n"}).check().passes().warns("broken-link")

    def test_a_few_routes_that_have_never_worked_make_a_warning(self, repo):
        repo.commit({"a.md": links("{}.html", NAMES[:2]) + links("{}.md", NAMES[:2])})
        repo.write({"b.md": "[a](x.html)\n[b](x.md)\n"})
        repo.check().rejects("broken-link b.md:2").warns("broken-link b.md:1")

    def test_what_several_files_cite_already_is_a_warning(self, repo):
        repo.commit({f"{name}.md": f"The {name} is [here](x.pdf).\n" for name in NAMES[:3]})
        repo.write({"new.md": "[Also](x.pdf)\n"}).check().passes().warns("broken-link")
        repo.commit().audit().rejects(*["broken-link"] * 4)


class TestAnEditOfAWorkingLink:
    def test_it_blocks_in_a_herd(self, repo):
        repo.commit(pages() | {"docs/index.md": links("old-{}.md") + "[a](warp.md)\n"})
        repo.edit("docs/index.md", "[a](warp.md)", "[a](gone.md)").check().rejects("broken-link")

    @pytest.mark.parametrize("line", ["See [it](/loom/).", "Now read [this](/shutle/) too."])
    def test_it_warns_where_a_build_may_supply_it(self, repo, line):
        repo.commit(GENERIC | pages() | {"docs/index.md": "See [it](/shuttle/).\n"})
        repo.write({"docs/index.md": f"{line}\n"}).check().passes().warns("broken-link")

    def test_its_text_may_repeat_its_address(self, repo):
        repo.commit(GENERIC | pages() | {"docs/index.md": "See [warp](warp).\n"})
        repo.edit("docs/index.md", "(warp)", "(loom)").check().passes().warns("broken-link")

    def test_an_image_that_would_leave_the_repository_on_github(self, repo):
        files = {"_config.yml": "url: https://example.com\npermalink: pretty\n", "img/a.png": ""}
        repo.commit(files | {"a/b.md": "---\n---\n![a](../../img/a.png) [b](../../issues)\n"})
        repo.edit("a/b.md", "a.png", "b.png").audit().rejects("broken-link a/b.md:3")

    def test_another_form_that_its_peers_share_only_warns(self, repo):
        repo.commit(pages() | {"docs/index.md": links("/{}") + "[a](warp.md)\n"})
        repo.edit("docs/index.md", "[a](warp.md)", "[a](/warp)")
        repo.check().passes().warns("broken-link")


class TestAWordThatAHeadingMarks:
    @pytest.mark.parametrize("mark", ["[#{}]", "||{}||", "%{}%"])
    def test_it_counts_until_it_leaves(self, repo, mark):
        page = f"## Beating the weft {mark.format('beat')}\n"
        repo.commit(GENERIC | {"docs/a.md": page, "docs/b.md": "[a](/a#beat)\n"})
        assert not repo.audit().all
        repo.write({"docs/a.md": page.replace("beat", "pack")})
        repo.check().passes().warns("broken-anchor docs/b.md:1")

    def test_a_heading_that_keeps_its_old_anchor_is_not_repaired(self, repo):
        repo.commit(GENERIC | {"docs/a.md": "## Beat\n\nFirmly.\n", "docs/b.md": "[a](/a#beat)\n"})
        repo.write({"docs/a.md": "## Packing [#beat]\n\nFirmly.\n"}).check().is_clean()
        repo.ok("fix", "--apply")
        assert repo.read("docs/b.md") == "[a](/a#beat)\n"

    @pytest.mark.parametrize(
        ("heading", "anchor"),
        [("Pack it", "pack-it"), ("1. Pack & go", "beat"), ("Pack [#down]", "beat")],
    )
    def test_only_an_anchor_that_is_sure_is_written(self, repo, heading, anchor):
        repo.commit(GENERIC | {"docs/a.md": "## Beat\n\nFirmly.\n", "docs/b.md": "[a](/a#beat)\n"})
        repo.edit("docs/a.md", "Beat", heading).check().rejects("broken-anchor docs/b.md")
        repo.mnemo("fix", "--apply")
        assert repo.read("docs/b.md") == f"[a](/a#{anchor})\n"


@pytest.mark.parametrize(
    ("path", "text", "severity"),
    [
        (".github/pull_request_template.md", "[a](../blob/main/README.md)", "info"),
        ("{{name}}/README.md", "[a](LICENSE)", "info"),
        ("template-syntax.md", "[a](spec.md)", "reject"),
        ("templates/plan.md", "[a](spec.md)", "warn"),
        ("web/a.md", "[a](/setup)", "info"),
        ("web/a.md", "![a](/logo.png)", "warn"),
        ("web/a.md", "[a](setup.md)", "reject"),
        ("a.md", "[a](`Loom.beat/2`)", "warn"),
        ("a.md", "[a](/setup)", "reject"),
    ],
)
def test_signs_of_another_renderer(repo, path, text, severity):
    repo.commit({"README.md": "# Mill\n", "web/b.mdx": "# B\n"})
    assert [each["severity"] for each in repo.write({path: text}).check().all] == [severity]


@pytest.mark.parametrize(
    ("neighbour", "blocks"),
    [
        ("---\nlayout: page\n---\n", False),
        ("!!! note\n    Wind it.\n", False),
        ("{{< figure >}}\n", False),
        ("```\n!!! note\n```\n", True),
    ],
)
def test_an_anchor_of_another_style_beside_a_sites_pages(repo, neighbour, blocks):
    page = "## Care\n\n## Sett {#ends}\n\n## Q & A\n\n" + links("#care")
    repo.commit({"docs/a.md": page, "docs/b.md": neighbour})
    report = repo.append("docs/a.md", "[a](#ends) [b](#q-a)\n[c](#gone)\n").check()
    assert len(report.listed("reject")) == (3 if blocks else 1)


def test_removing_a_sites_settings_warns_of_what_only_it_resolved(repo):
    index = "[a](/warp/)\n[b](weft.md)\n"
    repo.commit(pages() | {"mkdocs.yml": "site_name: Mill\n", "docs/index.md": index})
    report = repo.write({"mkdocs.yml": None, "docs/weft.md": None}).check()
    report.rejects("broken-link docs/index.md:2").warns("broken-link docs/index.md:1")


def test_undefined_labels_that_name_code_are_one_finding(repo):
    repo.commit({"a.md": "".join(f"See [it][mill.{name}].\n" for name in NAMES) + "[a][b]\n"})
    repo.audit().passes().warns("dangling-herd a.md:1", "undefined-label a.md:7")
    repo.append("a.md", "Or [this][mill.Loom].\n").check().passes().warns()


@pytest.mark.parametrize(
    "include",
    ["<!-- include: tool/use.md -->", '{{< include file="tool/use.md" >}}', "{!tool/use.md!}"],
)
def test_text_moves_to_a_doc_that_an_unknown_syntax_includes(repo, include):
    text = "## Winding\n\nFirst read [this](warp.md).\n"
    files = {"docs/use.md": f"# Use\n\n{text}", "docs/index.md": "[a](use.md#winding)\n"}
    repo.commit(PLUGIN | pages() | files)
    repo.write({"docs/use.md": f"# Use\n\n{include}\n", "tool/use.md": text}).check().is_clean()
    repo.commit().ok("mv", "tool/use.md", "tool/help/use.md")
    assert include.replace("tool/", "tool/help/") in repo.read("docs/use.md")


def test_a_release_takes_the_heading_of_unreleased_changes(repo):
    notes = "## Unreleased\n\n- Twill.\n\n## 1.0.0\n\n- Tabby.\n"
    settings = '[ledger]\nreleases = ["NEWS.md"]\n'
    repo.commit({TOML: settings, "NEWS.md": notes, "a.md": "[a](NEWS.md#unreleased)\n"})
    repo.edit("NEWS.md", "Unreleased", "1.1.0").check().passes().warns("broken-anchor a.md")
    repo.mnemo("fix", "--apply")
    assert "#unreleased" in repo.read("a.md")


@pytest.mark.parametrize(
    ("settings", "link"),
    [
        ("ignoreDeadLinks: [/^\\/play/, /:\\/\\/localhost/]", "/play/wool"),
        ("ignoreDeadLinks: ['/play']", "/play"),
        ("themeConfig: {nav: [{link: '/play/', target: '_blank'}]}", "/a"),
    ],
)
def test_vitepress_says_which_routes_another_app_serves(repo, settings, link):
    page = f"[a]({link})\n[b](/gone)\n"
    repo.write({".vitepress/config.js": f"export default {{ {settings} }}", "a.md": page})
    repo.check().rejects("broken-link a.md:2").warns()


def test_a_moved_page_leaves_behind_what_the_build_makes(repo):
    files = {".vitepress/config.js": "export default {}", ".gitignore": "made\n", "b.md": "# B\n"}
    repo.commit(files | {"a.md": "# A\n\n<!--@include: ./made/keys.md-->\n"})
    repo.append("b.md", "[a](/a#any)\n").check().passes().warns()
    repo.write({"b.md": "# B\n"}).move("a.md", "ref/a.md")
    repo.check().passes().warns("broken-link ref/a.md:3")


class TestOldFaults:
    OLD = "The sett is in [the table](sett.md#wool).\n"

    def test_moved_to_another_doc(self, repo):
        repo.commit({"a.md": f"# A\n\nWind it.\n\n{self.OLD}", "b.md": "# B\n"})
        repo.write({"a.md": "# A\n\nWind it.\n"}).append("b.md", self.OLD).check().is_clean()

    def test_respelled_for_its_new_folder(self, repo):
        repo.commit({"a.md": self.OLD})
        repo.write({"old/a.md": self.OLD.replace("sett.md", "../sett.md")}).check().is_clean()

    def test_a_copy_that_breaks_a_working_link_is_new(self, repo):
        repo.commit({"a.md": self.OLD, "sett.md": "## Wool\n"})
        repo.write({"old/a.md": self.OLD}).check().rejects("broken-link old/a.md")

    @pytest.mark.parametrize("text", [OLD.replace("is in ", "is\nin "), f"- {OLD}"])
    def test_wrapped_anew_as_it_moves(self, repo, text):
        repo.commit({"a.md": f"# A\n\nWind it.\n\n{self.OLD}", "b.md": "# B\n\n"})
        repo.write({"a.md": "# A\n\nWind it.\n"}).append("b.md", text).check().is_clean()

    def test_a_folder_is_copied(self, repo):
        repo.commit({"next/a.md": f"# A\n\nWind it.\n\n{self.OLD}"})
        repo.write({"v1/a.md": repo.read("next/a.md")}).check().is_clean()

    def test_a_like_line_that_means_another_file_is_new(self, repo):
        repo.commit({"a/README.md": f"# A\n\nWind it.\n\n{self.OLD}"})
        repo.write({"b/README.md": f"# B\n\n{self.OLD}"}).check().rejects("broken-link b/README.md")

    def test_a_working_link_is_not_excused_by_a_dead_twin(self, repo):
        repo.commit({"a.md": self.OLD, "b.md": self.OLD.replace("sett.md#wool", "a.md")})
        repo.write({"b.md": self.OLD}).check().rejects("broken-link b.md")

    def test_a_templates_link_is_to_be_filled_in(self, repo):
        repo.commit({"plan-template.md": self.OLD})
        repo.write({"plan.md": self.OLD}).check().rejects("broken-link plan.md")

    def test_a_comment(self, docs):
        docs.commit({TOML: CONFIG + CODE, "src/a.py": "# Beat as §9 says.\n"})
        docs.write({"src/b.py": "def beat():\n    # Beat as §9 says.\n    pass\n"})
        docs.check().is_clean()

    def test_a_conflict_marker_is_not_excused(self, repo):
        conflict = "<<<<<<< HEAD\nWool.\n=======\nFlax.\n>>>>>>> linen\n"
        repo.commit({TOML: "[workspace]\n", "a.md": conflict})
        repo.write({"b.md": conflict}).check().warns("conflict-marker b.md:1")


class TestABareSectionSign:
    def test_another_doc_has_that_section(self, docs):
        docs.commit({"docs/dyes.md": "## 8. Woad\n"})
        docs.write({"docs/plan.md": "Covers §8.\n"}).check().passes().warns("orphan-ref")

    def test_its_peers_show_which_doc_it_means(self, docs):
        docs.commit({"docs/dyes.md": "## 8. Woad\n", "docs/a.md": "See §1 and §2.\n" * 3})
        docs.write({"docs/plan.md": "Covers §8.\n"}).check().rejects("orphan-ref")


class TestAnIdThatMayBeAnotherProjects:
    @pytest.mark.parametrize(
        ("comment", "blocks"),
        [
            ("As in Spindle SDK ADR 44.", False),
            ("As in Spindle's ADR-44.", False),
            ("See mill/spindle ADR-44.", False),
            ("As in the spindle-sdk ADR-44.", False),
            ("As in ADR-44 of the Spindle SDK.", False),
            ("Rule ADR044 is off.", False),
            ("Follows ADR-44.", True),
            ("Wound as in ADR-44.", True),
            ("It is wound. See ADR-44.", True),
        ],
    )
    def test_without_peers(self, adrs, comment, blocks):
        report = adrs.write({"src/new.py": f"# {comment}\n"}).check()
        assert report.listed("reject" if blocks else "warn") == ["citation-missing src/new.py:1"]

    def test_the_projects_own_name(self, adrs):
        adrs.commit({"src/old.py": "# As in Mill ADR-1.\n" * 5})
        adrs.write({"src/new.py": "# As in Mill ADR-44.\n"}).check().rejects("citation-missing")

    def test_a_word_and_a_number_never_blocks(self, repo):
        series = '[workspace]\n[[series]]\nprefix = "GAP"\npaths = ["gaps.md"]\n'
        repo.commit({TOML: series, "gaps.md": "## GAP-1: A\n", "a.md": "Use gap-1 here.\n" * 5})
        repo.append("a.md", "Or gap-8 there.\n").check().passes()
        repo.append("a.md", "See GAP-8.\n").check().rejects("orphan-ref")


class TestMessages:
    def test_an_ignored_file_is_not_to_be_added(self, repo):
        repo.write({".gitignore": "build/\n", "a.md": "[a](build/api.md)\n", "build/api.md": ""})
        said = message(repo.check(), "broken-link")
        assert "git ignores `build/api.md`" in said and "git add" not in said

    def test_a_route_is_called_a_route(self, repo):
        assert "route" in message(repo.write({"a.md": "[a](/setup)\n"}).check(), "broken-link")

    @pytest.mark.parametrize(
        ("written", "exists", "is_close"),
        [
            ("shutle.md", "shuttle.md", True),
            ("a.md", "a.mdx", True),
            ("step-3.md", "step-4.md", False),
            ("warp.markdown", "weft.markdown", False),
        ],
    )
    def test_did_you_mean(self, repo, written, exists, is_close):
        report = repo.write({"x.md": f"[a]({written})\n", exists: "# A\n"}).check()
        assert ("did you mean" in message(report, "broken-link")) == is_close

    @pytest.mark.parametrize(
        ("heading", "is_close"), [("Warp thread and more of it", True), ("Weft thread", False)]
    )
    def test_did_you_mean_a_heading(self, repo, heading, is_close):
        report = repo.write({"a.md": f"## {heading}\n\n[a](#warp-thread)\n"}).check()
        assert ("did you mean" in message(report, "broken-anchor")) == is_close

    def test_init_counts_remarks_apart_and_names_a_herd(self, repo):
        repo.commit({"a.md": "[a](b.md)\n", "old/a.md": links("../gone/{}.md")})
        said = repo.commit({"web/a.mdx": "[a](/setup)\n"}).ok("init").out
        assert "1 reject, 1 warning and 1 remark." in said
        assert "Suspicious: old/a.md:1: 6 of 6 links into gone/" in said
        assert "mnemo audit-history HEAD~1..HEAD --config mnemosyne.toml" in said
