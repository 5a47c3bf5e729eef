"""The contracts are in pyproject.toml."""

import shutil
import sys

import pytest

from tests.support import ROOT, Folder

LINT = "import sys; sys.path.insert(0, '.'); from importlinter.cli import lint_imports_command; lint_imports_command()"


@pytest.fixture
def source(work):
    shutil.copytree(ROOT / "gitproj", work / "source/gitproj", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", work / "source")
    return Folder(work / "source")


def test_imports_point_only_downward_and_form_no_cycle(source):
    assert " 0 broken" in source.run(sys.executable, "-c", LINT).stdout


@pytest.mark.parametrize(
    ("module", "line", "contract"),
    [
        ("store/files.py", "from gitproj import cli", "only downward"),
        ("memory/location.py", "def late():\n    from gitproj.memory import checkout", "import each other"),
    ],
)
def test_a_breach_is_found(source, module, line, contract):
    with (source.path / "gitproj" / module).open("a") as file:
        file.write(f"\n{line}\n")
    assert f"{contract} BROKEN" in source.run(sys.executable, "-c", LINT, code=1).stdout
