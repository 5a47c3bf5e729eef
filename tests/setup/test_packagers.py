import sys
import tarfile
import zipfile

import pytest

from gitproj.errors import BadFile
from gitproj.setup.packagers import exposures
from tests.support import Folder, tree

PYPROJECT = """\
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
name = "shop"  # as on the sign
version = "1"
"""


def repaired(folder):
    """The names of the files that needed it."""
    found = exposures(folder.path)
    for exposure in found:
        exposure.repair()
    assert exposures(folder.path) == []
    return [exposure.file.name for exposure in found]


def built(folder):
    """The names in the sdist and the wheel that hatchling builds."""
    pytest.importorskip("hatchling")
    dist = folder.path.parent / "dist"
    folder.run(sys.executable, "-m", "hatchling", "build", "-d", dist)
    with tarfile.open(dist / "shop-1.tar.gz") as sdist, zipfile.ZipFile(next(dist.glob("*.whl"))) as wheel:
        return {*sdist.getnames(), *wheel.namelist()}


class TestHatchling:
    @pytest.fixture(autouse=True)
    def package(self, repo):
        repo.write("shop/__init__.py", "")
        repo.write("data/big.csv")
        repo.project.add_note("private")

    @pytest.mark.parametrize(
        "config",
        [
            "",
            '[tool.hatch.build]\nexclude = ["data"]\n',
            '[tool.hatch.build.targets.sdist]\nexclude = [\n  "data",  # large\n]\n\n[tool.ruff]\nfix = true',
            '[tool.hatch.build.targets.sdist]\ninclude = ["shop", "*.yaml"]\n[tool.ruff]\n',
            '[tool.hatch]\nbuild.targets.sdist.reproducible = true\nbuild.targets.wheel.packages = ["shop"]\n',
            "[tool.hatch.build]\ntargets = { sdist = { reproducible = true } }\n",
            '[tool.hatch.build]\nexclude = ["data"]\n[tool.hatch.build.targets.wheel]\ninclude = ["*"]\n',
            '[tool.hatch.build.targets.wheel]\nonly-include = ["."]\n',
        ],
    )
    def test_the_store_is_left_out_and_nothing_else_changes(self, repo, config):
        repo.write("pyproject.toml", PYPROJECT + config)
        before = built(repo)
        entries = {name for name in before if ".ankita" in name}
        assert entries
        assert repaired(repo) == ["pyproject.toml"]
        assert built(repo) == before - entries
        assert (repo.path / "pyproject.toml").read_text().startswith(PYPROJECT)

    @pytest.mark.parametrize(
        "files",
        [
            {"pyproject.toml": PYPROJECT + '[tool.hatch.build]\npackages = ["shop"]\n'},
            {"pyproject.toml": PYPROJECT + '[tool.hatch.build.targets.sdist]\ninclude = ["/shop"]\n'},
            {"pyproject.toml": PYPROJECT + '[tool.hatch.build.targets.sdist]\nexclude = [".*"]\n'},
            {"pyproject.toml": PYPROJECT, ".gitignore": "/.ankita/\n"},
        ],
    )
    def test_a_config_that_leaves_it_out_is_not_touched(self, repo, files):
        for name, text in files.items():
            repo.write(name, text)
        assert ".ankita" not in str(built(repo))
        assert exposures(repo.path) == []

    def test_hatch_toml_outranks_pyproject(self, repo):
        repo.write("pyproject.toml", PYPROJECT + '[tool.hatch.build]\nexclude = [".ankita"]\n')
        repo.write("hatch.toml", "[build]\nreproducible = true\n")
        assert repaired(repo) == ["hatch.toml"]
        assert ".ankita" not in str(built(repo))

    def test_crlf_stays(self, repo):
        file = repo.write("pyproject.toml", PYPROJECT.replace("\n", "\r\n"))
        repaired(repo)
        added = '\n[tool.hatch.build.targets.sdist]\nexclude = [".ankita"]\n'
        assert file.read_bytes().decode() == (PYPROJECT + added).replace("\n", "\r\n")

    @pytest.mark.parametrize("text", ["[broken", "build-system = 1", PYPROJECT.replace("hatchling", "flit_core")])
    def test_other_projects_are_left_alone(self, repo, text):
        repo.write("pyproject.toml", text)
        assert exposures(repo.path) == []

    def test_a_setting_of_the_wrong_type_is_named(self, repo):
        repo.write("pyproject.toml", PYPROJECT + '[tool.hatch.build]\nexclude = "data"\n')
        with pytest.raises(BadFile, match="cannot be edited safely"):
            repaired(repo)


class TestDocker:
    @pytest.mark.parametrize(
        ("files", "changed"),
        [
            ([], []),
            (["node_modules/x/Dockerfile", ".devcontainer/Dockerfile", "compose.yaml"], []),
            (["Dockerfile"], [".dockerignore"]),
            (["apps/web/Dockerfile.prod"], [".dockerignore"]),
            (["Dockerfile", "Dockerfile.dockerignore"], ["Dockerfile.dockerignore"]),
            (
                ["Dockerfile", "ci/a.Dockerfile", "ci/a.Dockerfile.dockerignore"],
                [".dockerignore", "a.Dockerfile.dockerignore"],
            ),
            (["Containerfile", ".containerignore"], [".containerignore"]),
        ],
    )
    def test_each_file_that_a_build_reads_gets_the_line(self, repo, files, changed):
        for name in files:
            repo.write(name)
        assert repaired(repo) == changed

    @pytest.mark.parametrize(
        ("before", "added"),
        [
            ("a\r\nb", "\r\n.ankita\r\n"),
            ("\ufeff# .ankita\n", ".ankita\n"),
            ("*.yaml\n.ankita/log\n", ".ankita\n"),
            (".ankita\n!**/*.yaml\n", ".ankita\n"),
            ("*\n!src\n", ""),
            ("./.ankita/\n", ""),
            ("**/.*\n", ""),
        ],
    )
    def test_what_the_file_says_counts_and_stays(self, repo, before, added):
        file = repo.write(".dockerignore", before)
        repaired(repo)
        assert file.read_bytes().decode() == before + added

    def test_a_link_out_of_the_project_is_not_written_through(self, repo, home):
        (repo.path / ".dockerignore").symlink_to(home / ".gitconfig")
        before = tree(home)
        with pytest.raises(BadFile, match="outside the project"):
            repaired(repo)
        assert tree(home) == before


def test_a_project_in_a_subfolder_is_kept_out_of_what_is_built_above_it(work):
    top = Folder(work / "mono").init()
    Folder(work).write("Dockerfile")
    top.write(".dockerignore", ".ankita\n")
    top.write("pyproject.toml", PYPROJECT)
    top.write("shop/__init__.py", "")
    shop = (top / "shop").track()
    shop.project.add_note("private")
    assert repaired(shop) == ["pyproject.toml", ".dockerignore"]
    assert (top.path / ".dockerignore").read_text() == ".ankita\n**/.ankita\n"
    assert ".ankita" not in str(built(top))
