"""gitproj's own `NamedTuple` behaves as the one in `typing`."""

import copy
import pickle
import typing

import pytest

from gitproj import light_typing
from gitproj.store.entry import Entry, Kind


def point_from(base):
    class Point(base):
        x: int
        y: int
        count: int = 0
        label: str = ""

        @property
        def total(self):
            return self.x + self.y

    return Point


def outcome(code, base):
    try:
        return repr(eval(code, {"Point": point_from(base), "copy": copy}))
    except (TypeError, AttributeError) as error:
        return type(error)


@pytest.mark.parametrize(
    "code",
    [
        "Point(1, 2)",
        "Point(1, 2, 3, 'a')",
        "Point(label='a', y=2, x=1)",
        "Point(1, label='a', y=2).total",
        "Point(1, 2, 3).count",
        "Point(1)",
        "Point(y=2, count=3)",
        "Point(1, 2, 3, 'a', 5)",
        "Point(1, 2, x=3)",
        "Point(1, 2, z=3)",
        "Point(1, 2)._replace(y=5, label='b')",
        "Point(1, 2)._replace(z=5)",
        "Point(1, 2)._asdict()",
        "Point._make([1, 2, 3, 'a'])",
        "Point._fields, Point._field_defaults, Point.__match_args__",
        "Point(1, 2) == (1, 2, 0, ''), hash(Point(1, 2, 3, 4)) == hash((1, 2, 3, 4))",
        "copy.replace(copy.deepcopy(Point(1, 2)), x=7)",
        "setattr(Point(1, 2), 'x', 5)",
        "setattr(Point(1, 2), 'other', 5)",
    ],
)
def test_the_two_agree(code):
    assert outcome(code, light_typing.NamedTuple) == outcome(code, typing.NamedTuple)


def test_an_entry_can_be_pickled():
    entry = Entry("a", Kind.NOTE, "", paths=("a.py",))
    assert pickle.loads(pickle.dumps(entry)) == entry
