"""The links between concepts, and from a concept to its maps."""

from collections import Counter, defaultdict

from mnemo.core.index.workspace import Workspace
from mnemo.features.vault import links
from mnemo.features.vault.presets.mason import wiki
from mnemo.features.vault.presets.mason.additions import LINK
from mnemo.features.vault.presets.mason.callouts import RELATED
from mnemo.features.vault.presets.mason.filing import Compilation
from mnemo.features.vault.presets.mason.wiki import CONCEPT, MOC
from mnemo.features.vault.upkeep.plan import Plan

# A concept is suggested if it shares this many tags, until the page has that many links.
_MIN_SHARED_TAGS = 2
_MAX_LINKS = 5


def relate(plan: Plan, compilation: Compilation, named: dict[str, list[str]]) -> None:
    """Add links under "Related" on each concept page in `named`, and links back from their targets.

    `named` has, by page, the related pages that the agent named. mnemo also suggests the concepts
    that share tags with the page, and its tags' maps of content. A map gets no link back.
    """
    workspace = plan.workspace
    # By page and then by the page that it is to link back to, the words after that link.
    backlinks: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for page, named_pages in named.items():
        reasons = _links_to_add(workspace, compilation, page, named_pages)
        _add_related(plan, workspace, page, reasons)
        for target, reason in reasons.items():
            is_concept = wiki.page_kind(plan.layout, target) == CONCEPT
            # A link back is offered only once, so that one which a person deleted stays out.
            if is_concept and compilation.additions(target).may_suggest(LINK, page):
                backlinks[target][page] = reason

    # Asked for again, to see the links that were just added.
    workspace = plan.workspace
    for page, reasons in backlinks.items():
        _add_related(plan, workspace, page, reasons)


def _links_to_add(
    workspace: Workspace, compilation: Compilation, page: str, named_pages: list[str]
) -> dict[str, str]:
    """Return the pages to link under a page's "Related", each with the text to put after the link.

    They are those that the agent named, which get no text, and mnemo's suggestions. A link that a
    person has deleted is not offered again.
    """
    additions = compilation.additions(page)
    reasons = dict.fromkeys(additions.record_and_keep_new(LINK, named_pages), "")
    for target, reason in _suggestions(workspace, page, named_pages).items():
        if target not in named_pages and additions.may_suggest(LINK, target):
            reasons[target] = reason
    reasons.pop(page, None)
    return reasons


def _suggestions(workspace: Workspace, page: str, named_pages: list[str]) -> dict[str, str]:
    """Suggest links for a concept page: the concepts that share most tags, and its tags' maps.

    A map, or MOC, is the page that lists a tag's concepts. Each link comes with the text to put
    after it. Concepts are suggested only until the page has enough links, counting the
    `named_pages` that it is about to get.
    """
    tags = wiki.tags_of(workspace.front_matter(page))
    linked = links.linked_files(workspace, page)
    shared_counts: Counter[str] = Counter()
    for tag in tags:
        shared_counts.update(wiki.tagged(workspace, tag))

    reasons: dict[str, str] = {}
    for concept, count in shared_counts.most_common():
        if count < _MIN_SHARED_TAGS or len({*linked, *named_pages, *reasons}) >= _MAX_LINKS:
            break
        if concept != page and concept not in linked:
            its_tags = wiki.tags_of(workspace.front_matter(concept))
            shared = [tag for tag in tags if tag in its_tags]
            reasons[concept] = f" - Shares the tags {', '.join(shared)}"
    for tag in tags:
        # A map is generated only for a tag with this many concepts.
        if len(wiki.tagged(workspace, tag)) >= wiki.MAP_CONCEPTS:
            reasons[wiki.page_path(workspace, MOC, tag)] = " - Topic map"
    return reasons


def _add_related(plan: Plan, workspace: Workspace, page: str, reasons: dict[str, str]) -> None:
    """List under a page's "Related" each target that it does not link to yet, with its reason."""
    linked = links.linked_files(workspace, page)
    note = plan.open(page)
    if note is None:
        return
    items = []
    for target, reason in reasons.items():
        if target not in linked:
            items.append(f"- {plan.link(target)}{reason}")
    note.append(RELATED, items)
    plan.save(page, note, plan.today)
