import asyncio

from gitproj.cli.review import Review
from gitproj.memory.detect import detect
from tests.support import texts


def drive(repo, steps):
    async def main():
        app = Review(detect(str(repo.path)).checkout())
        async with app.run_test(size=(80, 24)) as pilot:

            async def press(*keys, on=None):
                """Press keys with the cursor on the first line that has this text, and return the screen."""
                await pilot.pause()
                if on:
                    lines = range(app.rows.last_line + 1)
                    app.rows.cursor_line = next(n for n in lines if on in str(app.rows.get_node_at_line(n).label))
                for key in keys:
                    await pilot.press(key)
                await pilot.pause()
                return "\n".join(strip.text for strip in app.screen._compositor.render_strips())

            await steps(press)

    asyncio.run(main())


def test_an_empty_project_and_the_footer(repo):
    async def steps(press):
        screen = await press()
        assert "Nothing is recorded yet" in screen
        assert all(
            key in screen.splitlines()[-1] for key in ("Undo", "Redo", "Keep", "Accept", "Edit", "Publish", "Quit")
        )
        assert "nothing here yet" in await press(*"ukaed")

    drive(repo, steps)


def test_marks_undo_with_rewrite_and_redo(repo, remote):
    for name in ("pushed", "unpushed", "private"):
        repo.turn("s", f"t-{name}", [f"{name}.py"])
        if name != "private":
            repo.project.commit()
        if name == "pushed":
            repo.git("push", "-q")

    async def steps(press):
        lines = (await press()).splitlines()
        for name in ("pushed", "unpushed", "private"):
            assert any(f" {name} " in line and f" {name}.py" in line for line in lines)
        await press("u", "n", on="turn t-private")
        assert len(repo.logged()) == 3
        assert "Rewrite them?" in await press("u", "y", on="turn t-unpushed")
        assert "unpushed.py" not in await press("y")
        assert repo.git("rev-parse", "HEAD") == repo.git("rev-parse", "origin/main")
        assert "unpushed.py" in await press("r")
        assert "undid 3 automatic entries" in await press("u", "y", "n", on="session s")

    drive(repo, steps)


def test_keep_edit_close_and_publish(repo):
    repo.turn("s", "1", todo=["one", "two", "[red]three[/]\x1b[2J"])

    async def steps(press):
        assert "[red]three[/]\\x1b[2J" in await press()
        await press("k", on="one")
        await press("e", "s", "enter", on="two")
        await press("d", on="three")
        assert "committed 2 todos" in await press("p", "y")

    drive(repo, steps)
    assert [(todo.text, todo.automatic) for todo in repo.project.todos()] == [("one", False), ("twos", False)]


def test_accepting_what_is_held_back(repo):
    repo.git("switch", "-qc", "pr")
    repo.write(".ankita/notes/theirs.yaml", "- from a stranger\n- also theirs\n")
    repo.git("add", "-f", ".ankita/notes")
    repo.git("commit", "-qm", "Theirs")

    async def steps(press):
        assert "Held back" in await press("a", on="from a stranger")
        assert ("stranger" in repo.project.context(), "also theirs" in repo.project.context()) == (True, False)
        assert "Held back" not in await press("a", on="Held back")

    drive(repo, steps)
    assert texts(repo.project.notes()) == ["from a stranger", "also theirs"]
