"""The labelled lines of fixtures/secrets/, with made-up values in place of their «slots».

Run as a module, it prints recall and false alarms for each half.
"""

import base64
import random
import re
import string
import uuid
import zlib
from pathlib import Path
from typing import NamedTuple

from gitproj.store.secrets import redact

FOLDER = Path(__file__).parents[2] / "fixtures" / "secrets"
BASE62 = string.ascii_letters + string.digits
WORDS = ["maple", "tiger", "harbor", "violet", "copper", "winter", "falcon", "meadow", "rocket", "pepper"]
DRAWS = 20


class Sample(NamedTuple):
    form: str
    text: str
    values: list[str]


def made_up(slot: str, rng: random.Random) -> str:
    def drawn(alphabet, length):
        return "".join(rng.choices(alphabet, k=length))

    def encoded(data):
        return base64.b64encode(data).decode()

    word, other, third = rng.sample(WORDS, 3)
    number = rng.randrange(10, 2030)
    url_safe = [
        f"{word}{number}",
        f"{word.title()}{other.title()}{number}",
        f"{word}_{other}{number}",
        drawn(BASE62, 16),
    ]
    with_symbols = [f"{word.title()}{number}!", f"{word.title()}@{number}", f"{drawn(BASE62, 6)}#{drawn(BASE62, 5)}%7"]
    token = drawn(BASE62, rng.choice([24, 32, 40, 48]))
    made = {
        "pw": rng.choice(url_safe + with_symbols),
        "url": rng.choice(url_safe),
        "word": word + other + third,
        "phrase": f"{word} {other} {third} {number}",
        "digits": drawn(string.digits, 6),
        "rand": rng.choice([token, drawn(BASE62 + "-_", 43)]),
        "b62": drawn(BASE62, 24),
        "b64": encoded(rng.randbytes(rng.choice([30, 32, 64]))),
        "basic": encoded(f"{word}:{other}{number}".encode()),
        "hex": rng.randbytes(rng.choice([16, 20, 32])).hex(),
        "uuid": str(uuid.UUID(bytes=rng.randbytes(16), version=4)),
        "serial": "-".join(drawn(string.ascii_uppercase + string.digits, 5) for _ in range(5)),
        "md5": rng.randbytes(16).hex(),
        "sha1": rng.randbytes(20).hex(),
        "sha256": rng.randbytes(32).hex(),
        "digest32": encoded(rng.randbytes(32)),
        "digest64": encoded(rng.randbytes(64)),
    }
    made["key"] = rng.choice([token, made["hex"], made["uuid"], made["b64"], drawn(BASE62[:26] + string.digits, 20)])
    return made[slot]


def filled(form: str, draw: int = 0) -> Sample:
    rng = random.Random(f"{form} {draw}")
    values = []

    def fill(slot):
        values.append(made_up(slot[1], rng))
        return values[-1]

    return Sample(form, re.sub("«(\\w+)»", fill, form.replace("⏎", "\n").replace("→", "\t")), values)


def forms(name: str, half: str = "") -> list[str]:
    """The lines of a file, or those of its "tuning" or "held-out" half."""
    lines = (FOLDER / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if half in ("", "held-out" if zlib.crc32(line.encode()) % 2 else "tuning")]


def samples(name: str, half: str = "") -> list[Sample]:
    return [filled(form, draw) for form in forms(name, half) for draw in range(DRAWS)]


def leaks(sample: Sample) -> bool:
    """Whether six characters in a row of a made-up value are left."""
    clean, _ = redact(sample.text)
    pieces = (value[start : start + 6] for value in sample.values for start in range(len(value) - 5))
    return any(piece in clean and piece not in sample.form for piece in pieces)


def is_altered(sample: Sample) -> bool:
    return redact(sample.text) != (sample.text, 0)


if __name__ == "__main__":
    for half in ("tuning", "held-out"):
        secret = samples("forms", half)
        innocent = samples("innocent", half)
        recall = 1 - sum(map(leaks, secret)) / len(secret)
        alarms = sum(map(is_altered, innocent)) / len(innocent)
        print(f"{half}: found {recall:.1%} of {len(secret) // DRAWS} forms", end=", ")
        print(f"altered {alarms:.1%} of {len(innocent) // DRAWS} innocent lines")
