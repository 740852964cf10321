"""Adding to a wiki's index the pages that it lacks. No line that is there is changed."""

import re
from bisect import bisect
from collections import defaultdict
from itertools import groupby

from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.features.vault.upkeep import prose
from mnemo.features.vault.upkeep.notefile import NoteFile
from mnemo.features.vault.upkeep.plan import Plan
from mnemo.features.vault.wiki.catalogue import Catalogue
from mnemo.features.vault.wiki.groups import Group, groups_in
from mnemo.features.vault.wiki.placing import Placer
from mnemo.features.vault.wiki.rows import (
    LinkForm,
    ListForm,
    TableForm,
    header_of,
    list_item,
    starts_table,
)

# Fewer rows than this are in alphabetical order by chance.
_MIN_SORTED_ROWS = 4
# So many pages may be put with the rows that they seem to belong with.
_MAX_GUESSED = 20
# A list of more folders than this is for all of them.
_MAX_FOLDERS_OF_A_KIND = 2
_BLOCK_START = r"\s*(?:[-+#>|<%]|\*[ *]|[0-9]+[.)] |```|___)"
_LinesToAdd = defaultdict[str, defaultdict[int, list[str]]]


def refresh_index(plan: Plan) -> None:
    """Plan a row for each missing page, beside the rows of its folder and in their form."""
    catalogue = Catalogue(plan.draft.workspace)
    missing_by_folder = defaultdict(list)
    for page in catalogue.missing_pages():
        missing_by_folder[paths.parent(page)].append(page)
    if not missing_by_folder:
        return
    additions = _Additions(catalogue)
    for folder, pages in missing_by_folder.items():
        groups = additions.groups_for(folder, len(pages))
        if not groups:
            additions.add_folder(folder, pages)
        elif all(map(_is_under_its_initial, groups)):
            additions.add_by_initial(groups, pages)
        else:
            additions.add_by_kind(groups, pages)
    for path in additions.changed_indexes():
        plan.write(path, additions.text_of(path))
    _read_back(plan, {page for pages in missing_by_folder.values() for page in pages})


def _read_back(plan: Plan, added: set[str]) -> None:
    """Refuse new rows that would not work as links, since each run would add them again."""
    workspace = plan.workspace
    catalogue = Catalogue(workspace)
    if unreached := added.intersection(catalogue.missing_pages()):
        raise MnemoError(
            f"a new row in {workspace.show(catalogue.path)} would not link to "
            f"{workspace.show(min(unreached))}: look for a code block or a comment that is not "
            "closed, or add the row by hand"
        )


class _Additions:
    """The lines that are to be added to the indexes."""

    def __init__(self, catalogue: Catalogue) -> None:
        workspace = catalogue.workspace
        self._catalogue = catalogue
        self._lines: dict[str, list[str]] = {}
        self._groups: list[Group] = []
        for path in catalogue.indexes:
            self._lines[path] = NoteFile(path, workspace.text(path).decode()).lines or ["# Index"]
            self._groups += groups_in(workspace, path, catalogue.pages)
        # By index, the new lines to put before each line of it.
        self._rows: _LinesToAdd = defaultdict(lambda: defaultdict(list))
        # The same for the sections with a new heading, which go after any rows at their line.
        self._new_sections: _LinesToAdd = defaultdict(lambda: defaultdict(list))
        self._groups_by_folder: defaultdict[str, list[Group]] = defaultdict(list)
        for group in self._groups:
            rows_by_folder = defaultdict(list)
            for row in group.rows:
                rows_by_folder[paths.parent(row.page)].append(row)
            for folder, rows in rows_by_folder.items():
                self._groups_by_folder[folder].append(group._replace(rows=rows))

    def groups_for(self, folder: str, count: int) -> list[Group]:
        """Return the groups that `count` new pages of a folder may join, with its rows alone.

        Where they far outnumber its rows, those are a selection, such as "Verified". Only a group
        that is plainly the folder's own may then take them.
        """
        groups = self._groups_by_folder[folder]
        rows = sum(len(group.rows) for group in groups)
        if count <= max(rows, _MAX_GUESSED) or len(self._groups) == 1:
            return groups
        heading = self._catalogue.heading_for(folder)
        main = self._catalogue.path
        return [
            group
            for group in groups
            if group.path != main or (heading and group.section == heading)
        ]

    def add_by_kind(self, groups: list[Group], pages: list[str]) -> None:
        placer = Placer(self._catalogue.workspace, groups)
        shares: dict[int, tuple[Group, list[str]]] = {}
        for page in pages:
            group = placer.group_for(page)
            shares.setdefault(id(group), (group, []))[1].append(page)
        for group, its_pages in shares.values():
            self._add_to_group(group, its_pages)

    def add_by_initial(self, groups: list[Group], pages: list[str]) -> None:
        """Add rows to an index that has a heading for each letter, with any new letter's."""
        by_letter = {group.section.title.upper(): group for group in groups if group.section}
        for letter, with_letter in groupby(sorted(pages, key=_sort_key), _initial):
            if letter in by_letter:
                self._add_to_group(by_letter[letter], list(with_letter))
                continue
            model = by_letter[
                max((other for other in by_letter if other < letter), default=min(by_letter))
            ]
            assert model.section
            heading = f"{'#' * model.section.level} {letter}"
            is_first = letter < min(by_letter)
            line = model.section.heading if is_first else model.section.end
            self._add_section(model.path, line, ["", heading], model, list(with_letter))

    def _add_to_group(self, group: Group, pages: list[str]) -> None:
        """Add rows after a group's last, or in their places if it is in alphabetical order."""
        lines = self._lines[group.path]
        form = self._form_of(group)
        names = [_sort_key(row.page) for row in group.rows]
        is_sorted = len(names) >= _MIN_SORTED_ROWS and names == sorted(names)
        is_spaced = (
            all(not lines[row.line - 1].strip() for row in group.rows[1:]) and len(names) > 1
        )
        gap = [""] if is_spaced else []
        last_number = re.match(r"[> ]*([0-9]+)", lines[group.rows[-1].line])
        for count, page in enumerate(sorted(pages, key=_sort_key), 1):
            row = form.write(self._catalogue.workspace, group.path, page)
            position = len(names)
            if last_number:
                # To put it between numbered rows would change all the numbers below it.
                row = re.sub(r"\A([> ]*)1", rf"\g<1>{int(last_number[1]) + count}", row)
            elif is_sorted:
                position = bisect(names, _sort_key(page))
            if position == 0:
                self._rows[group.path][group.rows[0].line] += [row, *gap]
            else:
                end = _end_of_row(lines, group.rows[position - 1].line)
                self._rows[group.path][end] += [*gap, row]

    def add_folder(self, folder: str, pages: list[str]) -> None:
        """Add the first rows of a folder: under its heading, or else under a new one at the end."""
        catalogue = self._catalogue
        lines = self._lines[catalogue.path]
        # The columns of a table may suit only its own pages, so a list is the safer model.
        model = max(
            self._groups, key=lambda group: (not group.is_table, len(group.rows)), default=None
        )
        # A subfolder with no heading of its own goes under that of the folder above it.
        above = [other for other in paths.ancestors(folder) if len(other) > len(catalogue.home)]
        if section := next(filter(None, map(catalogue.heading_for, (folder, *above))), None):
            self._add_section(catalogue.path, section.own_end, [], model, pages)
        elif model and len(self._groups) == 1 and _folders_in(model) > _MAX_FOLDERS_OF_A_KIND:
            self._add_to_group(model, pages)
        else:
            heading = self._new_heading(folder)
            self._add_section(catalogue.path, len(lines), heading, model, pages)

    def _new_heading(self, folder: str) -> list[str]:
        """Return the lines that head a folder's rows, of which the only folder needs none."""
        catalogue = self._catalogue
        if folder != catalogue.home:
            title = prose.label(re.sub("[-_]+", " ", paths.relative(folder, catalogue.home)))
            return ["", f"## {title[:1].upper()}{title[1:]}"]
        has_headings = any(section.level > 1 for section in catalogue.sections)
        return ["", "## Other pages"] if has_headings else []

    def _add_section(
        self, path: str, line: int, heading: list[str], model: Group | None, pages: list[str]
    ) -> None:
        """Start a list or a table like `model` above a line, or fill an empty table there."""
        lines = self._lines[path]
        end = _before_blanks(lines, line)
        form = self._form_of(model) if model else ListForm()
        opening = [*heading, ""]
        if not heading and end > 1 and starts_table(lines, end - 2):
            form = TableForm.of(lines[end - 2], [], form.link)
            opening = []
        elif isinstance(form, TableForm) and form.summary_column < 0:
            form = ListForm(link=form.link)
        elif model and model.is_table:
            header = header_of(self._lines[model.path], model.rows[0].line)
            opening += self._lines[model.path][header : header + 2]
        rows = [form.write(self._catalogue.workspace, path, page) for page in pages]
        closing = [""] if lines[end:] and lines[end].strip() else []
        added = self._new_sections if heading else self._rows
        added[path][end] += [*opening, *rows, *closing]

    def _form_of(self, group: Group) -> ListForm | TableForm:
        lines = self._lines[group.path]
        rows = [lines[row.line] for row in group.rows]
        if group.is_table:
            return TableForm.of(lines[header_of(lines, group.rows[0].line)], rows, LinkForm())
        return ListForm.of(rows)

    def changed_indexes(self) -> set[str]:
        return {*self._rows, *self._new_sections}

    def text_of(self, path: str) -> str:
        """Return an index with its new lines."""
        lines = self._lines[path]
        merged: list[str] = []
        for number in range(len(lines) + 1):
            merged += self._rows[path].get(number, ())
            merged += self._new_sections[path].get(number, ())
            merged += lines[number : number + 1]
        return "\n".join(merged) + "\n"


def _folders_in(group: Group) -> int:
    return len({paths.parent(row.page) for row in group.rows})


def _sort_key(page: str) -> str:
    return paths.stem(page).casefold()


def _initial(page: str) -> str:
    return _sort_key(page)[:1].upper()


def _is_under_its_initial(group: Group) -> bool:
    """Tell a heading of an alphabet from one that only has a short title, such as "R"."""
    initials = {_initial(row.page) for row in group.rows}
    return group.section is not None and group.section.title.upper() in initials


def _indent_of(line: str) -> int:
    """Return the spaces before a line's text, less any that only follow a quotation's `>`."""
    text = re.sub(r"\A(?:> ?)+", "", line)
    return len(text) - len(text.lstrip())


def _end_of_row(lines: list[str], row: int) -> int:
    """Return the number of the line after a row, and after all that is indented below it."""
    end = row + 1
    for number in range(row + 1, len(lines)):
        line = lines[number]
        if not line.strip():
            continue
        # A row may be wrapped with no indent, if its next line opens no block.
        is_wrapped = number == end and not (re.match(_BLOCK_START, line) or list_item(line))
        if not is_wrapped and _indent_of(line) <= _indent_of(lines[row]):
            break
        end = number + 1
    return end


def _before_blanks(lines: list[str], end: int) -> int:
    """Move back from the line `end` over blank lines and rules."""
    while end > 0 and not lines[end - 1].strip(" -"):
        end -= 1
    return end
