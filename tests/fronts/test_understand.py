import asyncio

import pytest

import toolmend
from tests.cases import definition
from toolmend import DefinitionError, Policy
from toolmend.fronts.understand import understand, understand_async
from toolmend.testing import call, say

NOW = "2031-03-07T10:00:00+08:00"
DAY = {"type": "string", "format": "date"}
TOOLS = [
    definition("get_weather", {"city": "string", "date": DAY}, ["city", "date"], "read", "The weather in a city."),
    definition("cancel_order", {"order_id": "string"}, ["order_id"], "irreversible", "Cancel an order."),
]
ASKED = "What is the weather in Oslo tomorrow?"


def ask(model, text, *steps, **options):
    model.script(*steps)
    return understand(text, TOOLS, client=model.client(), model="m", now=NOW, **options)


def test_with_no_model_it_asks_for_the_city():
    found = toolmend.understand("What is the weather tomorrow?", TOOLS, now=NOW)
    assert (found.arguments, found.questions[0].parameter) == ({"date": "2031-03-08"}, "city")


def test_the_clock_counts_only_in_a_known_zone():
    assert "date" not in understand(ASKED, TOOLS).arguments
    assert "date" in understand(ASKED, TOOLS, policy=Policy(timezone="Europe/Oslo")).arguments


@pytest.mark.parametrize("asynchronous", [False, True])
@pytest.mark.parametrize("sdk", ["openai", "responses", "azure", "anthropic", "gemini"])
def test_models_call_is_reviewed(model, sdk, asynchronous):
    model.script(call("get_weather", {"City": "Oslo", "date": "2031/03/08"}))
    options = {"client": model.client(sdk, asynchronous=asynchronous), "model": "m", "now": NOW}
    options["api"] = "responses" if sdk == "responses" else "chat"
    found = (
        asyncio.run(understand_async(ASKED, TOOLS, **options)) if asynchronous else understand(ASKED, TOOLS, **options)
    )
    assert (found.arguments, found.complete) == ({"city": "Oslo", "date": "2031-03-08"}, True)
    (request,) = model.requests
    assert request.tools == ["get_weather"]
    assert "2031-03-08" in request.user


def test_another_day_than_the_users_is_asked_about_and_not_overwritten(model):
    found = ask(model, ASKED, call("get_weather", {"city": "Oslo", "date": "2031-03-09"}))
    assert (found.arguments, [one.parameter for one in found.questions]) == ({"city": "Oslo"}, ["date"])


def test_what_the_model_leaves_out_is_proved(model):
    assert ask(model, ASKED, call("get_weather", {"city": "Oslo"})).complete


def test_invented_value_becomes_a_question(model):
    found = ask(model, "Cancel my order", call("cancel_order", {"order_id": "SO-90210"}))
    assert (found.arguments, found.questions[0].parameter) == ({}, "order_id")


@pytest.mark.parametrize("step", [say("Which Oslo?"), call("get_weather", '{"city": "Os').cut(), call("dance", {})])
def test_useless_reply_leaves_what_can_be_proved(model, step):
    assert ask(model, ASKED, step, step).arguments == {"city": "Oslo", "date": "2031-03-08"}


@pytest.mark.parametrize("sdk", ["openai", "anthropic", "gemini"])
def test_model_corrects_its_own_slip_once(model, sdk):
    model.script(call("get_weather", {"city": {"a": 1}, "date": "2031-03-08"}), call("get_weather", {"city": "Oslo"}))
    assert understand(ASKED, TOOLS, client=model.client(sdk), model="m", now=NOW).complete
    assert "city" in model.requests[1].user


def test_model_is_not_pressed_for_what_the_user_did_not_say(model):
    assert not ask(model, "Cancel my order", call("cancel_order", {})).complete
    assert len(model.requests) == 1


def test_model_finds_the_intent_where_words_cannot(model):
    found = ask(model, "明天奥斯陆冷吗", call("get_weather", {"city": "奥斯陆", "date": "2031-03-08"}))
    assert (found.intent, found.complete) == ("get_weather", True)


def test_second_call_is_not_dropped_unseen(model):
    calls = [call("get_weather", {"city": city, "date": "2031-03-08"}) for city in ("Oslo", "Bern")]
    assert not ask(model, "The weather in Oslo and Bern tomorrow", calls[0] + calls[1]).complete


def test_developers_mistakes(model):
    for options in (
        {"model": "m"},
        {"client": model.client()},
        {"client": model.client(asynchronous=True), "model": "m"},
        {"nwo": 1},
    ):
        with pytest.raises(DefinitionError):
            understand(ASKED, TOOLS, **options)
