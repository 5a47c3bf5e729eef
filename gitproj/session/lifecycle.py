"""A session's events, from any assistant, turned into briefs and recorded turns."""

import os
from contextlib import suppress

from gitproj import clock, text
from gitproj.assistants import event as events
from gitproj.assistants.event import Event, Moment, Reply
from gitproj.errors import GitprojError, NoProject, StateError, describe
from gitproj.memory import handoff
from gitproj.memory.checkout import Checkout
from gitproj.memory.detect import Detection, describe_offer, detect
from gitproj.recall import brief
from gitproj.session import snapshot
from gitproj.state import failures, settings
from gitproj.state.sessions import Session, Sessions
from gitproj.store.entry import new_id
from gitproj.store.files import stat_stamp


class Lifecycle:
    """Handles one event."""

    def __init__(self, event: Event, project: str | None = None) -> None:
        self.event, self.project_name = event, project
        self.sessions = Sessions()
        self.state = self.sessions.get(event.session)
        self._checkouts: dict[tuple[str, str | None], Checkout] = {}

    def handle(self) -> Reply:
        kind = self.event.kind
        if kind == Moment.TOOL:
            self.note_tool()
        elif kind == Moment.END:
            self.end()
        elif kind == Moment.CLOSE:
            self.settle(for_good=True)
        elif kind == Moment.FORGOT:
            self.save(Session(briefed=""))
        elif kind == Moment.PROMPT:
            return self.prompt()
        else:
            if kind == Moment.START:
                self.settle(for_good=True)
                with suppress(StateError):
                    self.sessions.prune()
            return self.greet(self.locate(), always=True)
        return Reply()

    def save(self, changes: Session) -> bool:
        self.state.update(changes)
        with suppress(StateError):
            with self.sessions.editing(self.event.session) as saved:
                saved.update(changes)
                saved["host"] = self.event.host
                self.sessions.mark(f"hook {self.event.host}")
            return True
        return False

    def locate(self) -> Detection:
        """The project of the folder that the assistant was started in, wherever its shell has gone since."""
        event, pinned = self.event, self.state.get("pinned", "")
        here = detect(event.cwd, self.project_name, pinned=pinned, manual=False)
        if not event.home or event.home == event.cwd:
            return here
        home = detect(event.home, self.project_name, pinned=pinned, manual=False)
        in_its_worktree = home.project and here.project and home.project.id == here.project.id
        return here if in_its_worktree or (home.reason == "none" and not home.offer) else home

    def checkout(self, found: Detection) -> Checkout:
        checkout = found.checkout().hurry()
        return self._checkouts.setdefault((checkout.project.id, found.root), checkout)

    def turn_checkout(self) -> Checkout | None:
        """Where the latest turn began, if that is still the project's."""
        project, root = self.state.get("project"), self.state.get("root")
        with suppress(NoProject):
            if project and (found := detect(root, project, manual=False)).root == root:
                return self.checkout(found)
        return None

    def greet(self, found: Detection, *, always: bool) -> Reply:
        """The brief, if the assistant does not have it as it now is; or the offer to track, once."""
        if not found.project:
            self.save(Session(briefed=""))
            return self.offer(found)
        checkout = self.checkout(found)
        memory = checkout.load(finished=False)
        current = brief.fingerprint(checkout, memory, self.event.session)
        outdated = brief.is_outdated(self.state.get("briefed", ""), current)
        # Where it cannot be noted that the brief was given, giving it with every prompt would drown the session.
        if (outdated and self.save(Session(briefed=current))) or always:
            return Reply(brief.compose(self.sessions, checkout, memory))
        return Reply()

    def offer(self, found: Detection) -> Reply:
        # A project that has lost its `.ankita/` is not being recorded, which each new session should hear.
        mark = f"offered {found.offer!a} {self.event.session if found.detached else ''}"
        if not found.offer or self.sessions.marked(mark):
            return Reply()
        with suppress(StateError):
            self.sessions.mark(mark)
            if offer := describe_offer(found):
                advice = "Mention this to the user once. Run `gitproj track --yes` only if they say yes."
                offer = text.one_line(offer)
                back = " That also brings back the entries that were deleted with its .ankita/." * bool(found.detached)
                return Reply(f"gitproj: {offer}\n{advice}", f"gitproj: {offer} Run `gitproj track`.{back}")
        return Reply()

    def prompt(self) -> Reply:
        event, state = self.event, self.state
        if state.get("open") and event.turn and event.turn == state.get("turn"):  # typed while the turn runs
            if checkout := self.turn_checkout():
                self.hand_off(checkout)
            return Reply()
        if event.prompt.split(None, 1)[:1] in (["/project"], ["$project"]):
            from gitproj.session.slash import run_command

            self.settle(for_good=True)
            self.save(Session(turn=event.turn))
            return run_command(self)
        self.settle(for_good=False)
        found = self.locate()
        self.begin(found)
        # The brief comes before this prompt is saved: its handoff is where the work stopped before.
        try:
            reply = self.greet(found, always=False)
        finally:
            if found.project:
                self.hand_off(self.checkout(found))
        if (replaced := state.get("redacted")) and self.save(Session(redacted=0)):
            return reply._replace(message=f"gitproj replaced {text.count(replaced, 'secret')} in what it recorded.")
        return reply

    def hand_off(self, checkout: Checkout) -> None:
        event, turn = self.event, self.state["turn"]
        if secrets := handoff.save(checkout, event.session, turn, event.host, event.prompt, "", ""):
            self.save(Session(redacted=self.state.get("redacted", 0) + secrets))

    def begin(self, found: Detection, *, with_snapshot: bool = True) -> None:
        event, state = self.event, self.state
        project, root = found.project.id if found.project else "", found.root or ""
        same_place = (project, root) == (state.get("project"), state.get("root"))
        if not same_place and "turn" in state:
            self.settle(for_good=True)
            # What was said and planned for another project, or for none, is no part of this one.
            said = os.path.getsize(event.transcript) if os.path.isfile(event.transcript) else 0
            self.save(Session(journal_from=said, tasks={}))
        turn = Session(turn=event.turn or new_id(), project=project, root=root, open=bool(project), background=False)
        turn["cwd"] = os.path.realpath(event.cwd)
        if not (same_place and state.get("background")):
            turn["began"], before = clock.now(), None
            if project and with_snapshot and state.get("too_large") != root:
                try:
                    before = snapshot.take(self.checkout(found))
                except GitprojError as error:
                    failures.record("scan", describe(error), project)
                    turn["too_large"] = root if isinstance(error, snapshot.TooLarge) else ""
            with suppress(StateError):
                self.sessions.save_snapshot(event.session, before)
        self.save(turn)

    def begin_if_unseen(self) -> None:
        """The hooks were installed, or the state folder was deleted, after this turn's prompt."""
        turn = self.event.turn
        if "turn" not in self.state or (turn and turn != self.state["turn"] and not self.state.get("open")):
            self.begin(self.locate(), with_snapshot=False)

    def note_tool(self) -> None:
        from gitproj.memory.checklist import MAX_ITEMS
        from gitproj.session.tasks import shown_checklist

        event = self.event
        self.begin_if_unseen()
        with self.sessions.editing(event.session) as state:
            shown = shown_checklist(state, event)
            if state.get("project"):
                state["checklist"] = shown[-MAX_ITEMS:]
                paths = [events.absolute(path, event.cwd) for path in event.edited if path and path.isprintable()]
                self.sessions.note_edits(event.session, {path: stat_stamp(path) for path in paths})

    def end(self) -> None:
        event = self.event
        self.begin_if_unseen()
        if self.state.get("open") or (event.resumed and self.state.get("project")):
            self.finish(self.state["turn"], event.outcome, reply=event.reply, resumed=not self.state.get("open"))

    def settle(self, *, for_good: bool) -> None:
        """Close a turn that never ended. `for_good`, also write what came after the last one's end."""
        state = self.state
        if state.get("open"):
            self.finish(state["turn"], "interrupted")
        elif for_good and state.get("project") and (state.get("background") or state.get("checklist")):
            self.finish(f"{state['turn'][:150]}-after-{new_id()}", "done", afterwards=True)
        elif for_good and (checkout := self.turn_checkout()):
            from gitproj.memory.turn import write_deferred

            write_deferred(checkout, self.event.session)
        if for_good and state.get("project"):
            with suppress(StateError):
                self.sessions.save_snapshot(self.event.session, None)

    def finish(
        self, turn_id: str, outcome: str, *, reply: str = "", resumed: bool = False, afterwards: bool = False
    ) -> None:
        from gitproj.memory.turn import Turn, record

        event, state = self.event, self.state
        replaced, after = 0, None
        if checkout := self.turn_checkout():
            files, after = self.changed_files(checkout) if state.get("background") or not afterwards else ([], None)
            items = tuple((content, status) for content, status in state.get("checklist", ()))
            host = "" if afterwards else event.host
            turn = Turn(event.session, turn_id, tuple(files), items, outcome, "", reply, host, resumed)
            replaced = record(self.sessions, checkout, turn).redacted
            if event.kind == Moment.END and settings.is_on("extraction"):
                from gitproj.session.extraction import after_turn

                with suppress(GitprojError):
                    after_turn(
                        self.sessions, checkout, turn, transcript=event.transcript, start=state.get("journal_from", 0)
                    )
        with suppress(StateError):
            self.sessions.save_snapshot(event.session, after)
        replaced += self.sessions.get(event.session).get("redacted", 0)
        self.save(Session(open=False, background=event.background, checklist=[], began=clock.now(), redacted=replaced))

    def changed_files(self, checkout: Checkout) -> tuple[list[str], snapshot.Snapshot | None]:
        session, inside = self.event.session, checkout.root + os.sep
        edits = [edit for edit in self.sessions.edits_since(self.state.get("began", "")) if edit[1].startswith(inside)]
        own = {path[len(inside) :].replace(os.sep, "/") for editor, path, _ in edits if editor == session}
        if not (before := self.sessions.snapshot(session)):  # edit tools at least say what they changed
            return sorted(own), None
        try:
            changed, after = snapshot.changed_since(checkout, before)
        except GitprojError as error:
            failures.record("scan", describe(error), checkout.project.id)
            return sorted(own), None
        # Another session's edit is its own, unless this one changed the file too.
        others = {path[len(inside) :].replace(os.sep, "/") for _, path, stamp in edits if stamp == stat_stamp(path)}
        return sorted(changed - (others - own)), after
