"""Adding to a wiki's index the pages that it lacks. No line that is there is changed."""

import re
from bisect import bisect
from collections import defaultdict

from mnemo.core.model import paths
from mnemo.features.vault import links
from mnemo.features.vault.upkeep import prose
from mnemo.features.vault.upkeep.plan import Plan
from mnemo.features.vault.wiki.catalogue import Catalogue, Group
from mnemo.features.vault.wiki.pages import pages_folder
from mnemo.features.vault.wiki.rows import LinkForm, ListForm, TableForm, is_table_row

# Fewer rows than this are in alphabetical order by chance.
_MIN_SORTED_ROWS = 4
_BLOCK_START = r"\s*(?:[-+#>|<%]|\*[ *]|[0-9]+[.)] |```|___)"


def refresh_index(plan: Plan) -> None:
    """Plan a row for each missing page, beside the rows of its folder and in their form."""
    catalogue = Catalogue(plan.draft.workspace)
    by_folder = defaultdict(list)
    for page in catalogue.missing_pages():
        by_folder[paths.parent(page)].append(page)
    if not by_folder:
        return
    additions = _Additions(catalogue)
    for folder, pages in by_folder.items():
        if groups := catalogue.groups_by_folder.get(folder):
            for group, its_pages in _by_group(catalogue, groups, pages):
                additions.add_to_group(group, its_pages)
        else:
            additions.add_folder(folder, pages)
    for path in additions.by_line:
        plan.write(path, additions.text_of(path))


def _by_group(
    catalogue: Catalogue, groups: list[Group], pages: list[str]
) -> list[tuple[Group, list[str]]]:
    """Share a folder's new pages among the groups that list it.

    Each goes where most of the pages that it links to are, or else to the largest group.
    """
    homes: dict[str, int] = {}
    by_size = sorted(range(len(groups)), key=lambda at: len(groups[at].rows))
    # A page that a short list, such as "Start here", repeats is at home in the longer one.
    for at in by_size:
        homes.update(dict.fromkeys((row.page for row in groups[at].rows), at))
    shares = defaultdict(list)
    for page in pages:
        linked = [
            homes[other]
            for other in links.linked_files(catalogue.workspace, page)
            if other in homes
        ]
        shares[max(reversed(by_size), key=linked.count)].append(page)
    return [(groups[at], its_pages) for at, its_pages in shares.items()]


class _Additions:
    """The lines that are to be added to the indexes."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._lines = {path: note.lines or ["# Index"] for path, note in catalogue.notes.items()}
        # By index, the new lines to put before each line of it.
        self.by_line: defaultdict[str, defaultdict[int, list[str]]] = defaultdict(
            lambda: defaultdict(list)
        )

    def add_to_group(self, group: Group, pages: list[str]) -> None:
        """Add rows after a group's last, or in their places if it is in alphabetical order."""
        lines = self._lines[group.path]
        form = self._form_of(group)
        names = [_sort_key(row.page) for row in group.rows]
        is_sorted = len(names) >= _MIN_SORTED_ROWS and names == sorted(names)
        is_spaced = (
            all(not lines[row.line - 1].strip() for row in group.rows[1:]) and len(names) > 1
        )
        gap = [""] if is_spaced else []
        last_number = re.match(r" *([0-9]+)", lines[group.rows[-1].line])
        for count, page in enumerate(sorted(pages, key=_sort_key), 1):
            row = form.write(self._catalogue.workspace, group.path, page)
            position = len(names)
            if last_number:
                # To put it between numbered rows would change all the numbers below it.
                row = re.sub(r"\A( *)1", rf"\g<1>{int(last_number[1]) + count}", row)
            elif is_sorted:
                position = bisect(names, _sort_key(page))
            if position == 0:
                self.by_line[group.path][group.rows[0].line] += [row, *gap]
            else:
                end = _end_of_row(lines, group.rows[position - 1].line)
                self.by_line[group.path][end] += [*gap, row]

    def add_folder(self, folder: str, pages: list[str]) -> None:
        """Add the first rows of a folder: under its heading, or else under a new one at the end."""
        catalogue = self._catalogue
        lines = self._lines[catalogue.path]
        form: ListForm | TableForm = ListForm()
        opening = [""]
        if catalogue.groups:
            model = max(catalogue.groups, key=lambda group: len(group.rows))
            form = self._form_of(model)
            if model.is_table:
                header = _header_of(self._lines[model.path], model.rows[0].line)
                opening += self._lines[model.path][header : header + 2]
        section = catalogue.heading_for(folder)
        end = _before_blanks(lines, section.own_end if section else len(lines))
        if section and is_table_row(lines[end - 1]):
            form = TableForm.of(lines[_header_of(lines, end - 1)], [], form.link)
            opening = []
        elif not section and folder != pages_folder(catalogue.workspace):
            title = prose.label(re.sub("[-_]+", " ", paths.name(folder)))
            opening = ["", f"## {title[:1].upper()}{title[1:]}", *opening]
        rows = [form.write(catalogue.workspace, catalogue.path, page) for page in pages]
        closing = [""] if lines[end:] and lines[end].strip() else []
        self.by_line[catalogue.path][end] += [*opening, *rows, *closing]

    def _form_of(self, group: Group) -> ListForm | TableForm:
        lines = self._lines[group.path]
        rows = [lines[row.line] for row in group.rows]
        if group.is_table:
            return TableForm.of(lines[_header_of(lines, group.rows[0].line)], rows, LinkForm())
        return ListForm.of(rows)

    def text_of(self, path: str) -> str:
        """Return an index with its new lines."""
        lines = self._lines[path]
        added = self.by_line[path]
        merged = []
        for number, line in enumerate(lines):
            merged += [*added.get(number, ()), line]
        merged += added.get(len(lines), ())
        return "\n".join(merged) + "\n"


def _sort_key(page: str) -> str:
    return paths.stem(page).casefold()


def _indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def _end_of_row(lines: list[str], row: int) -> int:
    """Return the number of the line after a row, and after all that is indented below it."""
    end = row + 1
    for number in range(row + 1, len(lines)):
        line = lines[number]
        if not line.strip():
            continue
        # A row may be wrapped with no indent, if its next line opens no block.
        is_wrapped = number == end and not re.match(_BLOCK_START, line)
        if not is_wrapped and _indent_of(line) <= _indent_of(lines[row]):
            break
        end = number + 1
    return end


def _header_of(lines: list[str], row: int) -> int:
    """Return the number of the first line of the table that has this row."""
    while row > 0 and is_table_row(lines[row - 1]):
        row -= 1
    return row


def _before_blanks(lines: list[str], end: int) -> int:
    """Move back from the line `end` over blank lines and rules."""
    while end > 0 and not lines[end - 1].strip(" -"):
        end -= 1
    return end
