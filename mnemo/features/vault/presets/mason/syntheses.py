"""Writing a supplied synthesis, where the concepts bear it out."""

from mnemo.features.vault import links
from mnemo.features.vault.presets.mason import wiki
from mnemo.features.vault.presets.mason.additions import LINK, TEXT, Additions
from mnemo.features.vault.presets.mason.extraction import Synthesis
from mnemo.features.vault.presets.mason.filing import Compilation
from mnemo.features.vault.presets.mason.summaries import summary_of
from mnemo.features.vault.presets.mason.wiki import SYNTHESIS
from mnemo.features.vault.upkeep import prose
from mnemo.features.vault.upkeep.notefile import NoteFile
from mnemo.features.vault.upkeep.plan import Plan
from mnemo.rewriting.yamltext import Value

_PATTERN, _EVIDENCE, _IMPLICATIONS = "Pattern", "Evidence", "Implications"


def merge_synthesis(plan: Plan, compilation: Compilation, synthesis: Synthesis, field: str) -> None:
    """Merge into a tag's synthesis page the pattern that an agent found across the tag's concepts.

    The page also gets the concepts that are its evidence, and its implications. If too few concepts
    have the tag, or are cited, only tell the user. `field` is the synthesis's place in the input,
    for errors.
    """
    workspace = plan.workspace
    tag = compilation.taxonomy.canonical(synthesis.tag)
    path = wiki.page_path(workspace, SYNTHESIS, tag)
    tagged = wiki.tagged(workspace, tag)
    # By concept page, the agent's comment. By default it is every tagged page, without one.
    evidence = _named_evidence(compilation, synthesis, field) or dict.fromkeys(tagged, "")
    # A page that a person deleted is not written again. `is_removed` tells the user.
    if compilation.is_removed(path):
        return
    cited = list(dict.fromkeys((*wiki.cited_concepts(workspace, path), *evidence)))
    for concepts in (tagged, cited):
        if cause := wiki.synthesis_shortfall(workspace, concepts):
            plan.remarks.append(f"No synthesis for `{tag}` yet: {cause}.")
            return

    note = plan.open(path) or _new_page(plan, path, tag)
    # `record_and_keep_new` filters out what was added before, so that a person's deletions last.
    additions = compilation.additions(path)
    new_pages = additions.record_and_keep_new(LINK, evidence)
    note.extend("concepts", [plan.layout.relative(page).removesuffix(".md") for page in new_pages])
    sources = sorted(wiki.sources_of(workspace, evidence))
    note.extend("sources", additions.record_and_keep_new("sources", sources))
    _add_pattern(note, additions, synthesis.pattern)

    # Under "Evidence", list each concept with the agent's comment, or else its first sentence.
    linked = links.linked_files(workspace, path)
    items = []
    for page, text in evidence.items():
        if text:
            items += additions.record_and_keep_new(TEXT, [f"- {plan.link(page)} - {text}"])
        elif page in new_pages and page not in linked:
            items.append(f"- {plan.link(page)} - {summary_of(workspace, page)}")
    note.append(_EVIDENCE, prose.new_blocks(items, note.lines), before=(_IMPLICATIONS,))

    _add_implications(note, additions, synthesis.implications)
    plan.save(path, note, plan.today)


def _named_evidence(compilation: Compilation, synthesis: Synthesis, field: str) -> dict[str, str]:
    """Map each concept page that a synthesis cites as evidence to the agent's comment on it.

    A page that a person has deleted is left out. An unknown title is an error in the input's
    `field`.
    """
    evidence = {}
    for title, text in synthesis.evidence.items():
        if page := compilation.catalogue.require(f"{field}.evidence", title):
            evidence[page] = prose.escaped_line(text)
    return evidence


def _new_page(plan: Plan, path: str, tag: str) -> NoteFile:
    """Return a tag's synthesis page, with only its front matter and title."""
    title = f"Synthesis: {wiki.tag_title(tag)}"
    fields: dict[str, Value] = {
        "title": title,
        "type": SYNTHESIS,
        "tag": tag,
        "concepts": [],
        "sources": [],
        "created": plan.today,
        "updated": plan.today,
    }
    return NoteFile.new(plan.show(path), fields, f"# {title}")


def _add_pattern(note: NoteFile, additions: Additions, pattern: str) -> None:
    """Add each paragraph under "Pattern", unless the page has it or a person deleted it."""
    for paragraph in additions.record_and_keep_new(TEXT, prose.blocks(pattern)):
        lines = prose.new_blocks([paragraph], note.lines)
        note.append(_PATTERN, lines, before=(_EVIDENCE, _IMPLICATIONS))


def _add_implications(note: NoteFile, additions: Additions, implications: list[str]) -> None:
    """Add a bullet for each implication, unless the page has it or a person deleted it."""
    bullets = [f"- {prose.escaped_line(implication)}" for implication in implications]
    new_bullets = additions.record_and_keep_new(TEXT, bullets)
    note.append(_IMPLICATIONS, prose.new_blocks(new_bullets, note.lines))
