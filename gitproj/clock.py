"""Time stamps: UTC to the microsecond, in one spelling, so that they sort as text."""

import re
from datetime import UTC, datetime, timedelta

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


def parse(typed: str) -> str:
    """The stamp of a date that starts with its year, with or without a time. No zone means UTC."""
    spelled = re.sub(r"\s*(UTC|GMT)$", "Z", typed.strip().upper())
    if date := re.match(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ]+(\d\d?)(?=:))?", spelled):
        hour = f"T{date[4]:0>2}" if date[4] else ""
        spelled = f"{date[1]}-{date[2]:0>2}-{date[3]:0>2}{hour}{spelled[date.end() :].replace(' ', '')}"
    try:
        moment = datetime.fromisoformat(spelled)
        return _stamp(moment.astimezone(UTC) if moment.tzinfo else moment)
    except (ValueError, OverflowError):
        raise ValueError(f"{typed[:40]!r} is not a date like 2027-01-04 or 2027-01-04T10:15:00Z") from None


def age(stamp: str) -> str:
    seconds = (datetime.now(UTC) - datetime.fromisoformat(stamp)).total_seconds()
    return next((f"{int(seconds // size)}{unit} ago" for unit, size in _UNITS if seconds >= size), "just now")
