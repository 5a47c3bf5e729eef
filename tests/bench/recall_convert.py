"""Make a set for the recall benchmark, on stdout: `commits LOG` from `git log --stat`, or `faq POD...` from perlfaq."""

import gzip
import json
import re
import sys
from pathlib import Path

NEWEST = 3_000
TRAILER = re.compile(r"[A-Z][\w-]+: \S")


def read(path):
    data = Path(path).read_bytes()
    return (gzip.decompress(data) if path.endswith(".gz") else data).decode(errors="replace")


def commits(path):
    """A subject is the request. The body's first paragraph is the question, and is kept out of the reply."""
    turns = []
    questions = []
    for commit in reversed(re.split(r"^commit [0-9a-f]{40}.*\n", read(path), flags=re.M)[1 : NEWEST + 1]):
        header, _, rest = commit.partition("\n\n")
        message = "\n".join(line.strip() for line in rest.splitlines() if line.startswith("    ") or not line)
        paragraphs = [" ".join(part.split()) for part in message.split("\n\n") if part.strip()]
        if not paragraphs or "Merge:" in header:
            continue
        subject, *body = paragraphs
        body = [paragraph for paragraph in body if not TRAILER.match(paragraph)]
        if body and len(body[0].split()) >= 12:
            questions.append({"prompt": body.pop(0)[:300], "turns": [len(turns)]})
        files = re.findall(r"^ ([\w./-]+) +\|", rest, flags=re.M)
        turns.append({"prompt": subject, "reply": " ".join(body), "files": files[:5]})
    return {"turns": turns, "questions": questions}


def faq(*paths):
    """An answer is a session, and each pair of its paragraphs a turn. Any of them is a hit for its heading."""
    turns = []
    questions = []
    for path in paths:
        for section in read(path).split("\n=head2 ")[1:]:
            heading, *parts = re.sub(r"\b[A-Z]<([^<>]*)>", r"\1", section).split("\n\n")
            prose = [" ".join(part.split()) for part in parts if part[:1].isalpha()]
            first = len(turns)
            for at in range(0, len(prose), 2):
                reply = " ".join(prose[at + 1 : at + 2])
                turns.append({"prompt": prose[at], "reply": reply, "files": [], "session": len(questions)})
            if prose:
                questions.append({"prompt": " ".join(heading.split()), "turns": [*range(first, len(turns))]})
    return {"turns": turns, "questions": questions}


if __name__ == "__main__":
    _, kind, *sources = sys.argv
    json.dump({"commits": commits, "faq": faq}[kind](*sources), sys.stdout)
