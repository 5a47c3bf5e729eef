"""What gitproj takes from `typing`, without loading it. Type checkers see the real names.

Importing `typing`, and compiling a constructor for each record, would take a quarter of every hook's time.
"""

from operator import itemgetter

__all__ = ["TYPE_CHECKING", "Any", "NamedTuple"]

TYPE_CHECKING = False

if TYPE_CHECKING:
    from typing import Any, NamedTuple
else:
    Any = object

    class _WithFields(type):
        def __new__(cls, name, bases, namespace):
            record = super().__new__(cls, name, bases, namespace | {"__slots__": ()})
            fields = record._fields = record.__match_args__ = tuple(record.__annotations__)
            record._field_defaults = {field: namespace[field] for field in fields if field in namespace}
            record._required = set(fields).difference(namespace)
            record._blank = dict.fromkeys(fields) | record._field_defaults
            for position, field in enumerate(fields):
                setattr(record, field, property(itemgetter(position)))
            return record

    class NamedTuple(tuple, metaclass=_WithFields):
        """As `typing.NamedTuple`, except that a field's type must be defined before the class is."""

        def __new__(cls, /, *values, **named):
            if len(values) == len(cls._fields) and not named:
                return tuple.__new__(cls, values)
            given = dict(zip(cls._fields, values, strict=False), **named)
            fields = cls._blank | given
            is_whole = given.keys() >= cls._required
            if not is_whole or len(fields) != len(cls._fields) or len(given) != len(values) + len(named):
                raise TypeError(f"{cls.__name__} has the fields {cls._fields}, and got {len(values)} and {(*named,)}")
            return tuple.__new__(cls, fields.values())

        @classmethod
        def _make(cls, values):
            return cls(*values)

        def _replace(self, /, **changes):
            changed = tuple.__new__(type(self), map(changes.pop, self._fields, self, strict=True))
            if changes:
                raise TypeError(f"{type(self).__name__} has no fields {(*changes,)}")
            return changed

        __replace__ = _replace

        def _asdict(self):
            return dict(zip(self._fields, self, strict=True))

        def __getnewargs__(self):
            return tuple(self)

        def __repr__(self):
            return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in self._asdict().items())})"
