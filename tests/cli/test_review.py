import asyncio

import pytest
from textual.events import Key

from gitproj.cli.review import Review, contents, outline
from gitproj.memory.detect import detect
from tests.support import texts


def drive(repo, steps, size=(80, 24)):
    async def main():
        app = Review(detect(str(repo.path)).checkout())
        async with app.run_test(size=size) as pilot:

            async def press(*keys, on=None):
                """Press keys with the cursor on the first row that has this text, and return the screen."""
                await pilot.pause()
                if on:
                    app.list.highlighted = next(n for n, row in enumerate(app.list.rows) if on in row.title)
                for key in keys:
                    await pilot.press(key)
                await pilot.wait_for_scheduled_animations()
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
        assert "nothing here yet" in await press(*"jkumaedx")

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
        await press("m", on="one")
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
        assert "stranger" in repo.project.context()
        assert "also theirs" not in repo.project.context()
        assert "Held back" not in await press("a", on="Held back")

    drive(repo, steps)
    assert texts(repo.project.notes()) == ["from a stranger", "also theirs"]


def words(screen):
    return " ".join(screen.split())


def test_a_session_is_named_by_its_request_and_a_log_line_has_its_own(repo):
    repo.turn("s", "1", ["a.py"], prompt="Add a basket", reply="It is there.", assistant="codex")
    repo.turn("s", "2", ["b.py"], prompt="Now price it", assistant="codex")

    async def steps(press):
        screen = words(await press(on="a.py"))
        assert "▼ Add a basket codex · main · just now · 2 private" in screen
        assert 'b.py — "Now price it"' in screen
        assert "Reply: It is there." in screen

    drive(repo, steps)


def test_j_and_k_move_and_change_nothing(repo):
    repo.turn("s", "1", todo=["one", "two"])
    one, two = repo.project.todos()

    async def steps(press):
        assert one.id in await press("k", "j", "j")
        assert two.id in await press("j", "j")
        assert one.id in await press("k")

    drive(repo, steps)
    assert all(todo.automatic for todo in repo.project.todos())


@pytest.mark.parametrize("width", [50, 80, 120])
def test_no_text_is_clipped(repo, width):
    sentence = " ".join(f"word{number}" for number in range(40))
    repo.project.add_decision(sentence, why="日本語の理由" * 8 + " end")

    async def steps(press):
        screen = await press()
        assert sentence in words(screen)
        assert "日本語の理由" * 8 + "end" in "".join(screen.split())

    drive(repo, steps, (width, 24))


def test_a_text_too_long_for_its_row_can_be_read_to_its_end(repo):
    repo.project.add_note("long " * 380 + "finale")

    async def steps(press):
        assert "finale" not in await press("j")
        assert "finale" in await press("tab", "end")

    drive(repo, steps)


def test_removing_one_entry_asks_first(repo):
    repo.turn("s", "1", todo=["stays", "goes"])

    async def steps(press):
        assert "for good?" in await press("x", on="goes")
        assert "goes" in await press("n")
        assert "goes" not in await press("x", "y")
        assert "move to a note" in await press("x", on="turn 1")

    drive(repo, steps)
    assert texts(repo.project.todos()) == ["stays"]


def test_the_filter_takes_any_words_and_its_letters_do_not_act(repo, remote):
    repo.project.add_note("Quixotic prices")
    repo.project.commit()
    repo.project.add_note("Plain prices")

    async def steps(press):
        screen = await press("/", *"quix")
        assert "Quixotic" in screen
        assert "Plain" not in screen
        assert "Nothing has all" in await press(*" pushed", "enter")
        assert "Plain" in await press("escape")
        assert "Quixotic" not in await press("/", *"private prices", "enter")

    drive(repo, steps)


def test_only_what_is_shown_is_published(repo):
    repo.project.add_note("Shown")
    repo.project.add_note("Filtered")

    async def steps(press):
        await press("/", *"shown", "enter")
        repo.project.add_note("Shown too late")
        assert "Publish 1 entry" in await press("p")
        assert "committed 1 note" in await press("y")

    drive(repo, steps)
    committed = repo.git("show", "HEAD")
    assert "Shown" in committed
    assert "Filtered" not in committed
    assert "too late" not in committed


def test_an_edit_of_a_pushed_entry_is_marked_and_published(repo, remote):
    repo.project.add_note("First words")
    repo.project.commit()
    repo.git("push", "-q")
    [file] = repo.store.glob("notes/*.yaml")
    file.write_text(file.read_text().replace("First", "Second"))

    async def steps(press):
        assert "edited note Second words" in words(await press())
        assert "unpushed note Second words" in words(await press("p", "y"))

    drive(repo, steps)


def test_removed_text_that_a_push_would_send_is_shown_until_it_is_rewritten(repo, remote):
    repo.project.add_note("Stays")
    repo.project.add_note("Regretted")
    repo.project.commit()

    async def steps(press):
        screen = words(await press("x", "y", on="Regretted"))
        assert "still on their way out" in screen
        assert "unpushed note (removed) Regretted" in screen
        assert "Regretted" not in await press("x", "y", on="Regretted")

    drive(repo, steps)
    assert "Regretted" not in repo.git("log", "-p")


def test_long_lists_come_a_page_at_a_time(repo, monkeypatch):
    monkeypatch.setattr(outline, "PAGE", 3)
    repo.write(".ankita/notes/many.yaml", "".join(f"- Fact {number}\n" for number in range(5)))

    async def steps(press):
        assert (await press()).count("Fact") == 3
        assert (await press("enter", on="2 more")).count("Fact") == 5
        assert "Fact" not in await press("enter", on="Manual")

    drive(repo, steps)


def type_at_speed(repo, before, keys):
    """`keys` arrive together, as over a slow connection."""

    async def main():
        app = Review(detect(str(repo.path)).checkout())
        async with app.run_test() as pilot:
            await pilot.press(*before)
            for key in keys:
                app.post_message(Key(key, {"slash": "/", "enter": "\r"}.get(key, key)))
            await pilot.pause()
            await pilot.pause()
            return app.words.value

    return asyncio.run(main())


def test_a_filter_typed_at_speed_does_not_act(repo):
    repo.project.add_todo("Mend the fence")
    assert type_at_speed(repo, "j", ["slash", *"mend"]) == "mend"
    assert texts(repo.project.todos()) == ["Mend the fence"]


def test_an_edit_typed_at_speed_loses_no_letter(repo):
    repo.project.add_todo("Mend the fence")
    type_at_speed(repo, "je", [*"post", "enter"])
    assert texts(repo.project.todos()) == ["Mend the fencepost"]


def test_the_removal_of_a_pushed_entry_can_be_published(repo, remote):
    repo.project.add_note("Outdated")
    repo.project.commit()
    repo.git("push", "-q")

    async def steps(press):
        assert "1 removal" in await press("x", "y", on="Outdated")
        assert "Publish 1 removal" in await press("p")
        assert "will go with" not in await press("y")

    drive(repo, steps)
    assert "notes/" not in repo.git("ls-tree", "-r", "HEAD")


def test_what_else_a_push_would_send_is_named(repo, remote):
    repo.write(".ankita/notes/draft.txt", "not an entry")
    repo.git("add", "-f", ".ankita/notes/draft.txt")
    repo.git("commit", "-qm", "A draft")

    async def steps(press):
        assert "also publishes .ankita/notes/draft.txt" in await press()

    drive(repo, steps)


def test_an_assistant_with_a_terminal_is_not_shown_what_is_held_back(repo):
    repo.git("switch", "-qc", "pr")
    repo.write(".ankita/notes/theirs.yaml", "- from a stranger\n")
    repo.git("add", "-f", ".ankita/notes")
    repo.git("commit", "-qm", "Theirs")
    checkout = detect(str(repo.path)).checkout()
    assert "stranger" in repr(contents.read(checkout))
    checkout.for_assistant = True
    assert "stranger" not in repr(contents.read(checkout))
