"""Draw docs/review.svg from the real review screen, in a scratch project. Run: python -m docs.make_picture"""

import asyncio
import os
import re
import tempfile
from functools import partial
from pathlib import Path

from gitproj.cli.review import Review
from gitproj.memory.detect import detect
from tests.support import Folder, scratch_environment

PICTURE = Path(__file__).resolve().with_name("review.svg")


def sample_project(work):
    shop = Folder(work / "shop").init().track()
    shop.git("remote", "add", "origin", shop.clone(work / "remote.git", "--bare").path)
    shop.project.add_note("Money is stored in cents", pin=True)
    shop.project.add_todo("Round totals half up")
    shop.turn("01a2e1ea", "6b1f", ["checkout.py"], prompt="Add a checkout page", assistant="codex")
    shop.project.commit()
    shop.git("push", "-qu", "origin", "main")
    shop.git("switch", "-qc", "discounts")
    claude = partial(shop.turn, "11edfcab", assistant="claude")
    claude("91a5", ["cart.py", "discounts.py"], todo=["Test expired codes"], prompt="Let the cart take discount codes")
    shop.project.add_decision("Discounts apply before tax", why="the invoice must show the net price of each line")
    shop.project.commit()
    claude("c07d", ["cart.py"], done=["Round totals half up"], prompt="Fix the rounding", reply="Halves now round up.")
    return shop


async def picture(shop):
    app = Review(detect(str(shop.path)).checkout())
    async with app.run_test(size=(88, 22)) as pilot:
        await pilot.press(*"jjj")
        # Without the web font, so that showing the picture fetches nothing.
        return re.sub(r"(?s)@font-face \{.*?\}", "", app.export_screenshot(simplify=True))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch).resolve()
        environment = scratch_environment(work / "home")
        os.environ.clear()
        os.environ.update(environment)
        PICTURE.write_text(asyncio.run(picture(sample_project(work))), encoding="utf-8")
