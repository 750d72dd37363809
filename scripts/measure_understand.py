"""How well `understand` does with no model.

    python scripts/measure_understand.py scripts/data/requests_held_out.json
    python scripts/measure_understand.py TASKS.jsonl.gz [--failures]

A .json file has catalogues of tools, each with requests and their right intents and arguments. The held-out one is a
fair measure only while nobody tunes to it, so use `--failures` on requests_tuning.json alone.

In a .jsonl.gz file, each line has `tools`, `messages` and `accept`: the calls that count as right, with the accepted
values of each parameter, as in the Berkeley Function Calling Leaderboard. Tasks are split by a hash of the request.
The rules were tuned on three quarters, so `--failures` shows none from the fourth.
"""

import argparse
import gzip
import json
import re
import zlib
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from toolmend.understanding import Understander, Understanding

Json = dict[str, Any]
OPTIONAL = ""
"""Among a parameter's accepted values, this says that it may be left out."""


def listed(accepted: Any) -> list[Any]:
    return accepted if isinstance(accepted, list) else [accepted]


def is_right(value: Any, wanted: Any) -> bool:
    """Strings are compared as the leaderboard does, without case, spaces and some punctuation."""
    if isinstance(wanted, dict):
        return isinstance(value, dict) and all(is_accepted(value, key, wanted) for key in {*value, *wanted})
    if isinstance(wanted, list):
        return isinstance(value, list) and len(value) == len(wanted) and all(map(is_right, value, wanted))
    if isinstance(wanted, str) and isinstance(value, str):
        return len({re.sub(r"[ ,./_*^-]", "", text).lower().replace("'", '"') for text in (value, wanted)}) == 1
    if wanted == OPTIONAL:
        return bool(value == [])
    return bool(value == wanted) and isinstance(value, bool) == isinstance(wanted, bool)


def is_accepted(arguments: Json, key: str, accepted: Json) -> bool:
    options = listed(accepted.get(key, []))
    return any(is_right(arguments[key], one) for one in options) if key in arguments else OPTIONAL in options


def grade(found: Understanding, call: Json) -> tuple[Counter[str], list[str]]:
    """The counts for one task, and the parameters that were filled wrongly. Under a wrong intent, all are."""
    accepted = call["arguments"] if found.intent == call["name"] else {}
    wrong = [key for key in found.arguments if not is_accepted(found.arguments, key, accepted)]
    needed = [key for key, options in call["arguments"].items() if OPTIONAL not in listed(options)]
    is_whole = found.intent == call["name"] and is_right(found.arguments, accepted)
    counts = Counter(
        tasks=1,
        filled=len(found.arguments),
        right=len(found.arguments) - len(wrong),
        needed=len(needed),
        covered=sum(key in found.arguments and key not in wrong for key in needed),
        complete=int(found.complete),
        whole=int(found.complete and is_whole),
    )
    return counts, wrong


def as_sets(arguments: Json) -> Json:
    return {key: sorted(value) if isinstance(value, list) else value for key, value in arguments.items()}


def measure_catalogues(options: argparse.Namespace) -> None:
    world, n = (
        json.loads(options.tasks.read_text("utf-8")),
        Counter(dict.fromkeys(("served", "meant", "astray", "whole", "right", "wrong"), 0)),
    )
    for catalogue in world["catalogues"]:
        understander = Understander(catalogue["tools"])
        for request in catalogue["requests"]:
            found = understander.understand(request["text"], now=world["now"])
            is_whole, is_meant = request["arguments"] is not None, found.intent == request["intent"]
            is_right = (
                is_whole and is_meant and found.complete and as_sets(found.arguments) == as_sets(request["arguments"])
            )
            astray, wrong = bool(found.intent) and not is_meant, found.complete and not is_right
            served = bool(request["intent"])
            n.update(served=served, meant=served & is_meant, astray=astray, whole=is_whole, right=is_right, wrong=wrong)
            if options.failures and (astray or wrong or is_whole > is_right):
                asked = [one.text for one in found.questions]
                print("WRONG" if astray or wrong else "asked", request["text"], found.intent, found.arguments, asked)
    print(f"Intents: {n['meant']} of {n['served']} right ({n['meant'] / n['served']:.1%}), and {n['astray']} wrong")
    print(f"Complete: {n['right']} of {n['whole']} right ({n['right'] / n['whole']:.1%}), and {n['wrong']} wrong")


def measure_tasks(options: argparse.Namespace) -> None:
    totals: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    with gzip.open(options.tasks, "rt", encoding="utf-8") as lines:
        tasks = [task for task in map(json.loads, lines) if len(task["accept"]) == 1]
    for task in tasks:
        (call,), (*earlier, last) = task["accept"], task["messages"]
        part = "held out" if zlib.crc32(last["content"].encode()) % 4 == 3 else "tuning"
        understander = Understander(task["tools"])
        for mode, intent in (("routed", None), ("intent given", call["name"])):
            found = understander.understand(last["content"], earlier, intent=intent)
            counts, wrong = grade(found, call)
            totals[mode, part] += counts
            for key in (
                wrong if options.failures and part == "tuning" and (intent or found.intent != call["name"]) else ()
            ):
                wanted = call["arguments"].get(key) if found.intent == call["name"] else f"tool {call['name']}"
                print(f"{key}={found.arguments[key]!r}, not {wanted}: {last['content'][:300]!r}")
    print("| Intent | Part | Tasks | Values filled | Precision | Coverage | Complete calls | Of them right |")
    print("|---|---|---|---|---|---|---|---|")
    for (mode, part), n in sorted(totals.items()):
        pairs = (("right", "filled"), ("covered", "needed"), ("complete", "tasks"), ("whole", "complete"))
        shares = " | ".join(f"{n[some] / max(n[whole], 1):.1%}" for some, whole in pairs)
        print(f"| {mode} | {part} | {n['tasks']} | {n['filled']} | {shares} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tasks", type=Path)
    parser.add_argument("--failures", action="store_true", help="print each miss")
    options = parser.parse_args()
    (measure_catalogues if options.tasks.suffix == ".json" else measure_tasks)(options)


if __name__ == "__main__":
    main()
