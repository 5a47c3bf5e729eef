"""The manual's examples print what it says that they print, and its links lead somewhere."""

import json
import re
import shlex
import sys

import pytest
from markdown_it import MarkdownIt

from docs import make_commands
from tests.support import GITPROJ, ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
AN_ID = r"[a-z0-9]{8}"
# The ids that the pages show. Those of a run are random.
SHOWN_IDS = ("398jxp5w", "9467tpvt", "dehnd2hq", "h09e1rqt", "nrp2fgcz", "sg29fwhj")


def parsed(page):
    return MarkdownIt("commonmark").enable("table").parse((ROOT / page).read_text(encoding="utf-8"))


def blocks(page, language):
    return [token.content for token in parsed(page) if token.type == "fence" and token.info == language]


def shell(folder, command):
    """What a terminal would show."""
    return folder.run("sh", "-ec", f'gitproj() {{ {shlex.join(GITPROJ)} "$@"; }}; exec 2>&1; {command}').stdout


def pattern_of(shown):
    """A page may cut a line short with an ellipsis, and a slow machine may make "just now" a minute."""
    pattern = re.escape(shown).replace("…", ".*").replace(r"just\ now", r"(just now|\d+\w+ ago)")
    return re.sub("|".join(SHOWN_IDS), AN_ID, re.sub(r"(\\ )+", " +", pattern))


def replay(folder, block):
    for example in re.split(r"(?m)^\$ ", block)[1:]:
        command, _, shown = example.partition("\n")
        printed = shell(folder, command)
        if not re.fullmatch(pattern_of(shown), printed):
            pytest.fail(f"{command} printed:\n{printed}")


def replay_page(folder, page):
    examples = blocks(page, "console")
    assert examples
    for block in examples:
        replay(folder, block)


def a_session(shop, session, prompt, reply, *, files=(), pending=()):
    shop.prompt("9b20e6d7", prompt, session)
    todos = [{"content": text, "status": "pending"} for text in pending]
    shop.hook("PostToolUse", session, prompt_id="9b20e6d7", tool_name="TodoWrite", tool_input={"todos": todos})
    for name in files:
        shop.write(name, prompt)
    shop.stop("9b20e6d7", reply, session)
    shop.git("add", "-A")
    shop.git("commit", "-qm", prompt, "--allow-empty")


@pytest.fixture
def shop(repo):
    """The project that the manual's examples are about, after two sessions."""
    repo.cli("rename", "shop")
    repo.commit("TODO.md", "- Add gift cards\n- Translate the receipts\n")
    reply = "They were kept in memory. They are in Redis now."
    a_session(repo, "7f3a9c21", "Carts vanish when the server restarts", reply, files=["cart.py", "server.py"])
    repo.git("switch", "-qc", "discounts")
    reply = "Codes work. Expired ones are not tested yet."
    a_session(repo, "5d1e08b4", "Add discount codes", reply, files=["discounts.py"], pending=["Test expired codes"])
    return repo


def test_the_readmes_examples(shop):
    replay_page(shop, "README.md")
    shop.commit()
    assert "The server binds to localhost" in shop.git("show")


def test_the_examples_of_how_it_works(shop):
    replay_page(shop, "docs/how-it-works.md")


def test_the_examples_of_recall(shop):
    shop.project.add_note("Money is stored in cents", pin=True)
    shop.project.add_decision("The server binds to localhost", why="There is no login", on="server.py")
    *examples, session = blocks("docs/recall.md", "console")
    for block in examples:
        replay(shop, block)
    a_session(shop, "c47b52fa", "Why are carts in Redis?", "So that they outlive a restart.")
    replay(shop, session)


def test_the_examples_of_taking_things_back(shop, remote):
    undo, outgoing, restore = blocks("docs/undo.md", "console")
    replay(shop, undo)
    shop.project.commit(all=True)
    shop.git("push", "-qu", "origin", "discounts")
    shop.project.add_note("Acme is going bankrupt")
    shop.project.commit()
    replay(shop, outgoing)
    shop.cli("undo", "--rewrite-only")
    replay(shop, restore)


def test_the_turn_example(repo):
    printed = shell(repo, blocks("docs/integration.md", "sh")[0])
    assert json.loads(printed) == json.loads(blocks("docs/integration.md", "json")[0])


def test_the_python_example(repo):
    printed = repo.run(sys.executable, "-c", blocks("docs/integration.md", "python")[0]).stdout
    assert printed == blocks("docs/integration.md", "text")[0]


def test_the_command_reference_is_current():
    assert make_commands.PAGE.read_text(encoding="utf-8") == make_commands.page(), "run: python -m docs.make_commands"


def links(page):
    inline = [child for token in parsed(page) for child in token.children or ()]
    targets = [token.attrGet("href") or token.attrGet("src") for token in inline]
    return [target for target in targets if target and not target.startswith("https://")]


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for link in links(page):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.is_file(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_links_every_page():
    assert {f"docs/{page.name}" for page in ROOT.glob("docs/*.md")} <= set(links("README.md"))
