"""Turns of several sessions, manual commands, undo and redo, against a plain model of the rules."""

import tempfile
from dataclasses import dataclass, field

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from tests.support import Folder

SESSIONS = st.sampled_from(["s1", "s2", "s3"])
TEXTS = st.sampled_from(["alpha", "beta", "gamma", "delta"])
PICK = st.integers(0, 50)


@dataclass(eq=False)
class Thing:
    kind: str
    text: str
    # (session, turn), or None when it is a person's.
    tag: tuple | None
    todo: Thing | None = None
    id: str = field(default="")


class Rules(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Folder(tempfile.mkdtemp(dir=".")).track()
        self.project = self.folder.project
        self.things, self.shown, self.turns, self.undos = [], {}, [], []

    def of(self, kind):
        return [thing for thing in self.things if thing.kind == kind]

    def closings(self, todo):
        return [closing for closing in self.of("closing") if closing.todo is todo]

    def open_todos(self, text):
        return [todo for todo in self.of("todo") if todo.text == text and not self.closings(todo)]

    @rule(session=SESSIONS, changed=st.booleans(), checklist=st.dictionaries(TEXTS, st.booleans(), max_size=3))
    def turn(self, session, changed, checklist):
        tag = (session, f"t{len(self.turns):03}")
        todo, done = ([text for text, closed in checklist.items() if closed is side] for side in (False, True))
        count = len(self.things)
        result = self.folder.turn(*tag, [tag[1]] * changed, todo, done)
        ids = {entry.text: entry.id for entry in self.project.todos() if entry.turn == tag[1]}
        for text, closed in checklist.items():
            if self.shown.get((session, text)) is not closed:
                self.shown[session, text] = closed
                if closed:
                    self.things += [Thing("closing", "", tag, todo) for todo in self.open_todos(text)]
                elif not self.open_todos(text):
                    self.things.append(Thing("todo", text, tag, id=ids[text]))
        self.things += [Thing("worklog", tag[1], tag)] * changed
        assert result.written == len(self.things) - count
        self.turns.append((tag, result.written))

    @precondition(lambda self: any(written for _, written in self.turns))
    @rule(pick=PICK)
    def replay(self, pick):
        tags = [tag for tag, written in self.turns if written]
        assert self.folder.turn(*tags[pick % len(tags)], ["again"], ["again"]).skipped == "duplicate"

    @rule(text=TEXTS)
    def type_a_todo(self, text):
        added = self.project.add_todo(text)
        if same := [todo for todo in self.open_todos(text) if todo.id == added.id]:
            same[0].tag = None
        else:
            assert not self.open_todos(text)
            self.things.append(Thing("todo", text, None, id=added.id))

    @precondition(lambda self: self.of("todo"))
    @rule(pick=PICK, verb=st.sampled_from(["close_todo", "reopen_todo", "keep", "remove"]))
    def act_on_a_todo(self, pick, verb):
        todo = self.of("todo")[pick % len(self.of("todo"))]
        getattr(self.project, verb)(todo.id)
        if verb == "close_todo":
            self.things.append(Thing("closing", "", None, todo))
        elif verb == "keep":
            todo.tag = None
        else:
            gone = self.closings(todo) + [todo] * (verb == "remove")
            self.things = [thing for thing in self.things if thing not in gone]

    @precondition(lambda self: any(thing.tag for thing in self.things))
    @rule(pick=PICK, whole=st.booleans())
    def undo(self, pick, whole):
        tags = [thing.tag for thing in self.things if thing.tag]
        session, turn = tags[pick % len(tags)]
        going = [
            thing
            for thing in self.things
            if thing.tag and thing.tag[0] == session and (whole or thing.tag[1] == turn)
            if all(closing.tag for closing in self.closings(thing))
        ]
        going += [closing for closing in self.of("closing") if closing.todo in going and closing not in going]
        report = self.project.undo(session, None if whole else turn)
        self.things = [thing for thing in self.things if thing not in going]
        assert len(report.entries) == len(going)
        self.undos += [going] * bool(going)

    @precondition(lambda self: self.undos)
    @rule()
    def redo(self):
        self.project.redo()
        self.things += self.undos.pop()

    @invariant()
    def the_project_shows_what_the_model_does(self):
        todos = {(todo.id, todo.text, todo.done, todo.automatic) for todo in self.project.todos(all=True)}
        assert todos == {(t.id, t.text, bool(self.closings(t)), bool(t.tag)) for t in self.of("todo")}
        assert [line.turn for line in self.project.log()] == sorted(line.text for line in self.of("worklog"))


def test_no_manual_entry_is_lost_and_no_undone_entry_shows():
    run_state_machine_as_test(Rules, settings=settings(max_examples=40, stateful_step_count=30))
