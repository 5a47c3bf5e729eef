import re

from tests.support import ROOT

DOWNWARD = ["cli", "api", "serve", "memory", "git", "store"]


def test_imports_point_only_downward():
    for number, layer in enumerate(DOWNWARD):
        sources = [*ROOT.glob(f"gitproj/{layer}/**/*.py"), *ROOT.glob(f"gitproj/{layer}.py")]
        assert sources
        for source in sources:
            imported = re.findall(r"from gitproj\.(\w+)", source.read_text(encoding="utf-8"))
            assert not set(imported) & set(DOWNWARD[:number]), source
