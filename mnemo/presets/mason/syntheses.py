"""Writing a supplied synthesis, where the concepts bear it out."""

from mnemo.edit.yamltext import Value
from mnemo.index.vault import links
from mnemo.presets.mason import wiki
from mnemo.presets.mason.concepts import Catalogue
from mnemo.presets.mason.extraction import Synthesis
from mnemo.presets.mason.pages import summary_of
from mnemo.presets.mason.wiki import SYNTHESIS
from mnemo.presets.upkeep import prose
from mnemo.presets.upkeep.naming import slug
from mnemo.presets.upkeep.notefile import NoteFile
from mnemo.presets.upkeep.plan import Plan

_PATTERN, _EVIDENCE, _IMPLICATIONS = "Pattern", "Evidence", "Implications"


def merge_synthesis(plan: Plan, catalogue: Catalogue, synthesis: Synthesis, field: str) -> None:
    workspace, tag = plan.workspace, slug(synthesis.tag)
    path, tagged = wiki.page_path(workspace, SYNTHESIS, tag), wiki.tagged(workspace, tag)
    evidence = {
        catalogue.require(f"{field}.evidence", title): prose.line(text)
        for title, text in synthesis.evidence.items()
    } or dict.fromkeys(tagged, "")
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
    note.extend("concepts", (plan.layout.relative(page).removesuffix(".md") for page in evidence))
    note.extend(
        "sources",
        sorted(each for page in evidence for each in workspace.front(page).values("sources")),
    )
    for paragraph in prose.not_among(prose.blocks(synthesis.pattern), note.lines):
        note.append(_PATTERN, [paragraph], before=(_EVIDENCE, _IMPLICATIONS))
    linked = links.linked_files(workspace, path)
    items = [
        f"- {plan.link(page)} - {text or summary_of(workspace, page)}"
        for page, text in evidence.items()
        if page not in linked
    ]
    note.append(_EVIDENCE, items, before=(_IMPLICATIONS,))
    lessons = (f"- {prose.line(each)}" for each in synthesis.implications)
    note.append(_IMPLICATIONS, prose.not_among(lessons, note.lines))
    plan.save(path, note, plan.today)
