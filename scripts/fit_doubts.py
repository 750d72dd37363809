"""Fit the weights of the signs in toolmend.meaning.doubts, and choose each caution's threshold.

    python scripts/fit_doubts.py FOLDER [--write]

FOLDER holds the recorded replies in data/replay, and their grader, score_replay.py. The model is a logistic
regression on each call that would run. No weight is negative, and none is enough to stop a call under `standard`.
Thresholds are chosen on predictions for held-out tasks, so the figures printed are what new tasks should give.
"""

import argparse
import importlib
import json
import sys
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np

from toolmend import Mender
from toolmend.meaning import doubts
from toolmend.meaning.doubts import weights as fitted
from toolmend.meaning.doubts.examine import all_signs, weigh
from toolmend.meaning.doubts.signs import CERTAIN, SUFFICIENT
from toolmend.meaning.doubts.slots import Slot
from toolmend.meaning.doubts.sources import Sources

FOLDS = 5
HEAVIEST = 2.5
HEAVIEST_OWN = 1.4
"""For values that are the model's own to write or to know, which must never stop a call by themselves."""
SHRINKAGE = 2.0
LOWEST_THRESHOLD = {"standard": HEAVIEST + 1, "careful": HEAVIEST_OWN + 0.1}
BUDGET = {"standard": 0.0006, "careful": 0.034}
"""The share of all replies that may be right and yet stopped by doubts."""


@dataclass
class Reply:
    """One outcome for one task, which `count` recorded replies came to."""

    fold: int
    outcome: str
    signs: list[set[str]]
    wrong: list[bool]
    count: int = 0


def replies_that_run(folder: Path) -> tuple[list[Reply], int]:
    """Those that run when doubts are off, and the number of all replies."""
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(folder))
    grader = importlib.import_module("score_replay")
    records = list(grader.load(folder / "data/replay"))
    seen: list[tuple[Any, Any]] = []
    menders: dict[str, Mender] = {}
    replies: dict[str, Reply] = {}

    def watch(scene: Any, arguments: Any) -> list[Any]:
        seen.append((scene, arguments))
        return []

    with mock.patch.object(doubts, "plan", return_value=watch):
        for _, task, record in records:
            seen.clear()
            mender = menders[task["id"]] = menders.get(task["id"]) or Mender(task["tools"])
            review = mender.review(record["reply"], task["messages"])
            calls = [{"name": one.name, "arguments": one.arguments, "verdict": one.verdict} for one in review.calls]
            outcome = grader.grade(task, "wrong", calls)[0]
            if outcome not in ("right", "wrong"):
                continue
            if (key := json.dumps([task["id"], calls], sort_keys=True)) not in replies:
                # A task occurs in several editions, which must stay on one side of each split.
                fold = zlib.crc32(task["id"].partition("/")[2].encode()) % FOLDS
                wrong = [not grader.all_accepted([(scene.offer.name, sent)], task) for scene, sent in seen]
                replies[key] = Reply(fold, outcome, [signs_of(*call) for call in seen], wrong)
            replies[key].count += 1
    return list(replies.values()), len(records)


def signs_of(scene: Any, arguments: Any) -> set[str]:
    root = Slot(scene.offer.tool.name, scene.offer.schema.root)
    return {sign.name for sign in all_signs(scene, arguments, root, Sources(scene))}


def fit(replies: list[Reply]) -> dict[str, float]:
    """Newton steps on one weight at a time, each kept within its bounds."""
    # Many models give one task the same reply, so its say grows only with the root of their number.
    rows = [
        (signs, wrong, reply.count**0.5 / len(reply.signs))
        for reply in replies
        for signs, wrong in zip(reply.signs, reply.wrong, strict=True)
        if CERTAIN.isdisjoint(signs)
    ]
    names = sorted(set().union(*(signs for signs, _, _ in rows)))
    columns = np.array([[name in signs for signs, _, _ in rows] for name in names] + [[True] * len(rows)], float)
    wrong, say = np.array([row[1:] for row in rows], float).T
    bounds = [(0, HEAVIEST_OWN if name.endswith(("/own", "/known")) else HEAVIEST) for name in names] + [
        (-np.inf, np.inf)
    ]
    weights, odds = np.zeros(len(columns)), np.zeros(len(rows))
    for _ in range(60):
        for at, column in enumerate(columns):
            chance = 1 / (1 + np.exp(-odds))
            slope = column @ (say * (chance - wrong)) + SHRINKAGE * weights[at]
            step = np.clip(slope / (column @ (say * chance * (1 - chance)) + SHRINKAGE), -1, 1)
            new = np.clip(weights[at] - step, *bounds[at])
            odds += column * (new - weights[at])
            weights[at] = new
    return {name: round(float(weight), 1) for name, weight in zip(names, weights, strict=False)}


def curve(replies: list[Reply], by_fold: list[dict[str, float]], caution: str) -> Iterator[tuple[float, int, int]]:
    """Each threshold, with the right replies that it stops and the wrong ones that it lets run."""

    def score(reply: Reply) -> float:
        if any(SUFFICIENT[caution] & signs for signs in reply.signs):
            return float("inf")
        return max((weigh(signs, caution, by_fold[reply.fold]) for signs in reply.signs), default=0)

    scored = [(score(reply), reply) for reply in replies]
    for tenths in range(round(10 * LOWEST_THRESHOLD[caution]), 100):
        threshold = tenths / 10
        stopped = sum(reply.count for value, reply in scored if value >= threshold and reply.outcome == "right")
        run = sum(reply.count for value, reply in scored if value < threshold and reply.outcome == "wrong")
        yield threshold, stopped, run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--write", action="store_true", help="replace weights.py")
    options = parser.parse_args()
    replies, total = replies_that_run(options.folder)
    by_fold = [fit([reply for reply in replies if reply.fold != fold]) for fold in range(FOLDS)]
    thresholds = {}
    for caution, budget in BUDGET.items():
        points = list(curve(replies, by_fold, caution))
        thresholds[caution], stopped, run = next((one for one in points if one[1] <= budget * total), points[-1])
        print(
            f"{caution}: at {thresholds[caution]}, {stopped / total:.2%} right but stopped, {run / total:.2%} wrong run"
        )
    lines = [
        '"""How much each sign adds to the log odds that a call is wrong. Written by scripts/fit_doubts.py."""\n',
        "WEIGHTS = {",
        *(f'    "{name}": {weight},' for name, weight in fit(replies).items()),
        "}\n",
        f"THRESHOLDS = {json.dumps(thresholds)}",
    ]
    print(*lines[1:], sep="\n")
    if options.write:
        Path(fitted.__file__).write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    main()
