import pytest

from tests.store.orders import ANN, sql, store_at
from toolmend.core.approval import Owner
from toolmend.store import ConversationConflict, conversations


def test_another_process_resumes_and_forgets(store_url):
    here, there = store_at(store_url).conversations, store_at(store_url).conversations
    here.save(ANN, "你好 \x00 \ud800", here.load(ANN))
    resumed = there.load(ANN)
    assert resumed.data == "你好 \x00 \ud800"
    there.save(ANN, "more", resumed)
    assert here.load(ANN).data == "more"
    there.forget(ANN)
    assert here.load(ANN).data == ""


@pytest.mark.parametrize("named", [True, False])
def test_the_slower_of_two_writers_is_refused(named, tmp_path):
    saved = store_at(f"sqlite:///{tmp_path}/store.db" if named else None).conversations
    for text in "new", "continued":
        loaded = saved.load(ANN)
        saved.save(ANN, text, loaded)
        with pytest.raises(ConversationConflict):
            saved.save(ANN, "late", loaded)
        assert saved.load(ANN).data == text


def test_memory_keeps_the_latest(monkeypatch):
    monkeypatch.setattr(conversations, "MEMORY_TEXT", 50_000)
    saved, owners = store_at(None).conversations, [Owner("ann", str(number)) for number in range(20)]
    for owner in owners:
        saved.save(owner, "x" * 10_000, saved.load(owner))
    assert [bool(saved.load(owner).data) for owner in owners] == [False] * 16 + [True] * 4


def test_additions_are_read_in_order_and_go_with_their_conversation(store_url):
    here, there = store_at(store_url).conversations, store_at(store_url).conversations
    for count in range(1, 13):
        stale = here.load(ANN)
        there.save(ANN, "".join(f"第{at} " for at in range(count)), there.load(ANN))
        with pytest.raises(ConversationConflict):
            here.save(ANN, f"{stale.data}late", stale)
    assert here.load(ANN).data.split() == [f"第{at}" for at in range(12)]
    assert len(sql(store_url, "SELECT body FROM toolmend_additions")) == 11
    here.forget(ANN)
    assert sql(store_url, "SELECT body FROM toolmend_additions") == []
