"""Bringing a batch into a project: what is new, what is here already, and what a person has taken out."""

from collections.abc import Callable
from typing import NamedTuple

from gitproj import clock
from gitproj.git import trees
from gitproj.memory import blobs, revise, scrub, worklog
from gitproj.memory.checkout import Change, Checkout
from gitproj.memory.rules import Memory
from gitproj.memory.trust import is_written_here
from gitproj.store.entry import Entry, Kind, fingerprint, text_print
from gitproj.store.render import entry_file
from gitproj.transfer.importers import exported
from gitproj.transfer.importers.batch import Batch, Skipped, closing_of

Progress = Callable[[int, int], None]
REMOVED = "was removed from this project; --with-removed brings it back"
# What an entry takes from its source on a later import, unless a person has edited it.
_FOLLOWED = ("ref", "priority", "in_progress", "withdrawn", "replaces", "also_replaces", "paths")


class Imported(NamedTuple):
    format: str
    added: list[Entry]
    # Entries that were here, and that now say what their source says.
    updated: list[Entry]
    # Notes of a whole file from the first release, whose place the added entries take.
    replaced: list[Entry]
    already_there: int
    skipped: list[Skipped]
    secrets: int


def _mark_of(entry: Entry) -> str:
    """Where the ledger keeps the fingerprint of an entry that an import has updated."""
    return f"imported {entry.id}"


def _removed_by_commits(checkout: Checkout) -> set[str]:
    """What a teammate removed, as far as HEAD's history shows. A revert says nothing against the entries in it."""
    if not checkout.tracked_under("format.yaml") or not (head := checkout.head().commit):
        return set()
    commits = trees.commits(checkout.git, checkout.git_index.prefix, [head])
    before = (blob for commit in commits if not commit.is_revert for blob in commit.before)
    gone = (blob for blob in before if not blob.name.startswith("log/") and not checkout.store.exists(blob.name))
    return {entry_id for blob, data in blobs.read(checkout.git, gone) for entry_id in blobs.ids_in(blob.name, data)}


class _Plan:
    def __init__(self, checkout: Checkout, memory: Memory, batch: Batch, with_removed: bool) -> None:
        self.checkout = checkout
        self.memory = memory
        self.batch = batch
        self.change = Change()
        self.new: list[Entry] = []
        self.updated: list[Entry] = []
        # Those of `updated` that no person has edited.
        self.following: list[Entry] = []
        self.replaced: dict[str, Entry] = {}
        self.already_there = 0
        self.skipped = list(batch.skipped)
        self.secrets = batch.secrets
        self._is_export = batch.format == exported.NAME
        self._here = {entry.id: entry for entry in worklog.everything(checkout, memory)}
        self._ever_removed = checkout.ledger.removed_ids()
        if not self._is_export:  # which is how people get back what a commit removed
            self._ever_removed |= _removed_by_commits(checkout) - self._here.keys()
        self._removed_ids: set[str] = set()
        self._removed_texts: set[str] = set()
        if not with_removed:
            self._removed_ids = self._ever_removed
            self._removed_texts = checkout.ledger.removed_texts() | checkout.undos.rejected_texts()
        self._typed_here = {
            (entry.kind, text_print(entry))
            for kind in (Kind.TODO, Kind.NOTE, Kind.DECISION)
            for entry in memory.standing(kind)
            if not (entry.order or entry.automatic or entry.personal or entry.id in memory.held)
        }
        self._done_in_source = {entry.closes for entry in batch.entries}
        self._left_out: set[str] = set()
        self._seen: set[str] = set()
        for entry in batch.entries:
            if entry.kind != Kind.CLOSING:
                self._consider(entry)
        gone = [todo for todo in memory.standing(Kind.TODO) if todo.id in batch.gone and todo.id not in self._seen]
        for closing in (*batch.entries, *(closing_of(todo, "") for todo in gone)):
            if closing.kind == Kind.CLOSING and closing.closes not in self._left_out:
                self._consider_closing(closing)

    def _consider(self, entry: Entry) -> None:
        former = self.batch.whole_file_notes.get(entry.id)
        whole_file_note = self._here.get(former.id) if former else None
        if entry.id in self._seen:
            self.already_there += 1
        elif stored := self._here.get(entry.id):
            self._update(stored, entry)
        elif whole_file_note and not self._is_as_imported(whole_file_note):
            self._leave_out(entry, f"is in the note {whole_file_note.id}, which was edited here")
            self._revise(whole_file_note, whole_file_note._replace(personal=whole_file_note.personal or entry.personal))
        elif entry.automatic and entry.id in self.memory.undone:
            self._leave_out(entry, "was undone here")
        elif self._was_removed(entry):
            self._leave_out(entry, REMOVED)
        elif not whole_file_note and self._repeats_what_was_typed(entry):
            self.already_there += 1
        else:
            self.new.append(self._without_borrowed_verbatim(entry))
            if whole_file_note:
                self.replaced[whole_file_note.id] = whole_file_note
        self._seen.add(entry.id)

    def _consider_closing(self, closing: Entry) -> None:
        # A closing that was here once, of a todo that still is, was taken away by reopening it.
        was_reopened = closing.closes in self._here and self._was_here_once(closing)
        was_undone = closing.automatic and closing.id in self.memory.undone
        if closing.id in self._here or closing.id in self._seen or was_reopened or was_undone:
            self.already_there += 1
        else:
            self.new.append(closing)
        self._seen.add(closing.id)

    def _leave_out(self, entry: Entry, why: str) -> None:
        self._left_out.add(entry.id)
        self.skipped.append(Skipped(self.batch.places[entry.id], entry.ref or "it", why))

    def _was_removed(self, entry: Entry) -> bool:
        former = self.batch.whole_file_notes.get(entry.id)
        if former and (former.id in self._removed_ids or former.text_print in self._removed_texts):
            return True
        if entry.id in self._removed_ids:
            return True
        # Log lines of different turns share their text.
        return entry.kind != Kind.WORKLOG and text_print(entry) in self._removed_texts

    def _repeats_what_was_typed(self, entry: Entry) -> bool:
        """An item of a list has no identity but its text, so a todo that a person also added is the same todo."""
        is_item = entry.id in self.batch.whole_file_notes and not entry.ref
        is_current = entry.id not in self._done_in_source and not entry.withdrawn
        return is_item and is_current and (entry.kind, text_print(entry)) in self._typed_here

    def _was_here_once(self, entry: Entry) -> bool:
        """The ledger lists an entry before its file is written, so it cannot tell: that write may have failed."""
        return bool(self.checkout.records.fingerprints_of(entry.id)) or entry.id in self._ever_removed

    def _without_borrowed_verbatim(self, entry: Entry) -> Entry:
        """Anyone can write `verbatim` into an export. It counts only for the very words that this project has held."""
        if entry.verbatim and not is_written_here(self.checkout, entry):
            entry, secrets = entry._replace(verbatim=False).redacted()
            self.secrets += secrets
        return entry

    def _is_as_imported(self, stored: Entry) -> bool:
        """An imported file is named after its content, so an edit shows on every clone."""
        if stored.id in self.memory.held:
            return False
        is_first_version = entry_file(stored, by_content=True).name == stored.file
        return is_first_version or self.checkout.ledger.marked(_mark_of(stored)) == fingerprint(stored)

    def _update(self, stored: Entry, source: Entry) -> None:
        """An export may be older than what is here, and so changes nothing."""
        if self._is_export or stored.automatic or stored.kind != source.kind or stored.kind == Kind.WORKLOG:
            self.already_there += 1
            return
        guarded = stored._replace(
            personal=stored.personal or source.personal, withdrawn=source.withdrawn or stored.withdrawn
        )
        names = (*_FOLLOWED, "description", "why") if self.batch.whole else _FOLLOWED
        following = guarded._replace(**{name: getattr(source, name) for name in names})
        # Alone, a new position rewrites nothing: one new line at the top of a list would change every file.
        if (following != stored or not stored.order) and self._is_as_imported(stored):
            self.following.append(following._replace(order=source.order))
            self._revise(stored, self.following[-1])
        elif not self._revise(stored, guarded):
            self.already_there += 1

    def _revise(self, stored: Entry, revised: Entry) -> bool:
        if revised == stored or stored.id in self.memory.held:
            return False
        self._here[stored.id] = revised
        self.updated.append(revised)
        return True

    def write_out(self, progress: Progress | None) -> Imported:
        """Fill `change`."""
        todos = self._here | {entry.id: entry for entry in self.new if entry.kind == Kind.TODO}
        stamp = ""
        for number, entry in enumerate(self.new, 1):
            stamp = clock.after(stamp)
            dated = entry._replace(at=entry.at or stamp)
            self.change.writes.append(entry_file(dated, todo=todos.get(entry.closes), by_content=True))
            if progress:
                progress(number, len(self.new))
        added = [entry for file in self.change.writes for entry in file.entries]
        updated = {entry.id: entry for entry in self.updated}
        for name in self.memory.files_holding(updated):
            file = self.checkout.file(self.memory, name)
            for entry in file.entries:
                if entry.id in updated:
                    file = revise.with_version(file, updated[entry.id])
            self.change.writes.append(file)
        self.change.removes += self.memory.files_holding(self.replaced)
        replaced = list(self.replaced.values())
        return Imported(
            self.batch.format, added, self.updated, replaced, self.already_there, self.skipped, self.secrets
        )

    def record(self) -> None:
        ledger = self.checkout.ledger
        with ledger.change():
            ledger.note_removed(self.replaced.values())
            for entry in self.following:
                ledger.mark(_mark_of(entry), fingerprint(entry))


def import_batch(
    checkout: Checkout,
    batch: Batch,
    *,
    dry_run: bool = False,
    with_removed: bool = False,
    progress: Progress | None = None,
) -> Imported:
    if dry_run:
        return _Plan(checkout, checkout.load(), batch, with_removed).write_out(progress)
    with checkout.writing() as memory:
        plan = _Plan(checkout, memory, batch, with_removed)
        report = plan.write_out(progress)
        if replaced := set(plan.replaced):
            scrub.from_index(checkout, plan.change.removes, replaced, lambda entry: entry.id in replaced)
        checkout.apply(plan.change, plan.record)
        if any(entry.kind == Kind.WORKLOG for entry in report.added):
            worklog.keep_bound(checkout)
    return report
