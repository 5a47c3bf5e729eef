import asyncio
import os
import sys

from mcp import StdioServerParameters
from mcp.client.client import Client

from tests.recall.scenes import from_a_stranger, start
from tests.support import GITPROJ, Folder, texts


def talk(folder, conversation, *options):
    async def main():
        server = StdioServerParameters(
            command=GITPROJ[0], args=[*GITPROJ[1:], *options, "mcp"], cwd=folder.path, env=dict(os.environ)
        )
        async with Client(server) as client:

            async def call(tool, fails=False, meta=None, **arguments):
                result = await client.call_tool(tool, arguments, meta=meta)
                assert bool(result.is_error) == fails, result
                return result.content[0].text

            await conversation(client, call)

    asyncio.run(main())


def test_the_six_tools(repo):
    repo.turn("another", "1", ["a.py"], todo=["Write the docs"])

    async def conversation(client, call):
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert list(tools) == ["context", "search", "why", "remember", "close_todo", "undo"]
        assert tools["remember"].input_schema["required"] == ["kind", "text", "stated_by_user"]
        assert "Write the docs" in await call("context")
        await call("remember", kind="note", text="The user said so", stated_by_user=True)
        await call("remember", kind="decision", text="Use sockets", why="speed", stated_by_user=False)
        await call("remember", fails=True, kind="note", text="who said this?")
        assert "Use sockets | why: speed" in await call("search", query="sock")
        await call("close_todo", ref="docs")
        assert "no todo matches" in await call("close_todo", fails=True, ref="nothing like it")
        assert "undid 2 automatic entries" in await call("undo")

    talk(repo, conversation)
    assert texts(repo.project.notes()) == ["The user said so"]
    assert repo.project.decisions() == []
    assert texts(repo.project.todos()) == ["Write the docs"]
    assert repo.logged() == [["a.py"]]


def test_no_tool_shows_what_is_held_back_or_undone(work, repo, remote):
    repo.project.add_note("Parcels are weighed", on="a.py")
    repo.turn("undone", "1", ["a.py"], prompt="Weigh parcels the evil way")
    repo.project.undo()
    theirs = {"decisions/x.yaml": "text: Parcels are evil\npaths: [a.py]\n", "todos/x.yaml": "- evil 1\n- evil 2\n"}
    from_a_stranger(work, repo, remote, theirs)

    async def conversation(client, call):
        for said in (
            await call("search", query="parcels"),
            await call("why", path="a.py"),
            await call("context"),
            await call("context", prompt="How are parcels weighed?"),
        ):
            assert "Parcels are weighed" in said
            assert "evil" not in said
        assert "no todo matches" in await call("close_todo", fails=True, ref="evil")

    talk(repo, conversation)


def test_why_follows_renames_and_what_it_remembers_is_no_news_to_its_session(repo):
    repo.turn("earlier", "1", ["README.md"], prompt="the request", reply="the reply")
    repo.git("mv", "README.md", "INTRO.md")
    start(repo)

    async def conversation(client, call):
        await call("remember", kind="note", text="Keep it short", on=["INTRO.md"], stated_by_user=True, session="s1")
        said = await call("why", path=str(repo.path / "INTRO.md"))
        assert said.index("Keep it short") < said.index("asked: the request | answered: the reply")
        assert "outside the project" in await call("why", fails=True, path="../x")

    talk(repo, conversation)
    assert repo.prompt("1", "run the tests") == ""


def test_entries_carry_the_calling_session(work, repo, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "before-clear")
    Folder(work / "other").track()
    repo.prompt("t", "/project other", session="switched")

    async def conversation(client, call):
        await call("remember", kind="note", text="one", stated_by_user=False, session="from-the-hook")
        await call("remember", kind="note", text="two", stated_by_user=False, meta={"sessionId": "from-codex"})
        assert "another project" in await call(
            "remember", True, kind="note", text="x", stated_by_user=True, session="switched"
        )

    talk(repo, conversation)
    assert [note.session for note in repo.project.notes()] == ["from-the-hook", "from-codex"]


def test_it_serves_only_its_folder_or_the_named_project(work, repo):
    repo.cli("use", "app")

    async def refused(client, call):
        assert "gitproj track" in await call("remember", fails=True, kind="note", text="x", stated_by_user=True)

    async def served(client, call):
        assert "project: app" in await call("context")

    talk(Folder(work / "elsewhere"), refused)
    talk(Folder(work / "elsewhere"), served, "--project", "app")


def test_without_the_extra_it_says_how_to_get_it(repo):
    script = "import sys; sys.modules['mcp'] = None; sys.argv[1:] = ['mcp']; from gitproj.__main__ import main; main()"
    assert "gitproj[mcp]" in repo.run(sys.executable, "-c", script, code=1).stderr
