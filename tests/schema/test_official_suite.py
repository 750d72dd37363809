"""The official JSON Schema tests, where a copy of them is at hand. Each schema becomes a tool's one parameter."""

import json
from pathlib import Path

import pytest

from tests.cases import calling, definition
from toolmend import DefinitionError, Mender

SUITE = Path(__file__).parents[3] / "shared/json-schema-suite"
DRAFTS = {
    "draft2020-12": "https://json-schema.org/draft/2020-12/schema",
    "draft7": "http://json-schema.org/draft-07/schema#",
}
# Formats and the keywords beside a `$ref` are enforced on purpose, and no other document is fetched.
DIFFERENT = {"format", "refRemote", "vocabulary", "ref overrides any sibling keywords"}
FILES = [path for draft in DRAFTS for path in sorted((SUITE / draft).glob("*.json")) if path.stem not in DIFFERENT]


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_only_valid_instances_go_unchanged_and_without_a_fault(path):
    for group in json.loads(path.read_text("utf-8")):
        schema = group["schema"]
        if group["description"] in DIFFERENT:
            continue
        own = {"$id": "https://suite.invalid/own"} | schema if isinstance(schema, dict) else schema
        try:
            mender = Mender([definition("act", {"v": own}, ["v"], **{"$schema": DRAFTS[path.parent.name]})])
        except DefinitionError:
            assert "localhost:1234" in json.dumps(schema), group["description"]
            continue
        for case in group["tests"]:
            (call,) = mender.review(calling("act", {"v": case["data"]})).calls
            passes = not call.repairs and all(problem.kind == "doubt" for problem in call.problems)
            assert passes == case["valid"], (group["description"], case["description"])
