"""Writing a supplied synthesis, where the concepts bear it out."""

from mnemo.edit.yamltext import Value
from mnemo.index.vault import links
from mnemo.presets.mason import wiki
from mnemo.presets.mason.additions import LINK, TEXT
from mnemo.presets.mason.extraction import Synthesis
from mnemo.presets.mason.filing import Filing
from mnemo.presets.mason.summaries import summary_of
from mnemo.presets.mason.wiki import SYNTHESIS
from mnemo.presets.upkeep import prose
from mnemo.presets.upkeep.notefile import NoteFile
from mnemo.presets.upkeep.plan import Plan

_PATTERN, _EVIDENCE, _IMPLICATIONS = "Pattern", "Evidence", "Implications"


def merge_synthesis(plan: Plan, filing: Filing, synthesis: Synthesis, field: str) -> None:
    workspace, tag = plan.workspace, filing.taxonomy.canonical(synthesis.tag)
    path, tagged = wiki.page_path(workspace, SYNTHESIS, tag), wiki.tagged(workspace, tag)
    named = {
        filing.catalogue.require(f"{field}.evidence", title): prose.line(text)
        for title, text in synthesis.evidence.items()
    }
    evidence = {page: text for page, text in named.items() if page} or dict.fromkeys(tagged, "")
    if filing.is_removed(path):
        return
    cited = list(dict.fromkeys((*wiki.cited_concepts(workspace, path), *evidence)))
    if cause := wiki.synthesis_shortfall(workspace, tagged) or wiki.synthesis_shortfall(
        workspace, cited
    ):
        plan.remarks.append(f"No synthesis for `{tag}` yet: {cause}.")
        return
    title = f"Synthesis: {tag.replace('-', ' ').title()}"
    fields: dict[str, Value] = {
        "title": title,
        "type": SYNTHESIS,
        "tag": tag,
        "concepts": [],
        "sources": [],
    }
    fields |= {"created": plan.today, "updated": plan.today}
    note = plan.open(path) or NoteFile.new(plan.show(path), fields, f"# {title}")
    additions, linked = filing.additions(path), links.linked_files(workspace, path)
    new_pages = additions.first_given(LINK, evidence)
    note.extend("concepts", (plan.layout.relative(page).removesuffix(".md") for page in new_pages))
    sources = sorted(each for page in evidence for each in workspace.front(page).values("sources"))
    note.extend("sources", additions.first_given("sources", sources))
    for paragraph in additions.first_given(TEXT, prose.blocks(synthesis.pattern)):
        note.append(_PATTERN, prose.not_among([paragraph], note.lines), (_EVIDENCE, _IMPLICATIONS))
    items = []
    for page, text in evidence.items():
        if text:
            items += additions.first_given(TEXT, [f"- {plan.link(page)} - {text}"])
        elif page in new_pages and page not in linked:
            items.append(f"- {plan.link(page)} - {summary_of(workspace, page)}")
    note.append(_EVIDENCE, prose.not_among(items, note.lines), before=(_IMPLICATIONS,))
    lessons = additions.first_given(TEXT, (f"- {prose.line(e)}" for e in synthesis.implications))
    note.append(_IMPLICATIONS, prose.not_among(lessons, note.lines))
    plan.save(path, note, plan.today)
