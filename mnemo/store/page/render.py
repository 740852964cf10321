"""A store as its page."""

import re
from typing import Any

from mnemo.extract.formats.store import SECTIONS, Json, in_natural_order
from mnemo.store.page.inline import escape, is_printable
from mnemo.store.page.layout import (
    BULLETS,
    DASH,
    FIELDS,
    HEADER,
    IDS,
    PAIRS,
    TEXT,
    TITLES,
    PageField,
    shown,
)


def render_page(store: Json) -> str:
    return render_shown(shown(store))


def render_shown(tables: Json) -> str:
    blocks = [HEADER.removesuffix("\n")]
    for table, records in tables.items():
        fields = [(field.name, f"**{field.label}**:", field) for field in FIELDS[table]]
        blocks += [TITLES[table]] if records else []
        for key in in_natural_order(records):
            record = records[key]
            heading = "§" + _pair(key, record.get("title")) if table == SECTIONS else escape(key)
            blocks.append(f"### {heading}")
            for name, label, field in fields:
                if name in record:
                    blocks.append(_field(field, label, record[name]))
    return "\n\n".join(blocks) + "\n"


def _pair(first: str, second: str | None) -> str:
    return escape(first, DASH) + (f" {DASH} {escape(second)}" if second else "")


def _field(field: PageField, label: str, value: Any) -> str:
    shape = field.shape
    if shape == BULLETS:
        return f"{label}\n\n- " + "\n- ".join(map(escape, value))
    if shape == TEXT:
        return f"{label} {escape(value)}"
    if shape == IDS:
        return f"{label} §" + ", §".join([escape(name, ",") for name in value])
    if shape == PAIRS:
        required, optional = field.keys
        return f"{label}\n\n- " + "\n- ".join([_pair(i[required], i.get(optional)) for i in value])
    return "\n\n".join(_example(label, item["code"], item.get("language", "")) for item in value)


def _example(label: str, code: str, language: str) -> str:
    if not is_printable(code) or not re.fullmatch(r"[\w+#.-]*", language):
        return f"{label} {_pair(code, language)}"
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{label}\n\n{fence}{language}\n{code}\n{fence}"
