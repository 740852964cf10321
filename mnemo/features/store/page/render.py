"""A store as its page."""

import re
from collections.abc import Iterable
from typing import Any

from mnemo.features.store.loading import SECTIONS, Json, in_natural_order
from mnemo.features.store.page.inline import escape, is_printable
from mnemo.features.store.page.layout import DASH, FIELDS, HEADER, TITLES, PageField, shown

# A language that can follow a fence as it is, such as `python`, `c++` or none.
_FENCE_LANGUAGE = r"[\w+#.-]*"


def render_page(store: Json) -> str:
    return render_shown(shown(store))


def render_shown(tables: Json) -> str:
    """Return the store's Markdown page, from `tables` of records that `shown` has filtered."""
    blocks = [HEADER.removesuffix("\n")]
    for table, records in tables.items():
        if records:
            blocks.append(TITLES[table])
        for key in in_natural_order(records):
            record = records[key]
            blocks.append(_heading(table, key, record))
            for field in FIELDS[table]:
                if field.name in record:
                    blocks.append(_render_field(field, record[field.name]))
    return "\n\n".join(blocks) + "\n"


def _heading(table: str, key: str, record: Json) -> str:
    """Return a record's heading on the page: `### §id — Title`, or `### Round 7` for an entry."""
    if table == SECTIONS:
        return "### §" + _join_pair(key, record.get("title"))
    return "### " + escape(key)


def _join_pair(first: str, second: str | None) -> str:
    """Return `first — second` as escaped Markdown, or only `first` if there is no `second`.

    A dash in `first` is escaped too, so that the parser can split the pair at the first bare one.
    """
    text = escape(first, DASH)
    if second:
        text += f" {DASH} {escape(second)}"
    return text


def _render_field(field: PageField, value: Any) -> str:
    """Return the Markdown for one field of a record: its label in bold, and its value."""
    label = f"**{field.label}**:"
    if field.shape == "bullets":
        return _bullet_list(label, map(escape, value))
    if field.shape == "text":
        return f"{label} {escape(value)}"
    if field.shape == "ids":
        return f"{label} §" + ", §".join([escape(name, ",") for name in value])
    if field.shape == "pairs":
        pairs = []
        for item in value:
            pairs.append(_join_pair(item[field.required_key], item.get(field.optional_key)))
        return _bullet_list(label, pairs)
    examples = [_render_example(label, item["code"], item.get("language", "")) for item in value]
    return "\n\n".join(examples)


def _bullet_list(label: str, bullets: Iterable[str]) -> str:
    return f"{label}\n\n- " + "\n- ".join(bullets)


def _render_example(label: str, code: str, language: str) -> str:
    """Return an example as a fenced block, or escaped on one line if a fence would alter it."""
    if not is_printable(code) or not re.fullmatch(_FENCE_LANGUAGE, language):
        return f"{label} {_join_pair(code, language)}"
    fence = "```"
    for backticks in re.findall("`+", code):
        if len(backticks) >= len(fence):
            fence = backticks + "`"
    return f"{label}\n\n{fence}{language}\n{code}\n{fence}"
