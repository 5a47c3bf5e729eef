"""Time stamps: UTC to the microsecond, in one spelling, so that they sort as text."""

import re
from datetime import UTC, datetime, timedelta

_MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")
_UNITS = (("y", 365 * 86400), ("mo", 30 * 86400), ("d", 86400), ("h", 3600), ("m", 60))


def _stamp(moment: datetime) -> str:
    return moment.replace(tzinfo=None).isoformat(timespec="microseconds") + "Z"


def now() -> str:
    return _stamp(datetime.now(UTC))


def after(previous: str) -> str:
    """Now, or just after `previous` if the clock has been set back since."""
    present = now()
    return present if present > previous else _stamp(datetime.fromisoformat(previous) + timedelta(microseconds=1))


def days_ago(days: float) -> str:
    return _stamp(datetime.now(UTC) - timedelta(days=days))


def from_seconds(seconds: float) -> str:
    return _stamp(datetime.fromtimestamp(seconds, UTC))


def _year_first(typed: str) -> str:
    """Turn round a date that ends with its year, unless it can be read two ways."""
    if not (date := re.match(r"(\d\d?|[A-Z]+)([-/. ]) ?(\d\d?|[A-Z]+)[-/., ]+(\d{4})", typed)):
        return typed
    left, separator, right, year = date.groups()
    first, second = (str(_MONTHS.index(part[:3]) + 1) if part[:3] in _MONTHS else part for part in (left, right))
    if not (first + second).isdecimal():
        return typed
    month_first = left.isalpha() or int(second) > 12
    day_first = right.isalpha() or separator == "." or int(first) > 12
    if not (month_first or day_first or int(first) == int(second)):
        raise ValueError(f"{typed[:40]!r} can be read as two dates; write it like 2027-01-04")
    month, day = (first, second) if month_first else (second, first)
    return f"{year}-{month}-{day}{typed[date.end() :]}"


def parse(typed: str) -> str:
    """The stamp of a date, with or without a time. No zone means UTC."""
    spelled = _year_first(re.sub(r"\s*(UTC|GMT)$", "Z", " ".join(typed[:100].upper().split())))
    if date := re.match(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ]+(\d\d?)(?=:))?", spelled):
        year, month, day, hour = date.groups()
        time_begins = f"T{hour:0>2}" if hour else ""
        spelled = f"{year}-{month:0>2}-{day:0>2}{time_begins}{spelled[date.end() :].replace(' ', '')}"
    try:
        moment = datetime.fromisoformat(spelled)
        return _stamp(moment.astimezone(UTC) if moment.tzinfo else moment)
    except ValueError, OverflowError:
        raise ValueError(f"{typed[:40]!r} is not a date like 2027-01-04 or 2027-01-04T10:15:00Z") from None


def since(typed: str) -> str:
    """The stamp of a span ago, such as `3d`, or of a date. A day begins at local midnight. Raises ValueError."""
    spelled = " ".join(typed.lower().split()).removesuffix(" ago")
    if span := re.fullmatch(r"(\d{1,5}) ?(mo|[mhdwy])(?:nth|in|inute|our|ay|eek|ear)?s?", spelled):
        number, unit = span.groups()
        seconds = int(number) * dict(_UNITS, w=7 * 86400)[unit]
        return days_ago(min(seconds / 86400, 365 * 50))
    if spelled in ("today", "yesterday"):
        today = datetime.now().date()
        spelled = str(today if spelled == "today" else today - timedelta(days=1))
    stamp = parse(spelled)
    has_zone = re.search(r":\d\d(\.\d+)? ?(z|utc|gmt|[-+]\d)", spelled)
    return stamp if has_zone else _stamp(datetime.fromisoformat(stamp[:-1]).astimezone(UTC))


def age(stamp: str) -> str:
    seconds = (datetime.now(UTC) - datetime.fromisoformat(stamp)).total_seconds()
    return next((f"{int(seconds // size)}{unit} ago" for unit, size in _UNITS if seconds >= size), "just now")
