"""The forms of an index's rows, and writing a page's row in one of them."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import quote

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.features.vault import links
from mnemo.features.vault.scope import vault_of
from mnemo.features.vault.upkeep import prose
from mnemo.features.vault.wiki.pages import title_of

_WIKILINK = r"\[\[(?P<address>[^\]|\\]*)(?:\\?\|(?P<label>[^\]]*))?\]\]"
_MARKDOWN_LINK = r"\[(?P<words>(?:[^\[\]]|\[[^\[\]]*\])*)\]\(<?(?P<path>(?:[^()]|\([^()]*\))*?)>?\)"
_LINK = rf"(?P<emphasis>[*_]*)(?:{_WIKILINK}|{_MARKDOWN_LINK})(?P=emphasis)"
# `- **[[gas]]** — `, in which an emoji may stand before the link. Rows between bars that have no
# header are no table, and are read as a list.
_ITEM = (
    rf"(?:(?P<indent>[> ]*)(?P<marker>[-*+|]|[0-9]+[.)]) [^\w\[*]*)?{_LINK}"
    r"(?P<separator> ?[-–—:：|·→]+ ?)?(?P<rest>.*)"
)
# A bar in a wikilink, or after a backslash, ends no cell.
_CELL = r"\|((?:\[\[[^\]]*\]\]|\\.|[^|])*)(?=\|)"
_SUMMARY_FIELDS = ("summary", "description")
# The cells of a column of summaries have at least so many words, on average.
_MIN_WORDS = 3
# Two characters of Chinese or Japanese count as a word.
_WORD = r"[\u3040-\u9fff]{2}|[^\s\u3040-\u9fff]+"
_DELIMITER_ROW = r"\s*\|[\s:|]*-[\s:|-]*"
_DATE_FIELDS = ("date", "updated", "last_updated", "created", "ingested")
_SENTENCE_END = r"[.!?](?:\W*\Z|\s)|[。！？]"
_MAX_LINE_OF_FIELDS = 100
# The `**Summary**: ` that opens the pages of some wikis.
_LEAD_LABEL = r"\A(?i:summary|tl;?dr): "


def list_item(line: str) -> re.Match[str] | None:
    """Match a row of a list. One with no bullet needs a dash or the like, as `[[gas]] — A fuel`."""
    item = re.match(_ITEM, line)
    return item if item and (item["marker"] or item["separator"]) else None


def is_table_row(line: str) -> bool:
    return line.lstrip().startswith("|")


def header_of(lines: list[str], row: int) -> int:
    """Return the number of the first line of the table that has this row."""
    while row > 0 and not starts_table(lines, row):
        row -= 1
    return row


def starts_table(lines: list[str], number: int) -> bool:
    """Tell whether a line is a table's header, with the row of dashes below it."""
    below = lines[number + 1] if number + 1 < len(lines) else ""
    return is_table_row(lines[number]) and bool(re.fullmatch(_DELIMITER_ROW, below))


def is_only_a_link(cell: str) -> bool:
    return bool(re.fullmatch(rf"\W*?{_LINK}\W*", cell))


def cells_of(line: str) -> list[str]:
    """Return a table row's cells, with their padding."""
    return re.findall(_CELL, line.rstrip().removesuffix("|") + "|")


class LinkForm(NamedTuple):
    """How the rows of an index write their links."""

    is_wikilink: bool = True
    # Such as `**`, on both sides of it.
    emphasis: str = ""
    # How many folders a wikilink names, and whether a link shows the page's title.
    folders: int = 0
    shows_title: bool = False
    # The `./` and the `.md` of `./gas.md`.
    prefix: str = ""
    suffix: str = ""

    @classmethod
    def of(cls, link: re.Match[str]) -> "LinkForm":
        is_wikilink = link["address"] is not None
        address = (link["address"] if is_wikilink else link["path"]).partition("#")[0]
        label = link["label"] if is_wikilink else link["words"]
        return cls(
            is_wikilink,
            link["emphasis"],
            address.count("/") if is_wikilink else 0,
            bool(label)
            and label not in (paths.name(address), paths.name(address).removesuffix(".md")),
            "./" if address.startswith("./") and not is_wikilink else "",
            ".md" if address.endswith(".md") else "",
        )

    def write(self, workspace: Workspace, index: str, page: str) -> str:
        """Return a link in this form from the note `index` to `page`."""
        title = title_of(workspace, page).strip("* ")
        label = prose.label(title if self.shows_title else paths.stem(page))
        if self.is_wikilink and links.is_safe_in_wikilink(page):
            address = self._wikilink_address(workspace, index, page)
            link = f"[[{address}|{label}]]" if self.shows_title else f"[[{address}]]"
        else:
            address = paths.relative(page, paths.parent(index)).removesuffix(".md")
            escaped = re.sub(r"[\s()<>\[\]#%?|\\]", lambda sign: quote(sign[0]), address)
            suffix = ".md" if self.is_wikilink or address.endswith(".md") else self.suffix
            link = f"[{label}]({self.prefix}{escaped}{suffix})"
        return f"{self.emphasis}{link}{self.emphasis}"

    def _wikilink_address(self, workspace: Workspace, index: str, page: str) -> str:
        """Return the end of a page's path, or as much more as it takes to open this very page."""
        whole = links.full_address(vault_of(workspace.scope), page)
        ending = "/".join(whole.split("/")[-1 - self.folders :])
        for address in (ending + self.suffix, whole + self.suffix, f"{whole}.md"):
            if links.resolve(workspace, index, address) == links.Match(page):
                return address
        return whole + self.suffix


class ListForm(NamedTuple):
    """The form of a list's items, such as `- [[gas]] — A fuel.`"""

    indent: str = ""
    # `1.` stands for any number. It is empty if the items are plain lines.
    marker: str = "-"
    link: LinkForm = LinkForm()
    # What stands before the summary. It is empty if the items have none.
    separator: str = " - "

    @classmethod
    def of(cls, lines: Sequence[str]) -> "ListForm":
        """Return the commonest form of these items."""
        forms = Counter[ListForm]()
        for line in lines:
            if item := list_item(line):
                separator = item["separator"] or (" " if item["rest"].strip() else "")
                if item["marker"] == "|" and not item["rest"].strip("| "):
                    separator = ""
                marker = re.sub("[0-9]+", "1", item["marker"] or "")
                forms[cls(item["indent"] or "", marker, LinkForm.of(item), separator)] += 1
        return forms.most_common(1)[0][0] if forms else cls()

    def write(self, workspace: Workspace, index: str, page: str) -> str:
        opening = f"{self.indent}{self.marker} " if self.marker else ""
        row = opening + self.link.write(workspace, index, page)
        if self.separator and (summary := summary_of(workspace, page)):
            row += self.separator + summary
        return f"{row} |" if self.marker == "|" else row


class TableForm(NamedTuple):
    """The form of a table's rows, such as `| [Gas](gas.md) | A fuel | 2026-05-04 |`."""

    # The header's cells, with their padding.
    columns: tuple[str, ...]
    link: LinkForm
    link_column: int
    summary_column: int
    # Each cell is as wide as its column's header.
    is_aligned: bool

    @classmethod
    def of(cls, header: str, lines: Sequence[str], link: LinkForm) -> "TableForm":
        """Return the form of a table with these rows. `link` is the form for one with no rows."""
        columns = tuple(cells_of(header))
        linked = Counter[tuple[int, LinkForm]]()
        lengths = Counter[int]()
        for line in lines:
            cells = cells_of(line)[: len(columns)]
            found = [(at, re.search(_LINK, cell)) for at, cell in enumerate(cells)]
            linked.update([(at, LinkForm.of(match)) for at, match in found if match][:1])
            lengths.update({at: len(re.findall(_WORD, cell)) for at, cell in enumerate(cells)})
        link_column, link = linked.most_common(1)[0][0] if linked else (0, link)
        # The summary's column is named so, or else is the one with most text, if that is prose.
        named = [
            at for at, column in enumerate(columns) if column.strip().lower() in _SUMMARY_FIELDS
        ]
        wordy = [at for at, length in lengths.most_common() if length >= _MIN_WORDS * len(lines)]
        summary_column = next((at for at in (*named, *wordy) if at != link_column), -1)
        is_aligned = bool(lines) and all(len(line) == len(header) for line in lines[:1])
        return cls(columns, link, link_column, summary_column, is_aligned)

    def write(self, workspace: Workspace, index: str, page: str) -> str:
        cells = []
        for at, column in enumerate(self.columns):
            if at == self.link_column:
                text = self.link.write(workspace, index, page)
            elif at == self.summary_column:
                text = summary_of(workspace, page)
            else:
                text = _field_for(workspace, page, column.strip().lower())
            cell = f" {text} ".replace("|", r"\|")
            cells.append(cell.ljust(len(column)) if self.is_aligned else cell)
        return f"|{'|'.join(cells)}|"


def _field_for(workspace: Workspace, page: str, column: str) -> str:
    """Return what a page's front matter has for a column such as `tags` or `date`, or ""."""
    front = workspace.front_matter(page)
    key = column.replace(" ", "_")
    for field in (key, *(_DATE_FIELDS if key in _DATE_FIELDS else ())):
        if values := front.values(field):
            return prose.escaped_line(prose.title(prose.unlinked(", ".join(values))))
    return ""


def summary_of(workspace: Workspace, page: str) -> str:
    """Return a page's own summary from its front matter, or else its first sentence."""
    front = workspace.front_matter(page)
    for field in _SUMMARY_FIELDS:
        if summary := front.text(field):
            return prose.escaped_line(prose.title(prose.unlinked(summary)))
    body = workspace.masked_text(page)[front.end :]
    return re.sub(_LEAD_LABEL, "", prose.first_sentence_of(body, is_prose=_is_prose))


def _is_prose(paragraph: str) -> bool:
    """Tell a paragraph from a line of tags, fields or links back, which ends no sentence."""
    return len(paragraph) > _MAX_LINE_OF_FIELDS or bool(re.search(_SENTENCE_END, paragraph))
