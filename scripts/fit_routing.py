"""Fit the weights in `toolmend.routing.calibration`, and print figures for requests that they were not fitted on.

    python scripts/fit_routing.py SOURCE... [--embeddings MODEL]

A SOURCE is a file like scripts/data/requests_tuning.json, or a folder. A folder holds queries.jsonl, with
{catalogue, text, gold} on each line, and a CATALOGUE.json of tools for each catalogue. `gold` lists the acceptable
tools, and is empty for a request that none serves. Each source counts the same, whatever its size. Needs scipy.

Each request is scored with weights that were fitted without it, and in a file without its whole catalogue. Include
sources on which the ranking itself was not tuned, or the confidences will be too high.
"""

import argparse
import json
import random
import zlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from toolmend import Policy
from toolmend.files import load_tools
from toolmend.fronts.embeddings import load_embedder
from toolmend.routing.calibration import CONTENDERS, Basis, Evidence, Fit, Weights, blended, largeness, logits, ranked
from toolmend.routing.evidence import ToolIndex
from toolmend.schema.toolset import Toolset

FOLDS = 5
RIDGE = 0.0001
AGAINST = {"size", "at_odds", "stray", "stray_codes", "missing"}
"""However the data falls, these may never speak for a tool."""
UNUSED = {
    Basis.WORDS: {"meaning"},
    Basis.BOTH: set(),
    Basis.MEANING: {"words", "lead"},
}


class Trial(NamedTuple):
    source: str
    fold: int
    embedded: bool
    evidence: Evidence
    gold: list[str]


def catalogues(source):
    """The name and the tools of each, and its requests with their right tools."""
    if source.is_file():
        for one in json.loads(source.read_text("utf-8"))["catalogues"]:
            yield (
                one["name"],
                one["tools"],
                [(each["text"], [*filter(None, [each["intent"]])]) for each in one["requests"]],
            )
        return
    queries = [json.loads(line) for line in (source / "queries.jsonl").read_text("utf-8").split("\n") if line]
    for name in sorted({query["catalogue"] for query in queries}):
        own = [(query["text"], query["gold"]) for query in queries if query["catalogue"] == name]
        yield name, load_tools(source / f"{name}.json"), own


def fold_of(source, catalogue, text):
    return zlib.crc32((catalogue if source.is_file() else text).encode()) % FOLDS


def trials(source, embedder):
    for name, tools, requests in catalogues(source):
        toolset = Toolset.of(tools)
        for embedded, index in ((False, ToolIndex(toolset)), (True, ToolIndex(toolset, embedder))):
            for text, gold in requests:
                yield Trial(source.stem, fold_of(source, name, text), embedded, index.weigh(text), gold)
        # Many applications have only a few tools, so each request also meets its own among three.
        for text, gold in requests if len(toolset.offers) > 3 and len(requests) > 1 else ():
            others = [one for one in toolset.offers if one.name not in gold]
            few = [one for one in toolset.offers if one.name in gold[:1]]
            few += random.Random(text).sample(others, 3 - len(few))
            for embedded in (False, True):
                evidence = ToolIndex(Toolset.of([one.tool for one in few]), embedder if embedded else None).weigh(text)
                yield Trial(f"{source.stem}, 3 tools", fold_of(source, name, text), embedded, evidence, gold)


def fit(rows, basis):
    """Requests in another language are scarce, so `MEANING` learns from those of `BOTH` with the words hidden."""
    embedded = basis is not Basis.WORDS
    rows = [one for one in rows if (one.embedded, one.evidence.basis) == (embedded, Basis.BOTH if embedded else basis)]
    # The last outcome of each trial is that no tool fits.
    signs = np.zeros((len(rows), CONTENDERS + 1, len(Weights._fields)))
    possible, right = np.zeros((2, *signs.shape[:2]), bool)
    for at, row in enumerate(rows):
        # Logits are linear in the weights, so a weight of 1 by itself gives what it is the weight of.
        found = np.transpose([logits(row.evidence, Weights(*alone)) for alone in np.eye(signs.shape[2]).tolist()])
        for place, one in enumerate(row.evidence.contenders):
            signs[at, place], possible[at, place], right[at, place] = found[place], True, one.offer.name in row.gold
    possible[:, -1], right[:, -1] = True, ~right.any(axis=1)
    signs *= [name not in UNUSED[basis] for name in Weights._fields]
    share = np.array([largeness(one.evidence.size) for one in rows])[:, None, None]
    signs = np.concatenate([signs * (1 - share), signs * share], axis=2)
    _, source, counts = np.unique([one.source for one in rows], return_inverse=True, return_counts=True)
    worth = 1 / counts[source] / len(counts)

    # Large catalogues come with long requests, whose values are read less surely, so those signs are held back there.
    ridge = RIDGE * np.array(
        [1] * len(Weights._fields) + [30 if name in Fit.__struct_fields__ else 1 for name in Weights._fields]
    )

    def loss(weights):
        logits = np.where(possible, signs @ weights, -np.inf)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        shares = odds / odds.sum(axis=1, keepdims=True)
        likelihood = (shares * right).sum(axis=1) + 1e-300
        slope = np.tensordot(worth[:, None] * (shares - shares * right / likelihood[:, None]), signs, 2)
        return ridge @ weights**2 - worth @ np.log(likelihood), slope + 2 * ridge * weights

    bounds = [
        (None, 0) if name in AGAINST else (None if name == "constant" else 0, None) for name in Weights._fields
    ] * 2
    found = minimize(
        loss, np.zeros(signs.shape[2]), jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-7}
    ).x
    return tuple(Weights(*half.round(2).tolist()) for half in np.split(found, 2))


def report(rows):
    rules = Policy().routing
    weights = cache(lambda fold, basis: fit([one for one in rows if one.fold != fold], basis))
    print("| Source | Ranking | Top 1 | Picks right | Their confidence | Picked | None, in scope | None, out of it |")
    print("|---" * 8 + "|")
    for source, embedded in dict.fromkeys((one.source, one.embedded) for one in rows):
        outcomes = []
        for row in (one for one in rows if (one.source, one.embedded) == (source, embedded)):
            basis = row.evidence.basis
            tools = ranked(
                row.evidence, blended(*weights(row.fold, basis), row.evidence.size) if basis in UNUSED else None
            )
            first, found = tools[0].offer.name, [one.confidence for one in tools]
            outcomes.append((max(found), sum(found) < rules.none_below, first in row.gold, bool(row.gold)))
        best, none, right, inside = map(np.array, zip(*outcomes, strict=True))
        picked = best >= rules.pick_above
        shares = right[inside], right[picked], best[picked], picked[inside], none[inside], none[~inside]
        cells = source, "embeddings" if embedded else "words", *(f"{100 * one.mean():.1f}" for one in shares)
        print("|", " | ".join(cells), "|")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sources", type=Path, nargs="+")
    parser.add_argument("--embeddings", default="Xenova/all-MiniLM-L6-v2", metavar="MODEL")
    options = parser.parse_args()
    embedder = load_embedder(options.embeddings)
    vector = cache(lambda text: embedder([text])[0])
    rows = [row for source in options.sources for row in trials(source, lambda texts: [*map(vector, texts)])]
    report(rows)
    print("\nWEIGHTS = {")
    for basis in UNUSED:
        print(f"    Basis.{basis.name}: ({', '.join(f'Weights{tuple(half)}' for half in fit(rows, basis))}),")
    print("}")


if __name__ == "__main__":
    main()
