"""Writing the generated lines of a derived page, among those that people have added to it."""

import re
from collections.abc import Container, Iterable, Mapping

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import FrontMatter
from mnemo.features.vault import links
from mnemo.features.vault.presets.sync import projects
from mnemo.features.vault.presets.sync.months import NoteState
from mnemo.features.vault.presets.sync.sessions import LAST_DAY_FIELDS
from mnemo.features.vault.upkeep import prose
from mnemo.features.vault.upkeep.naming import DAY
from mnemo.features.vault.upkeep.notefile import NoteFile
from mnemo.features.vault.upkeep.plan import Plan
from mnemo.formats.obsidian.wikilinks import Markup
from mnemo.rewriting.yamltext import Value

# `- [[path|label]] · done · 2026-05-26`, with or without the day. Any other line is somebody's own.
_GENERATED_LINE = re.compile(rf"- \[\[[^\]|]+\|[^\]]+\]\] · [\w-]+(?: · {DAY})?")
_FIRST_WORD = re.compile(r"[\w-]+")


def last_day(front: FrontMatter) -> str:
    """Return the day on which a session ended or a note was last updated, or "" if not known."""
    for key in LAST_DAY_FIELDS:
        if written := front.text(key):
            match = re.match(DAY, written)
            return match[0] if match else ""
    return ""


class PageWriter:
    """Turns lists of notes into lines, and puts those on derived pages."""

    def __init__(
        self, plan: Plan, workspace: Workspace, digests: Container[str], left_out: Container[str]
    ) -> None:
        """Prepare to write pages about the notes of `workspace`, naming none that is `left_out`."""
        self._plan = plan
        self._workspace = workspace
        self._digests = digests
        self._kept_out_of_commit = left_out
        # By ordinary note, the link to it, which several pages repeat.
        self._links: dict[str, str] = {}
        # The paths of the pages that `write` has been given.
        self.written: set[str] = set()

    def lines_for(self, notes: Iterable[str]) -> dict[str, str]:
        """Return, by each note's path, the line that lists it on a page."""
        return {path: self.line_for(path) for path in notes}

    def line_for(self, path: str, detail: str = "", past: NoteState | None = None) -> str:
        """Return the line that lists a note on a page: `- [[path|title: detail]] · status · day`.

        A monthly rollup passes `past`, to show the status and day that the note had in that month.
        A note without a status shows its type.
        """
        if path not in self._links and self._is_overview(path):
            return self._line_for_overview(path)
        front = self._workspace.front_matter(path)
        if past:
            status, day = past.status, past.day
        else:
            status, day = front.text("status"), last_day(front)
        # One word only, or the line would not be recognised as generated at the next refresh.
        first_word = _FIRST_WORD.match(status or front.text("type"))
        state = first_word[0] if first_word else "note"

        line = f"- {self._link(path, detail)} · {state}"
        if day:
            line += f" · {day}"
        return line

    def _link(self, path: str, detail: str) -> str:
        if detail:
            return self._plan.link(path, prose.label(f"{self._title(path)}: {detail}"))
        if path not in self._links:
            self._links[path] = self._plan.link(path, prose.label(self._title(path)))
        return self._links[path]

    def _is_overview(self, path: str) -> bool:
        """Tell whether the path is a page that lists notes, such as a brief, index or rollup."""
        return (
            self._plan.layout.is_entry_point(path)
            and not projects.is_listed(self._workspace, path)
            and path not in self._digests
        )

    def _line_for_overview(self, path: str) -> str:
        """Return the line that lists an overview page. A brief is called after its project."""
        if paths.name(path) == projects.BRIEF:
            label, kind = paths.name(paths.parent(path)), "brief"
        else:
            label, kind = paths.stem(path), "overview"
        return f"- {self._plan.link(path, prose.label(label))} · {kind}"

    def _title(self, path: str) -> str:
        """Return what to call a note: a digest's first sentence, or its title, or its file name."""
        if path in self._digests:
            first_sentence = prose.first_sentence_of(self._from_summary_on(path))
            if first_sentence:
                return first_sentence
        return self._workspace.front_matter(path).text("title") or paths.stem(path)

    def _from_summary_on(self, digest: str) -> bytes:
        """Return a digest's text without what its template may have put above the summary."""
        text = self._workspace.masked_text(digest)
        for heading in self._workspace.note(digest).headings:
            if heading.text == "Summary":
                return text[heading.start :]
        return text

    def write(
        self,
        path: str,
        title: str,
        sections: Mapping[str, Mapping[str, str]],
        opening: str = "",
        *,
        skip_hand_listed: bool = False,
    ) -> None:
        """Replace a page's generated lines. A missing page is created with `title` and `opening`.

        `sections` gives, by heading, the line that links to each note. A note is omitted if that
        link would be broken: the note is private and stays out of the commit, or its path has a
        character such as `#`. With `skip_hand_listed`, so is one that the page's author already
        links to.
        """
        self.written.add(path)
        page = self._plan.open(path) or self._new_page(path, title, opening)
        hand_listed: set[str] = set()
        if skip_hand_listed:
            hand_listed = self._linked_by_hand(path, page)
        headings = list(sections)
        for position, heading in enumerate(headings):
            lines = []
            for note, line in sections[heading].items():
                if (
                    note not in hand_listed
                    and note not in self._kept_out_of_commit
                    and links.is_safe_in_wikilink(note)
                ):
                    lines.append(line)
            later_headings = headings[position + 1 :]
            page.replace_generated(heading, lines, _GENERATED_LINE.fullmatch, later_headings)
            page.drop_if_empty(heading)
        self._plan.save(path, page, self._plan.today)

    def _new_page(self, path: str, title: str, opening: str) -> NoteFile:
        fields: dict[str, Value] = {
            "type": projects.DERIVED_TYPE,
            "created": self._plan.today,
            "updated": self._plan.today,
            "tags": ["index"],
        }
        return NoteFile.new(
            self._plan.show(path), fields, f"# {prose.escaped_line(title)}", opening
        )

    def _linked_by_hand(self, path: str, page: NoteFile) -> set[str]:
        """Return the notes that a page links to outside its generated lines."""
        authored = "\n".join(line for line in page.lines if not _GENERATED_LINE.fullmatch(line))
        wikilinks = Markup(authored.encode()).wikilinks()
        return {links.target_of(self._workspace, path, link) for link in wikilinks}
