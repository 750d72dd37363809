from toolmend.core.call import SentCall
from toolmend.core.conversation import Message, paired


def test_results_pair_up_in_order_with_the_latest_calls_of_their_id():
    forgotten, first, second = (SentCall("same", "weigh", {"box": box}) for box in range(3))
    replies = [Message("assistant", calls=(forgotten,)), Message("assistant", calls=(first, second))]
    assert [*paired([*replies, *[Message("tool", answers="same")] * 3])] == [(1, first, 2), (1, second, 3)]
