"""Dates, as people write them at the start of a line."""

import re
from contextlib import suppress
from datetime import date

_MONTH = (
    r"(?i:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\.?"
)
_DAY = r"[0-9]{1,2}(?:st|nd|rd|th)?"
_YEAR = r"(?:19|20)[0-9]{2}"
ISO_DATE = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
WEEKDAY = r"(?i:(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs?)?|Fri|Sat(?:ur)?|Sun)(?:day)?\.?,? )"
_DATE_FORMS = (
    # 2024-03-01, 2024/3/1, 2024.3.1
    r"[0-9]{4}(?:-[0-9]{1,2}-|/[0-9]{1,2}/|\.[0-9]{1,2}\.)[0-9]{1,2}",
    # 01.03.2024
    rf"[0-9]{{1,2}}[-/.][0-9]{{1,2}}[-/.]{_YEAR}",
    # 3/1/24
    r"[0-9]{1,2}/[0-9]{1,2}/[0-9]{2}",
    # March 1st, 2024
    rf"{_MONTH} {_DAY},? [0-9]{{4}}",
    # 1st of March 2024
    rf"{_DAY}\.?(?: of)?[ -]{_MONTH},?[ -][0-9]{{4}}",
    # 2024-Mar-01
    rf"{_YEAR}[ -]{_MONTH}[ -]{_DAY}",
    # 20240301
    rf"{_YEAR}(?:0[1-9]|1[0-2])[0-3][0-9]",
    # 2024年3月1日, 2024년 3월 1일
    rf"{_YEAR} ?[年년] ?[0-9]{{1,2}} ?[月월] ?[0-9]{{1,2}} ?[日일]",
)
DATE = f"(?:{'|'.join(_DATE_FORMS)})(?![0-9])"

_MONTH_NAMES = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def possible_days(text: str) -> set[date]:
    """Return the days that the first date in a text may mean: two for `01/05/2026`, or none."""
    written = re.search(f"(?<![0-9.]){DATE}", text)
    if written is None:
        return set()
    days = set()
    for year, month, day in _readings(written[0]):
        with suppress(ValueError):
            days.add(date(year if year > 99 else 2000 + year, month, day))
    return days


def _readings(written: str) -> list[tuple[int, int, int]]:
    """List the years, months and days that a date in one of the known forms may stand for."""
    numbers = [int(number) for number in re.findall("[0-9]+", written)]
    if month_name := re.search(_MONTH, written):
        month = _MONTH_NAMES.index(month_name[0][:3].lower()) + 1
        return [(max(numbers), month, min(numbers))]
    if len(numbers) == 1:
        return [(int(written[:4]), int(written[4:6]), int(written[6:]))]
    first, second, third = numbers
    if first > 31:
        return [(first, second, third)]
    return [(third, first, second), (third, second, first)]
