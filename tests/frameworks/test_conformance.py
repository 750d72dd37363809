"""The conformance suite, with each framework running the loop."""

from contextlib import nullcontext
from dataclasses import replace
from importlib import import_module

import pytest

from tests.conformance import test_fronts as suite
from tests.conformance.faults import FAULTS, GOOD, HISTORIES, NAME, REQUEST, RIGHT
from tests.conformance.test_fronts import *  # noqa: F403

# A wrapped model wraps its client, so a client on its own is tried in one format.
CASES = [
    (package, front, way, form)
    for package, front, way, forms in [
        ("langchain", "LangChain", "model", "openai responses anthropic gemini"),
        ("langchain", "LangChain", "other", "openai"),
        ("langchain", "AsyncLangChain", "model", "azure anthropic"),
        ("langchain", "AsyncLangChain", "other", "openai"),
        ("pydantic_ai", "PydanticAI", "client", "azure"),
        ("pydantic_ai", "PydanticAI", "model", "openai responses anthropic gemini"),
        ("pydantic_ai", "PydanticAI", "other", "openai"),
        ("openai_agents", "OpenAIAgents", "client", "azure"),
        ("openai_agents", "OpenAIAgents", "model", "responses"),
        ("openai_agents", "OpenAIAgents", "other", "openai"),
        ("semantic_kernel", "SemanticKernel", "client", "anthropic"),
        ("semantic_kernel", "SemanticKernel", "model", "azure anthropic gemini"),
        ("semantic_kernel", "SemanticKernel", "other", "openai"),
    ]
    for form in forms.split()
]


@pytest.fixture(scope="module", params=CASES, ids=lambda case: "-".join(case[1:]))
def front(request, model, policy):
    package, name, way, form = request.param
    front = getattr(import_module(f"tests.frameworks.with_{package}"), name)(model, policy, way)
    # Azure differs in its client, and speaks Chat Completions.
    front.form = "openai" if form == "azure" else form
    front.connect = lambda _, connect=front.connect: connect(form)
    yield front
    front.close()


@pytest.fixture
def form(front):
    return front.form


def test_every_fault_is_mended_or_corrected(model, front, form, talk, monkeypatch):
    if front.way == "other" and "LangChain" in type(front).__name__ and not talk.stream:
        # LangChain fails before there is a message to mend, so the model is asked again.
        monkeypatch.setitem(FAULTS, "encoded twice", replace(FAULTS["encoded twice"], is_mended=False))
    suite.test_every_fault_is_mended_or_corrected(model, form, talk)


def test_a_sibling_waits_for_the_correction_and_usage_adds_up(model, front, talk):
    if front.way == "other" and talk.stream and type(front).__name__ in ("LangChain", "AsyncLangChain", "PydanticAI"):
        pytest.skip("Groq streams its usage in a field of its own, which the scripted model does not send")
    suite.test_a_sibling_waits_for_the_correction_and_usage_adds_up(model, talk)


def test_broken_histories_are_healed(model, front, form, talk):
    refused = []
    for name, broken in HISTORIES.items():
        model.script(RIGHT, "Done.")
        talk.history, talk.ran = [front.user("Hello."), *broken(front)], []
        try:
            assert (talk.say(REQUEST), talk.ran) == ("Done.", [(NAME, GOOD)]), name
        except AssertionError:
            raise
        except Exception:
            assert (model.requests, talk.ran) == ([], [])
            refused.append(name)
    assert refused == front.refuses(form)


def test_a_call_is_held_unless_its_reply_is_known_to_have_ended_normally(model, front, talk):
    kind = type(front).__name__ if front.way == "other" else ""
    with pytest.raises(ValueError, match="not a valid FinishReason") if kind == "SemanticKernel" else nullcontext():
        suite.test_a_call_is_held_unless_its_reply_is_known_to_have_ended_normally(model, talk)
    assert kind != "SemanticKernel" or not talk.ran
