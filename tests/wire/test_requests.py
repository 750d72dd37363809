"""The requests that a wire writes, as the scripted providers judge them."""

import copy
import json

import pytest
from jsonschema_rs import Draft202012Validator as Validator

from tests.cases import definition
from tests.conformance.app import ALL_FORMS, APPS
from toolmend import Mender
from toolmend.testing import Request, call, say
from toolmend.testing.providers import PROVIDERS
from toolmend.wire import WIRES, endpoint_of
from toolmend.wire.history import heal

every_form = pytest.mark.parametrize("form", ALL_FORMS)
SHIP = definition("ship", {"parcel": "string", "tenant": "string"}, ["parcel", "tenant"])


def provider_of(form):
    return next(one for one in PROVIDERS if one.form == form)()


def judged(form, body):
    seen = Request(form, "", {}, b"", body, "gemini-2" if form == "gemini" else "m", False, 0)
    provider_of(form).read(seen)
    return seen


def request(form, *history, tools=(SHIP,), **options):
    wire = WIRES[form]
    return wire.request("m", history, wire.definitions(Mender(list(tools)).toolset.offers), **options)


def after_a_result(form, arguments='{"parcel": "p1"}'):
    app = APPS[form]
    return app.user("Ship it."), *app.calling(("a", "ship", arguments)), *app.results(("a", "ship", "Queued."))


def reply_to(form, body, step):
    return WIRES[form].read(provider_of(form).whole(step, judged(form, body)), body)


@every_form
def test_a_note_follows_the_users_words(form):
    body = request(form, APPS[form].user("Ship it."))
    before = copy.deepcopy(body)
    assert judged(form, WIRES[form].noted(body, "Mind this.")).user.split() == ["Ship", "it.", "Mind", "this."]
    assert body == before


@every_form
def test_a_note_after_a_result_is_accepted_and_starts_no_new_turn(form):
    seen = judged(form, WIRES[form].noted(request(form, *after_a_result(form)), "Mind this."))
    assert [entry.role for entry in seen.transcript] == ["user", "assistant", "tool"]
    assert "Mind this." in seen.user + seen.results[0]


def test_a_second_draft_of_a_conversation_on_the_server_closes_the_first():
    wire, body = WIRES["responses"], request("responses", APPS["responses"].user("Ship it.")) | {"conversation": "c"}
    closing, note = wire.redrafted(body, reply_to("responses", body, call("ship", id="a")), "Mind this.")["input"]
    assert (closing["call_id"], note["content"]) == ("a", "Mind this.")
    results_only = {"previous_response_id": "r", "input": APPS["responses"].results(("a", "ship", "Queued."))}
    assert wire.noted(results_only, "Mind this.")["input"] == [*results_only["input"], note]


@every_form
def test_a_plain_request_has_nothing_of_the_applications(form):
    wire = WIRES[form]
    plain = wire.plain_request(request(form, *after_a_result(form), stream=True), "small", "Judge.", "Is it so?", 77)
    seen = judged(form, plain)
    assert (seen.system, seen.user, seen.tools, len(seen.transcript)) == ("Judge.", "Is it so?", [], 2)
    assert "77" in json.dumps(plain) and not wire.is_streamed(plain)


@every_form
def test_hidden_parameters_leave_the_tools_and_the_history(form):
    wire, body = WIRES[form], request(form, *after_a_result(form, '{"parcel": "p1", "tenant": "acme"}'))
    lean = wire.without_parameters(body, {"ship": [("tenant",)]})
    assert "tenant" not in json.dumps(lean) and "acme" in json.dumps(body)
    assert judged(form, lean).transcript[1].calls[0].value == {"parcel": "p1"}
    assert wire.without_parameters(lean, {"ship": [("tenant",)]}) is lean


def test_a_parameter_is_hidden_whatever_references_stand_beside_it():
    properties = {"tenant": {}, "site": {"$ref": "#site"}}
    schema = {"properties": properties, "$defs": {"Site": {"$anchor": "site", "type": "string"}}}
    body = {"tools": [{"name": "ship", "input_schema": schema}]}
    lean = WIRES["anthropic"].without_parameters(body, {"ship": [("tenant",)]})["tools"][0]["input_schema"]
    assert list(lean["properties"]) == ["site"]
    assert [Validator(lean).is_valid({"site": value}) for value in ("north", 1)] == [True, False]


def test_a_hidden_parameter_stays_in_a_schema_that_another_shares():
    site = {"type": "object", "properties": {"tenant": {}, "town": {}}, "required": ["tenant"]}
    shared = {"$ref": "#/$defs/Site"}
    schema = {
        "properties": {"origin": {"anyOf": [shared, {"type": "null"}]}, "target": shared},
        "$defs": {"Site": site},
    }
    body = {"tools": [{"name": "ship", "input_schema": schema}]}
    lean = WIRES["anthropic"].without_parameters(body, {"ship": [("origin", "tenant")]})["tools"][0]["input_schema"]
    assert lean["properties"]["origin"]["anyOf"][0] == {"type": "object", "properties": {"town": {}}, "required": []}
    assert (lean["properties"]["target"], lean["$defs"]) == (shared, {"Site": site})


@every_form
def test_what_a_reply_owes(form):
    def lacks(body, step):
        return WIRES[form].omission(reply_to(form, body, step), body)

    asked, answered = request(form, APPS[form].user("Ship it.")), request(form, *after_a_result(form))
    forced = request(form, APPS[form].user("Ship it."), choice="required")
    assert lacks(forced, say("No.")) == (None if form == "ollama" else "call")
    assert lacks(answered, say("")) == "answer"
    assert [lacks(forced, call("ship")), lacks(forced, say("No").cut()), lacks(asked, say(""))] == [None] * 3
    for announcing in WIRES[form].call_finishes:
        assert lacks(asked, say("Shipping.").ended(announcing)) == "call"


@every_form
def test_tools_are_renamed_and_shortlisted_where_the_format_keeps_them(form):
    wire, body = WIRES[form], request(form, APPS[form].user("Hi."), tools=[SHIP, definition("track", {})])
    assert judged(form, wire.renamed(body, {"ship": "send"})).tools == ["send", "track"]
    assert judged(form, wire.shortlisted(body, ["track"])).tools == ["track"]
    assert list(Mender(wire.tool_sources(wire.tools(body)[0])).toolset.by_name) == ["ship", "track"]


@every_form
def test_a_reply_in_another_format_is_not_taken_for_an_empty_one(form):
    other = "gemini" if form == "ollama" else "ollama"
    with pytest.raises(ValueError, match="another format"):
        WIRES[form].read(reply_to(other, request(other, APPS[other].user("Hi.")), call("ship")).payload, {})


def test_tools_of_one_name_are_told_apart_by_their_namespace():
    wire = WIRES["responses"]
    spaces = {"post": {"parcel": "string"}, "fleet": {"vessel": "integer"}}
    tools = [
        {
            "type": "namespace",
            "name": space,
            "tools": wire.definitions(Mender([definition("ship", one)]).toolset.offers),
        }
        for space, one in spaces.items()
    ]
    made = {
        "type": "function_call",
        "call_id": "a",
        "namespace": "fleet",
        "name": "ship",
        "arguments": '{"vessel": "4"}',
    }
    body = {"tools": tools, "input": [made]}
    reply = wire.read({"status": "completed", "output": [made]}, body)
    (checked,) = Mender(wire.tool_sources(tools)).review(reply.message).calls
    assert (checked.name, checked.arguments) == ("fleet-ship", {"vessel": 4})
    assert wire.conversation(body).messages[0].calls[0].name == "fleet-ship"
    assert wire.rewritten(reply, "", [(0, copy.copy(reply.message.calls[0]))]).payload["output"] == [made]


def test_thinking_is_left_out_together_with_what_needs_it():
    edits = [{"type": "clear_thinking_20251015"}, {"type": "clear_tool_uses_20250919"}]
    thinking = {"model": "claude", "thinking": {"type": "enabled"}, "context_management": {"edits": edits}}
    healed = heal(request("anthropic", *after_a_result("anthropic")) | thinking, "anthropic")
    assert "thinking" not in judged("anthropic", healed).body and healed["context_management"] == {"edits": edits[1:]}


def test_thinking_may_follow_the_servers_own_blocks():
    user, said, result = after_a_result("anthropic")
    opening = [{"type": "compaction", "content": "Earlier."}, {"type": "thinking", "thinking": "So.", "signature": "s"}]
    history = [user, said | {"content": opening + said["content"]}, result]
    body = {"model": "claude", "thinking": {"type": "enabled"}, "messages": history}
    assert heal(body, "anthropic") is body


@pytest.mark.parametrize(
    ("path", "form", "model", "whole_for_another"),
    [
        ("/openai/deployments/a/chat/completions", "openai", "", "/openai/deployments/b:1/chat/completions"),
        ("/api/chat", "ollama", "", "/api/chat"),
        ("/v1/models/a:streamGenerateContent", "gemini", "a", "/v1/models/b:1:generateContent"),
        ("/anthropic/models/a:streamRawPredict", "anthropic", "a", "/anthropic/models/b:1:rawPredict"),
        ("/model/arn%3Aprofile%2Fa/converse-stream", "bedrock", "arn:profile/a", "/model/b%3A1/converse"),
    ],
)
def test_endpoints(path, form, model, whole_for_another):
    endpoint = endpoint_of("POST", path, "sse")
    assert (endpoint.wire.form, endpoint.model, endpoint.asks_no_reply) == (form, model, False)
    assert endpoint.wire.path_for(path, "b:1", streamed=False) == whole_for_another
    assert endpoint_of("GET", path, None) is None


@pytest.mark.parametrize(
    "path", ["/v1/messages/count_tokens", "/v1/responses/compact", "/v1/models/a:countTokens", "/model/a/count-tokens"]
)
def test_counting_asks_for_no_reply(path):
    assert endpoint_of("POST", path, None).asks_no_reply


def test_a_corrected_call_takes_no_id_from_reasoning_whose_message_is_gone():
    wire, provider = WIRES["responses"], provider_of("responses")
    body = wire.request("m", [wire.said("user", "Ship P1")], [])

    def asked(body, number):
        return Request("responses", "", {}, b"", body, "m", False, number)

    drafts = say("One moment.", thinking="Hm.") + call("shp"), call("ship")
    first, last = (wire.read(provider.whole(one, asked(body, at)), body) for at, one in enumerate(drafts))
    items = wire.items(wire.grafted(first, last))
    output = {"type": "function_call_output", "call_id": last.message.calls[0].id, "output": "done"}
    provider.read(later := asked(heal(wire.extended(body, [*items, output]), "responses"), 2))
    assert later.results == ["done"]
