"""Routing by words, beside stock bm25s. bm25s only ranks; toolmend also weighs confidence and decides."""

import random
import resource
import subprocess
import sys
from collections.abc import Iterator
from itertools import accumulate

import bm25s

from benchmarks.timing import Row, compare, cpu_seconds
from toolmend import Router
from toolmend.routing.lexicon import KINDRED, VAGUE

PEER = f"bm25s {bm25s.__version__}"
OUR_START = "from toolmend import Router; Router([{'name': 'find_order'}]).route('find my order')"
THEIR_START = """
import bm25s
index = bm25s.BM25()
index.index(bm25s.tokenize(['find order'], show_progress=False), show_progress=False)
index.retrieve(bm25s.tokenize('find my order', show_progress=False), k=1, show_progress=False)
"""


class Prose:
    """Words with the long-tailed frequencies of real text."""

    def __init__(self) -> None:
        self.draw = random.Random(0)
        known = sorted({word for row in (*KINDRED, VAGUE) for word in row if word.isascii()})
        coined = ["".join(self.draw.choices("abcdefgilmnoprstu", k=7)) for _ in range(5000)]
        self.words = self.draw.sample(known, len(known)) + coined
        self.weights = list(accumulate(1 / (rank + 20) for rank in range(len(self.words))))

    def __call__(self, count: int, between: str = " ") -> str:
        return between.join(self.draw.choices(self.words, cum_weights=self.weights, k=count))


def catalogue(size: int, prose: Prose) -> list[dict]:
    def tool(number: int) -> dict:
        properties = {prose(2, "_"): {"type": "string", "description": f"The {prose(3, ' of ')}."} for _ in range(3)}
        description = f"{prose(4)} for the {prose(4)}."
        return {
            "name": f"{prose(3, '_')}_{number}",
            "description": description,
            "parameters": {"properties": properties},
        }

    return [*map(tool, range(size))]


def their_index(tools: list[dict]) -> bm25s.BM25:
    def text(tool: dict) -> str:
        parameters = (f"{name} {one['description']}" for name, one in tool["parameters"]["properties"].items())
        return " ".join([tool["name"], tool["description"], *parameters]).replace("_", " ")

    index = bm25s.BM25()
    index.index(bm25s.tokenize([*map(text, tools)], stopwords="en", show_progress=False), show_progress=False)
    return index


def rows(size: int) -> Iterator[Row]:
    prose = Prose()
    tools = catalogue(size, prose)
    yield compare(f"Index {size:,} tools", lambda: Router(tools), PEER, lambda: their_index(tools), target=None)
    router, index = Router(tools), their_index(tools)
    texts = [f"Can you {prose(3)} for my {prose(4)} please?" for _ in range(200)]

    def ours() -> None:
        for text in texts:
            router.route(text)

    def theirs() -> None:
        for text in texts:
            index.retrieve(bm25s.tokenize(text, stopwords="en", show_progress=False), k=10, show_progress=False)

    our_time, their_time = (seconds / len(texts) for seconds in cpu_seconds(ours, theirs))
    yield Row(f"Route among {size:,} tools", our_time, PEER, their_time, None)
    if size == 1000:
        yield Row("Route among 1,000 tools", our_time, "a budget of 1 ms", 1e-3, 1.0)


def start_up(program: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, "-c", program], check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure() -> Iterator[Row]:
    for size in (20, 1000, 10_000):
        yield from rows(size)
    ours, theirs = (min(start_up(program) for _ in range(3)) for program in (OUR_START, THEIR_START))
    yield Row("Start Python and route once", ours, PEER, theirs)
