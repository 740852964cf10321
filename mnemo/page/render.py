"""A store as its page."""

import re
from collections.abc import Iterator
from typing import Any

from mnemo.extract.references import natural_order
from mnemo.extract.store import SECTIONS, Json
from mnemo.page.inline import escape, is_printable
from mnemo.page.layout import BULLETS, DASH, FIELDS, HEADER, IDS, PAIRS, TEXT, TITLES, Field, shown


def render_page(store: Json) -> str:
    return render_shown(shown(store))


def render_shown(tables: Json) -> str:
    blocks = []
    for table, records in tables.items():
        blocks += [TITLES[table]] if records else []
        for key in sorted(records, key=lambda key: (natural_order(key), key)):
            record = records[key]
            heading = "§" + _pair(key, record.get("title")) if table == SECTIONS else escape(key)
            blocks.append(f"### {heading}")
            for field in FIELDS[table]:
                if field.name in record:
                    blocks += _field(field, record[field.name])
    return "\n".join([HEADER, *(block + "\n" for block in blocks)])


def _pair(first: str, second: str | None) -> str:
    return escape(first, DASH) + (f" {DASH} {escape(second)}" if second else "")


def _field(field: Field, value: Any) -> Iterator[str]:
    label = f"**{field.label}**:"
    if field.shape == TEXT:
        yield f"{label} {escape(value)}"
    elif field.shape == BULLETS:
        yield f"{label}\n\n- " + "\n- ".join(map(escape, value))
    elif field.shape == IDS:
        yield f"{label} " + ", ".join("§" + escape(name, ",") for name in value)
    elif field.shape == PAIRS:
        required, optional = field.keys
        yield f"{label}\n\n- " + "\n- ".join(_pair(i[required], i.get(optional)) for i in value)
    else:
        yield from (_example(label, item["code"], item.get("language", "")) for item in value)


def _example(label: str, code: str, language: str) -> str:
    if not is_printable(code) or not re.fullmatch(r"[\w+#.-]*", language):
        return f"{label} {_pair(code, language)}"
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{label}\n\n{fence}{language}\n{code}\n{fence}"
