import json
import re
import shlex
import sys

from docs import make_commands
from tests.support import GITPROJ, ROOT


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"))


def test_the_command_reference_is_current():
    assert make_commands.PAGE.read_text(encoding="utf-8") == make_commands.page(), "run: python -m docs.make_commands"


def test_the_turn_example(repo):
    command = blocks("docs/integration.md", "sh")[0].replace("| gitproj", f"| {shlex.join(GITPROJ)}")
    assert json.loads(repo.run("sh", "-c", command).stdout) == json.loads(blocks("docs/integration.md", "json")[0])


def test_the_python_example(repo):
    printed = repo.run(sys.executable, "-c", blocks("docs/integration.md", "python")[0]).stdout
    assert printed == blocks("docs/integration.md", "text")[0]


def test_the_readmes_day(repo):
    for line in blocks("README.md", "sh")[3].splitlines():
        repo.cli(*shlex.split(line, comments=True)[1:])
    assert "Carts live in Redis" in repo.git("show")


def test_every_link_leads_somewhere():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for target, anchor in re.findall(r"\]\(([\w./-]+)#?([\w-]*)\)", page.read_text(encoding="utf-8")):
            headings = re.findall(r"(?m)^#+ (.*)", (page.parent / target).read_text(encoding="utf-8"))
            assert not anchor or anchor in [heading.lower().replace(" ", "-") for heading in headings], (page, anchor)
