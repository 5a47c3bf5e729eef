"""How often the prompt hook gives the right memory, and how often it keeps quiet. See docs/recall-quality.md."""

import argparse
import json
import os
import tempfile
from itertools import count
from pathlib import Path

from ruamel.yaml import YAML

from tests.support import Folder, scratch_environment

SETS = Path(__file__).parent / "recall_sets"
MAX_CHARACTERS = 1_500
SHORT_PROMPT = 12
# The hook may cut a long request, so a turn is known by this much of its start.
REQUEST_START = 80


class Asker:
    """Asks each prompt as the first of a new session, after its brief."""

    def __init__(self, folder, show):
        self.folder = folder
        self.show = show
        self.numbers = count()

    def added(self, prompt):
        session = f"asking-{next(self.numbers)}"
        self.folder.told("SessionStart", session, source="startup")
        added = self.folder.prompt("1", prompt, session)
        assert len(added) <= MAX_CHARACTERS, added
        if self.show:
            print(f"> {prompt}\n{added}\n")
        return added

    def hit(self, prompt, marks):
        added = self.added(prompt)
        return any(mark in added for mark in marks)

    def silences(self, prompts):
        return [not self.added(prompt) for prompt in prompts]


def share(results):
    return f"{sum(results) / len(results):.1%} of {len(results):,}"


def row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def measure_turns(folder, data, prompts, options):
    for number, turn in enumerate(data["turns"]):
        session = f"past-{turn.get('session', f'alone-{number}')}"
        folder.turn(session, str(number), turn["files"], prompt=turn["prompt"], reply=turn["reply"])
    requests = [" ".join(turn["prompt"].split())[:REQUEST_START] for turn in data["turns"]]
    asker = Asker(folder, options.show)
    whole = []
    short = []
    for question in data["questions"][:: options.every]:
        marks = [f"asked: {requests[number]}" for number in question["turns"]]
        whole.append(asker.hit(question["prompt"], marks))
        short.append(asker.hit(" ".join(question["prompt"].split()[:SHORT_PROMPT]), marks))
    return whole, short, asker.silences(prompts["routine"]), asker.silences(prompts["off_topic"])


def measure_decisions(folder, store, prompts):
    """Through `context`, since a session would have all of so small a store in its brief, and not be told it again."""
    project = folder.project
    fitting = {}
    for text, why, *asked in store["decisions"]:
        decision = project.add_decision(text, why=why)
        fitting |= dict.fromkeys(asked, decision.id)
    results = [[decision in project.context(prompt) for prompt, decision in fitting.items()]]
    for others in (store["unrelated"], prompts["routine"], prompts["off_topic"]):
        results.append([not project.context(prompt) for prompt in others])
    return results


def run(work, options):
    prompts = YAML(typ="safe").load(SETS / f"{options.prompts}.yaml")
    if options.paths:
        row("Set", "Turns", "Hits", f"Hits on {SHORT_PROMPT} words", "Silent on routine", "Silent off topic")
        row(*["---"] * 6)
    for number, path in enumerate(options.paths):
        data = json.loads(path.read_bytes())
        results = measure_turns(Folder(work / f"turns-{number}").track(), data, prompts, options)
        row(path.stem, f"{len(data['turns']):,}", *map(share, results))
    if options.stores:
        print()
        row("Store", "Decisions", "Hits", "Silent on other work", "Silent on routine", "Silent off topic")
        row(*["---"] * 6)
        for name, store in prompts["stores"].items():
            results = measure_decisions(Folder(work / name).track(), store, prompts)
            row(name, str(len(store["decisions"])), *map(share, results))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="a JSON file of turns and questions")
    parser.add_argument("--stores", action="store_true", help="also measure the small stores of decisions")
    parser.add_argument("--prompts", choices=("held_out", "tuning"), default="held_out")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="ask only every Nth question")
    parser.add_argument("--show", action="store_true", help="print what the hook adds to each prompt")
    options = parser.parse_args()
    if not options.paths and not options.stores:
        parser.error("give a PATH or --stores")
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch).resolve()
        environment = scratch_environment(work / "home")
        os.environ.clear()
        os.environ.update(environment)
        run(work, options)


if __name__ == "__main__":
    main()
