"""Keeping a process from loading what it will not use. Loading is most of a hook's or a command's time."""

import gc
import sys

from gitproj.light_typing import Any

# Beside the standard library. Other packages may count on an import's side effects, and no quick command uses them.
_IMPORT_LAZILY = ("gitproj", "typer", "filelock")
# filelock, typer and subprocess import these, which are slow to load, and a run that goes well seldom uses them.
_SELDOM_USED = ("difflib", "locale", "platform", "secrets", "shutil", "signal", "subprocess", "traceback", "uuid")
# What typer takes from them by name, for tracebacks, a mistyped command, and a type that no parameter has.
_NAMED_BY_TYPER = {
    "difflib": ("get_close_matches",),
    "shutil": ("get_terminal_size",),
    "traceback": ("FrameSummary", "StackSummary"),
    "uuid": ("UUID",),
}

_stand_ins: dict[str, object] = {}


def prepare() -> None:
    # Most runs end within a tenth of a second, and collecting would take a tenth of that.
    gc.set_threshold(100_000)
    if sys.version_info >= (3, 15):
        sys.set_lazy_imports_filter(_imports_lazily)
        sys.set_lazy_imports("all")
    else:
        for name in _SELDOM_USED:
            _load_on_first_use(name)


def _imports_lazily(importer: str | None, _imported: str, _names: object) -> bool:
    package, _, _ = (importer or "").partition(".")
    return package in _IMPORT_LAZILY or package in sys.stdlib_module_names


def _from_real_module(module: str, name: str) -> Any:
    if sys.modules.get(module) is _stand_ins[module]:
        sys.modules.pop(module, None)
    return getattr(__import__(module), name)


def _load_on_first_use(module: str) -> None:
    """What a lazy import does, for Python 3.14. `importlib.util.LazyLoader` would load it at the next `import`."""

    def attribute(name: str) -> Any:
        if name == "__path__":  # `from MODULE import NAME` asks for it, and none of these is a package
            raise AttributeError(name)
        return _from_real_module(module, name)

    stand_in = _stand_ins[module] = type(sys)(module)
    vars(stand_in)["__getattr__"] = attribute
    sys.modules.setdefault(module, stand_in)


class _OnFirstUse:
    """Stands for a function or a class of a module that is not loaded yet."""

    def __init__(self, module: str, name: str) -> None:
        self._place = (module, name)

    def __call__(self, *arguments: object, **options: object) -> Any:
        return _from_real_module(*self._place)(*arguments, **options)

    def __getattr__(self, name: str) -> Any:
        return getattr(_from_real_module(*self._place), name)


def load_typer() -> None:
    """On Python 3.14, `from MODULE import NAME` would load the module. Every other importer gets the real names."""
    named = [(module, name) for module in _stand_ins for name in _NAMED_BY_TYPER.get(module, ())]
    for module, name in named:
        setattr(_stand_ins[module], name, _OnFirstUse(module, name))
    __import__("typer")
    for module, name in named:
        delattr(_stand_ins[module], name)
