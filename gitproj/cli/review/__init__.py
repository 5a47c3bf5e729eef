"""The review screen. `contents` reads what it shows, `outline` arranges that in rows, and `screen` acts on keys."""

from gitproj.cli.review.screen import Review

__all__ = ["Review"]
