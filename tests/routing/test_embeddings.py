import shutil
import sqlite3
from contextlib import closing

import pytest
from huggingface_hub import errors, hf_hub_download

from tests.cases import definition
from tests.routing.shop import CHINESE, ENGLISH
from toolmend import DefinitionError, Policy, Router
from toolmend.fronts import embeddings
from toolmend.fronts.embeddings import load_embedder

MODEL = "Xenova/all-MiniLM-L6-v2"
TOOLS = [*ENGLISH, definition("call_plumber", {}, description="Send someone to repair pipes.")]
LEAK = "my kitchen faucet is leaking"


@pytest.fixture(scope="module")
def files():
    try:
        return [hf_hub_download(MODEL, name) for name in ("tokenizer.json", "onnx/model.onnx")]
    except errors.LocalEntryNotFoundError:
        pytest.skip("the model hub cannot be reached")


@pytest.fixture
def embedder(files, tmp_path):
    return load_embedder(MODEL, cache=tmp_path)


def test_finds_what_words_alone_miss(embedder):
    assert Router(TOOLS).route(LEAK).decision == "none"
    route = Router(TOOLS, embedder=embedder).route(LEAK)
    assert (route.ranked[0].name, route.basis) == ("call_plumber", "both")
    assert route.decision != "none"
    assert Router(TOOLS, embedder=embedder).route("who won the cup in 1998?").decision == "none"


def test_an_example_has_a_vector_of_its_own(embedder):
    policy = Policy(tools={"refund_order": {"examples": ["the vase arrived shattered"]}})
    assert Router(TOOLS, policy, embedder=embedder).route("my bowl came broken").ranked[0].name == "refund_order"


def test_an_english_model_leaves_chinese_to_the_words(embedder):
    assert Router(CHINESE, embedder=embedder).route("取消订单") == Router(CHINESE).route("取消订单")
    assert Router(TOOLS, embedder=embedder).route("厨房水管漏水").basis == "nothing"


def test_a_model_that_reads_both_languages_bridges_them(embedder):
    def bilingual(texts):
        return embedder([{"派人来修水管": "send a plumber to fix the pipes"}.get(text, text) for text in texts])

    route = Router(TOOLS, embedder=bilingual).route("派人来修水管")
    assert (route.name, route.basis) == ("call_plumber", "meaning")


def test_confidence_does_not_depend_on_a_models_range_of_similarities(embedder):
    def crowded(texts):
        return [[*vector / sum(vector**2) ** 0.5, 2.0] for vector in embedder(texts)]

    usual, narrow = (Router(TOOLS, embedder=one).route(LEAK).ranked[0] for one in (embedder, crowded))
    assert narrow.confidence == pytest.approx(usual.confidence, abs=0.01)


def test_tool_vectors_are_kept_and_requests_are_not(embedder, tmp_path, monkeypatch):
    first = Router(TOOLS, embedder=embedder).route(LEAK)
    embedded, embed = [], embeddings._Model.embed
    monkeypatch.setattr(embeddings._Model, "embed", lambda self, text: embedded.append(text) or embed(self, text))
    assert Router(TOOLS, embedder=load_embedder(MODEL, cache=tmp_path)).route(LEAK) == first
    assert embedded == [LEAK]


def test_the_cache_is_bounded(embedder, tmp_path, monkeypatch):
    monkeypatch.setattr(embeddings, "_MOST_VECTORS", 2)
    embedder(["one", "two", "three"])
    with closing(sqlite3.connect(tmp_path / "vectors.db")) as db:
        assert db.execute("SELECT count(*) FROM vectors").fetchone() == (2,)


def test_a_broken_cache_only_costs_time(embedder, tmp_path, caplog):
    (tmp_path / "vectors.db").write_text("not a database, by any means")
    assert Router(TOOLS, embedder=embedder).route(LEAK + "\ud800").ranked[0].name == "call_plumber"
    assert "not cached" in caplog.text


def test_loads_a_folder(files, tmp_path):
    for file in files:
        shutil.copy(file, tmp_path)
    router = Router(TOOLS, embedder=load_embedder(tmp_path, cache=tmp_path))
    assert router.route(LEAK).ranked[0].name == "call_plumber"


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(DefinitionError, match="found no folder"):
        load_embedder(tmp_path / "absent")
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("junk")
    with pytest.raises(DefinitionError, match="cannot load"):
        load_embedder(tmp_path)


@pytest.mark.parametrize("embedder", [lambda texts: [[1.0]], lambda texts: [[1.0, 1.0]] * len(texts)])
def test_a_useless_embedder_is_refused(embedder):
    with pytest.raises(DefinitionError, match="embedder"):
        Router(TOOLS, embedder=embedder)


def test_a_failed_download_is_not_called_a_missing_model(monkeypatch):
    def unreachable(*_):
        raise errors.LocalEntryNotFoundError("no connection")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", unreachable)
    with pytest.raises(DefinitionError, match=r"cannot download tokenizer\.json .* no connection"):
        load_embedder("example/model")


def test_a_refused_action_is_not_picked_for_its_meaning(embedder):
    assert Router(ENGLISH[1:], embedder=embedder).route("I don't want to cancel my order").decision != "pick"
