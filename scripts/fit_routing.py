"""Fit the weights in `toolmend.routing.calibration`, and print cross-validated figures for them.

    python scripts/fit_routing.py FOLDER [--embeddings MODEL]

FOLDER holds queries.jsonl, with {catalogue, text, gold} on each line, and a CATALOGUE.json of tools for each
catalogue. `gold` lists the acceptable tools, and is empty for a request that none serves. Needs scipy.
"""

import argparse
import json
import random
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from toolmend import Policy
from toolmend.files import load_tools
from toolmend.fronts.embeddings import load_embedder
from toolmend.routing.calibration import Weights, logits
from toolmend.routing.evidence import CONTENDERS, Basis, Evidence
from toolmend.routing.witness import Witness
from toolmend.schema.toolset import Toolset

SMALL_SIZES = (3, 10, 40)
SMALL_WEIGHT = 0.2
FOLDS = 5
RIDGE = 0.02
COLUMNS = Weights._fields
UNUSED = {
    Basis.WORDS: {"meaning", "at_odds"},
    Basis.BOTH: {"lead_by_size"},
    Basis.MEANING: {"words", "lead", "lead_by_size"},
}


@dataclass
class Trial:
    query: int
    size: int
    """0 for a whole catalogue."""
    embedded: bool
    evidence: Evidence
    right: list[bool]
    in_scope: bool


def trials(folder, embedder):
    """Each request against its whole catalogue and against small ones drawn from it, with and without embeddings."""
    queries = [json.loads(line) for line in (folder / "queries.jsonl").read_text("utf-8").split("\n") if line]
    draw = random.Random(0)
    for catalogue in sorted({query["catalogue"] for query in queries}):
        offers = Toolset.of(load_tools(folder / f"{catalogue}.json")).offers
        whole = [Witness(offers, None), Witness(offers, embedder)]
        for number, query in enumerate(queries):
            if query["catalogue"] != catalogue:
                continue
            for size in (0, *SMALL_SIZES):
                tools = small_catalogue(size, query, offers, whole[0], draw) if size else offers
                for embedded, witness in enumerate([Witness(tools, None), Witness(tools, embedder)] if size else whole):
                    evidence = witness.weigh(query["text"])
                    right = [tools[at].name in query["gold"] for at in evidence.tools]
                    yield Trial(number, size, bool(embedded), evidence, right, bool(query["gold"]))


def small_catalogue(size, query, offers, witness, draw):
    """An application's few tools tend to share a subject, so every other draw has the right tool's neighbours."""
    gold = [offer for offer in offers if offer.name in query["gold"]]
    right = [draw.choice(gold)] if gold else []
    subject = f"{right[0].name} {right[0].description}" if right else query["text"]
    near = [offers[at] for at in witness.weigh(subject, 20).tools if offers[at] not in gold]
    neighbours = draw.sample(near, min(len(near), size // 2 + 1, 8)) if draw.random() < 0.5 else []
    others = draw.sample([offer for offer in offers if offer not in gold], min(size, len(offers) - len(gold)))
    tools = list(dict.fromkeys(right + neighbours + others))[:size]
    return draw.sample(tools, len(tools))


class Table:
    """Trials as arrays. The last outcome of each is that no tool fits."""

    def __init__(self, rows):
        self.figures = np.zeros((len(rows), CONTENDERS + 1, len(COLUMNS)))
        self.possible = np.zeros((len(rows), CONTENDERS + 1), bool)
        self.right = self.possible.copy()
        units = np.eye(len(COLUMNS)).tolist()  # Logits are linear in the weights.
        for at, row in enumerate(rows):
            count = len(row.right)
            self.figures[at, :count] = np.transpose([logits(row.evidence, one) for one in units])
            self.possible[at, :count] = self.possible[at, -1] = True
            self.right[at, :count], self.right[at, -1] = row.right, not any(row.right)
        self.basis = np.array([row.evidence.basis for row in rows])
        self.fold = np.array([row.query % FOLDS for row in rows])
        self.size = np.array([row.size for row in rows])
        self.embedded = np.array([row.embedded for row in rows])
        self.in_scope = np.array([row.in_scope for row in rows])

    def probabilities(self, rows, weights):
        logits = np.where(self.possible[rows], self.figures[rows] @ weights, -np.inf)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def fit(self, basis, rows=True):
        """Requests in another language are scarce, so `MEANING` learns from those of `BOTH` with the words hidden."""
        lexical = basis is Basis.WORDS
        rows = rows & (self.basis == (Basis.WORDS if lexical else Basis.BOTH)) & (self.embedded != lexical)
        used = np.array([column not in UNUSED[basis] for column in COLUMNS])
        worth, figures = np.where(self.size[rows], SMALL_WEIGHT, 1), self.figures[rows]

        def loss(weights):
            all_ = self.probabilities(rows, weights * used)
            right = all_ * self.right[rows]
            likelihood = right.sum(axis=1) + 1e-300
            slope = np.einsum("q,qo,qof->f", worth, all_ - right / likelihood[:, None], figures) * used
            return RIDGE * weights @ weights - worth @ np.log(likelihood), slope + 2 * RIDGE * weights

        return minimize(loss, np.zeros(len(COLUMNS)), jac=True, method="L-BFGS-B").x

    def held_out(self):
        """Each trial's confidences, from weights that were fitted without its request."""
        found = np.zeros(self.possible.shape)
        for basis in UNUSED:
            for fold in range(FOLDS):
                rows = (self.basis == basis) & (self.fold == fold)
                found[rows] = self.probabilities(rows, self.fit(basis, self.fold != fold))
        return found[:, :-1]


def report(table):
    confidences, rules = table.held_out(), Policy().routing
    right = np.take_along_axis(table.right, np.argsort(-confidences, axis=1, kind="stable"), axis=1)
    picked, none = confidences.max(axis=1) >= rules.pick_above, confidences.sum(axis=1) < rules.none_below
    print("| Ranking | Tools | Top 1 | Top 10 | Picks right | Picked | None, in scope | None, out of it |")
    print("|---" * 8 + "|")
    for embedded in (False, True):
        for size in (0, *SMALL_SIZES):
            rows = (table.embedded == embedded) & (table.size == size)
            inside = rows & table.in_scope
            shares = right[inside, 0], right[inside, :10].any(axis=1), right[rows & picked, 0], picked[inside]
            shares += none[inside], none[rows & ~inside]
            cells = "embeddings" if embedded else "words", size or "all", *(f"{100 * one.mean():.1f}" for one in shares)
            print("|", " | ".join(map(str, cells)), "|")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--embeddings", default="Xenova/all-MiniLM-L6-v2", metavar="MODEL")
    options = parser.parse_args()
    embedder = load_embedder(options.embeddings)
    vector = cache(lambda text: embedder([text])[0])
    table = Table(list(trials(options.folder, lambda texts: [*map(vector, texts)])))
    report(table)
    print("\nWEIGHTS = {")
    for basis in UNUSED:
        print(f"    Basis.{basis.name}: Weights{tuple(table.fit(basis).round(2).tolist())},")
    print("}")


if __name__ == "__main__":
    main()
