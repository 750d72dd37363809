"""Routing by words, beside bm25s: stock, which is its fastest, and with the Snowball stemmer that toolmend uses too.

Both take text and give ten ranked names. toolmend also matches kindred words and pairs, weighs confidence, decides and
words a question. A build has no warm cache and includes the first request, since toolmend leaves some work until then.
"""

import os
import random
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate, count

import bm25s
from Stemmer import Stemmer

from benchmarks.timing import Row, cpu_seconds
from toolmend import Router
from toolmend.languages.en.thesaurus import KINDRED, VAGUE

Ranker = Callable[[str], list[str]]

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
        known = sorted({*KINDRED, *" ".join(KINDRED.values()).split(), *VAGUE})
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


def our_ranker(tools: list[dict]) -> Ranker:
    router = Router(tools)
    return lambda text: [one.name for one in router.route(text).ranked]


def their_ranker(tools: list[dict], *, stems: bool) -> Ranker:
    def text(tool: dict) -> str:
        parameters = (f"{name} {one['description']}" for name, one in tool["parameters"]["properties"].items())
        return " ".join([tool["name"], tool["description"], *parameters]).replace("_", " ")

    def tokens(texts: str | list[str]) -> object:
        return bm25s.tokenize(texts, stopwords="en", stemmer=stemmer, show_progress=False)

    stemmer, names, index = Stemmer("english") if stems else None, [tool["name"] for tool in tools], bm25s.BM25()
    index.index(tokens([*map(text, tools)]), show_progress=False)
    return lambda text: [names[at] for at in index.retrieve(tokens(text), k=10, show_progress=False)[0][0].tolist()]


def rows(size: int) -> Iterator[Row]:
    prose = Prose()
    tools = catalogue(size, prose)
    texts = [f"Can you {prose(3)} for my {prose(4)} please?" for _ in range(200)]
    builders = our_ranker, partial(their_ranker, stems=False), partial(their_ranker, stems=True)

    def beside_both(case: str, actions: list[Callable[[], object]], repeats: int = 1) -> Iterator[Row]:
        ours, stock, stemmed = (seconds / repeats for seconds in cpu_seconds(*actions))
        yield Row(case, ours, PEER, stock)
        yield Row(case, ours, f"{PEER}, stemming", stemmed)

    yield from beside_both(f"Index {size:,} tools", [lambda build=build: build(tools)(texts[0]) for build in builders])
    rankers = [build(tools) for build in builders]
    if size == 1000:
        yield first_row("The first requests among 1,000 tools", rankers[0], texts)
        coded = [f"{text} Order A-1" for text in texts]
        our_ranker(tools[:1])("Order A-2, today")  # What reads values is loaded once, whatever the catalogue.
        yield first_row("The first requests with a code among 1,000 tools", rankers[0], coded)
        for text in coded:
            rankers[0](text)
        numbers = count()
        (seconds,) = cpu_seconds(lambda: rankers[0](f"{texts[(at := next(numbers)) % 200]} Order A-{at}, yesterday"))
        yield Row("A request with a code and a date among 1,000 tools", seconds, "a budget", 1e-3, 1.0)

    def route_all(rank: Ranker) -> None:
        # With another last word each time, no cache of whole requests can help.
        word = "".join(prose.draw.choices("jkqvwxz", k=7))
        for text in texts:
            rank(f"{text} {word}")

    yield from beside_both(f"Route among {size:,} tools", [partial(route_all, one) for one in rankers], len(texts))


def first_row(case: str, rank: Ranker, texts: list[str]) -> Row:
    """A word is weighed, and a tool's schema is read, when a request first comes near it."""
    start = time.process_time()
    for text in texts[:20]:
        rank(text)
    return Row(case, (time.process_time() - start) / 20, "a budget", 1e-3, 1.0)


def start_up(program: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    # Importing NumPy starts a thread for each core. Neither side uses them, and they spin for longer than we take.
    subprocess.run([sys.executable, "-c", program], check=True, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"})
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure() -> Iterator[Row]:
    for size in (1000, 10_000):
        yield from rows(size)
    # In turns, like the other rows, so that noise hits both alike.
    ours, theirs = map(min, zip(*[(start_up(OUR_START), start_up(THEIR_START)) for _ in range(7)], strict=True))
    yield Row("Start Python and route once", ours, PEER, theirs)
