"""What `wrap` and the proxy have in common, through the real clients: context, buttons, rules, opinions and ids."""

import json
import re
from contextlib import ExitStack

import httpx2
import pytest

import toolmend
from tests.cases import definition, user
from tests.conformance.app import ALL_FORMS, APPS, ask
from tests.fronts.serving import proxy
from toolmend import Policy
from toolmend.testing import ScriptedModel, call, error, hang

PARAMETERS = {
    "authenticate": {"pin": "string"},
    "get_order": {"order_id": "string"},
    "cancel": {"order_id": "string"},
    "refund": {"order_id": "string", "amount": "number", "clerk_key": "string"},
}
TOOLS = [definition(name, one, description="For the shop.")["function"] for name, one in PARAMETERS.items()]
ASKED = "My pin is 4417. Refund 250 or 300 on order A-1, or cancel it."
REFUND = call("refund", {"order_id": "A-1", "amount": 250})
REFUNDED = ("refund", {"order_id": "A-1", "amount": 250})
CONFIRM = Policy(tools={"refund": {"effect": "irreversible"}})
CHAT = {"model": "m", "messages": [user(ASKED)], "tools": [{"type": "function", "function": one} for one in TOOLS]}

WAYS = [("wrap", form) for form in ALL_FORMS] + [("proxy", form) for form in ALL_FORMS if form != "bedrock"]
every_way = pytest.mark.parametrize("app", WAYS, ids="-".join, indirect=True)
both_fronts = pytest.mark.parametrize("app", [("wrap", "openai"), ("proxy", "openai")], ids="-".join, indirect=True)


class App:
    """An application with a tool loop of its own."""

    def __init__(self, model, front, form, stream, stack):
        self.model, self.front, self.form, self.stream, self.stack = model, front, form, stream, stack
        self.history = [APPS[form].user(ASKED)]

    def use(self, policy):
        self.policy, self.url = (
            policy,
            self.front == "proxy" and self.stack.enter_context(proxy(self.model.url, policy)),
        )

    def client(self, **scope):
        if not self.url:
            return toolmend.wrap(self.model.client(self.form), self.policy, **scope)
        headers = {f"x-toolmend-{name}": json.dumps(one) if name == "context" else one for name, one in scope.items()}
        keyword = "headers" if self.form in ("gemini", "ollama") else "default_headers"
        return self.model.client(self.form, url=self.url, **{keyword: headers})

    def send(self, tools=TOOLS, **scope):
        self.received = ask(self.form, self.client(**scope), self.history, tools, self.stream)
        self.history += self.received.messages
        return [one[1:] for one in self.received.calls]

    def answer(self, *results):
        pairs = zip(self.received.calls, results, strict=True)
        self.history += APPS[self.form].results(*((id, name, json.dumps(one)) for (id, name, _), one in pairs))


@pytest.fixture(params=[False, True], ids=["whole", "streamed"])
def stream(request):
    return request.param


@pytest.fixture
def app(request, model, stream):
    with ExitStack() as stack:
        yield App(model, *request.param, stream, stack)


@every_way
def test_the_provider_never_learns_of_a_parameter_that_the_context_fills(model, app):
    app.use(Policy(tools={"refund": {"context": {"clerk_key": "key"}}}))
    model.script(call("refund", {"order_id": "A-1", "amount": "lots"}), REFUND, "Refunded.", "Anything else?")
    context = {"key": "k-private"}
    assert app.send(context=context) == [("refund", REFUNDED[1] | {"clerk_key": "k-private"})]
    app.answer("ok")
    app.send(context=context)
    app.history.append(APPS[app.form].user("Thanks"))
    app.send(TOOLS[:1], context=context)
    assert len(model.requests) == 4 and all(b"250" in one.raw for one in model.requests)
    assert not any(word in one.raw for one in model.requests for word in (b"k-private", b"clerk_key"))


@both_fronts
@pytest.mark.parametrize("is_said", [False, True])
def test_nor_of_a_value_that_was_filled_by_its_name_unless_it_was_said(model, app, is_said):
    tools = [definition("cancel", {"account": "string"}, ["account"])["function"]]
    app.use(Policy())
    app.history = [user("Cancel AC-5521" if is_said else "Cancel my account")]
    model.script(call("cancel", {"account": "AC-5521"} if is_said else {}), "Cancelled.")
    assert app.send(tools, context={"account": "AC-5521"}) == [("cancel", {"account": "AC-5521"})]
    app.answer("ok")
    app.send(tools, context={"account": "AC-5521"})
    first, second = model.requests
    assert second.raw.count(b"AC-5521") == 2 * is_said and second.body["tools"] == first.body["tools"]


@pytest.mark.parametrize("path", ["/v1/responses", "/v1/responses/compact", "/v1/responses/input_tokens"])
def test_nor_from_a_request_without_tools(path):
    sent = []

    def provider(request):
        sent.append(request.content)
        return httpx2.Response(200, json={"id": "r", "status": "completed", "output": []})

    made = {"type": "function_call", "call_id": "a", "name": "refund_all", "arguments": '{"who": {"key": "k-private"}}'}
    history = [user(ASKED), made, {"type": "function_call_output", "call_id": "a", "output": "ok"}, user("Sum up")]
    with ScriptedModel() as unused:
        client = unused.client(http_client=httpx2.Client(transport=httpx2.MockTransport(provider)))
    wrapped = toolmend.wrap(client, Policy(tools={"refund_*": {"context": {"who.key": "key"}}}))
    wrapped.post(path.removeprefix("/v1"), body={"model": "m", "input": history}, cast_to=object)
    assert b"refund_all" in sent[0] and b"k-private" not in sent[0]


@every_way
def test_a_button_approves_once_and_may_stay_pressed_through_the_loop(model, app):
    app.use(CONFIRM)
    model.script(REFUND, "Refunded.")
    assert app.send() == []
    approval, asked = toolmend.approval_id(app.received.text), list(app.history)
    assert app.send(approve=approval) == [REFUNDED] and len(model.requests) == 1
    app.answer("ok")
    assert app.send(approve=approval) == [] and app.received.text == "Refunded."
    app.history = asked
    assert app.send(approve=approval) == [] and "already been used" in app.received.text


@both_fronts
def test_a_button_denies_and_serves_only_its_own_user(model, app):
    app.use(CONFIRM)
    model.script(REFUND)
    app.send(principal="ann")
    approval, asked = toolmend.approval_id(app.received.text), list(app.history)
    for scope in ({"principal": "bob", "approve": approval}, {"deny": approval}, {"approve": approval}):
        app.history = list(asked)
        assert app.send(**{"principal": "ann"} | scope) == []
    assert "withdrawn" in app.received.text and len(model.requests) == 1


@both_fronts
def test_headers_name_the_request_and_the_approval(model, app):
    events = []
    app.use(Policy(tools=CONFIRM.tools, audit={"callback": events.append}))
    model.script(call("Refund", REFUNDED[1]), "Hello.")
    create = app.client().chat.completions.with_raw_response.create
    response = create(**CHAT, stream=app.stream).http_response
    text = response.read().decode()
    assert events and {event.request for event in events} == {response.headers["x-toolmend-request"]}
    (approval,) = re.findall(r"^: x-toolmend-approval: (\w+)$", text, re.M) or [response.headers["x-toolmend-approval"]]
    assert f"(confirmation {approval})" in text
    plain = create(model="m", messages=CHAT["messages"], stream=app.stream).http_response
    assert plain.read() and plain.headers["x-toolmend-request"] != response.headers["x-toolmend-request"]


@both_fronts
def test_a_request_that_fails_can_be_traced_too(model, app):
    events = []
    app.use(Policy(loop={"corrections": 0}, audit={"callback": events.append}))
    model.script(call("refund", {"order_id": []}))
    with pytest.raises(Exception, match="corrections ran out") as caught:
        for _ in (stream := app.client().chat.completions.create(**CHAT, stream=app.stream)):
            pass
    response = stream.response if app.stream else getattr(caught.value, "response", None)
    assert events[0].request in (response.headers["x-toolmend-request"] if response else caught.value.__notes__[0])


RULES = Policy(
    records={"order": ["get_order.order_id"]},
    tools={
        "authenticate": {"effect": "read"},
        "get_order": {"effect": "read"},
        "cancel": {"rules": ["order(order_id).status == 'pending'"]},
        "refund": {
            "rules": [
                {"must": "succeeded('authenticate')", "say": "Verify the customer first."},
                {"must": "order(order_id).owner == context.customer", "say": "That order is another's."},
                {"must": "amount <= order(order_id).paid", "say": "At most {order(order_id).paid} was paid."},
            ]
        },
    },
)
ORDER = {"order_id": "A-1", "paid": 400, "status": "delivered", "owner": "C-7"}
SIGN_IN, LOOK_UP = call("authenticate", {"pin": "4417"}), call("get_order", {"order_id": "A-1"})
MORE = call("refund", {"order_id": "A-1", "amount": 300})


def hold_the_four_rules(model, send, answer):
    def told(step, instead="No.", customer="C-7"):
        """What the model hears of a step that must not run."""
        model.script(step, instead)
        released = send(context={"customer": customer})
        assert not any(name in ("refund", "cancel") for name, _ in released)
        return " ".join(model.requests[1].results)

    assert "Verify the customer first." in told(REFUND, SIGN_IN)
    answer({"verified": True})
    assert "get_order" in told(REFUND, LOOK_UP)
    answer(ORDER)
    assert "pending" in told(call("cancel", {"order_id": "A-1"}))
    assert "another's" in told(REFUND, customer="C-8")
    assert "At most 400" in told(REFUND + MORE)
    model.script(REFUND)
    assert send(context={"customer": "C-7"}) == [REFUNDED]
    answer("ok")
    assert "At most" in told(MORE)


@every_way
def test_the_four_rules_hold_also_against_two_parallel_refunds(model, app):
    def send(**scope):
        if len(app.history) > 1 and not app.received.calls:
            app.history.append(APPS[app.form].user(ASKED))
        return app.send(**scope)

    app.use(RULES)
    hold_the_four_rules(model, send, app.answer)


@pytest.mark.parametrize("app", [("wrap", "responses"), ("proxy", "responses")], ids="-".join, indirect=True)
def test_they_hold_with_the_history_on_the_server(model, app):
    previous = {}

    def send(**scope):
        app.received = ask(
            "responses", app.client(**scope), app.history or [user(ASKED)], TOOLS, app.stream, **previous
        )
        previous["previous_response_id"], app.history = app.received.whole.id, []
        return [one[1:] for one in app.received.calls]

    app.use(RULES)
    hold_the_four_rules(model, send, app.answer)


OPINION = {"model": "reviewer"}


@every_way
def test_an_opinion_is_asked_whole_with_the_same_key_and_never_shown(model, app):
    app.use(Policy(second_opinion=OPINION))
    model.script(MORE, "1: DOUBT The smaller sum came first.", REFUND, "1: OK")
    assert app.send() == [REFUNDED] and app.received.text == ""
    assert [(one.model, one.stream) for one in model.requests] == [("scripted", app.stream), ("reviewer", False)] * 2
    keys = {(one.headers.get("authorization", "")[:40], one.headers.get("x-api-key")) for one in model.requests}
    assert len(keys) == 1 and "alt=sse" not in model.requests[1].path


@every_way
def test_an_opinion_that_hangs_is_given_up(model, app):
    app.use(Policy(second_opinion=OPINION | {"seconds": 0.05}))
    model.script(lambda request: hang("1: DOUBT Too late.") if request.model == "reviewer" else REFUND)
    assert app.send() == [REFUNDED]
    model.release()


@both_fronts
def test_an_opinions_usage_is_reported_apart_and_its_headers_are_not_passed_on(model, app):
    app.use(Policy(second_opinion=OPINION))
    model.script(REFUND, error(429, headers={"retry-after": "9"}), REFUND, "1: OK")
    create = app.client().chat.completions.with_raw_response.create
    failed, agreed = (one for _ in range(2) if (one := create(**CHAT, stream=app.stream).http_response).read())
    assert "refund" in failed.text and "retry-after" not in failed.headers
    (usage,) = re.findall(r"opinion-usage: (.+)", agreed.text) or [agreed.headers["x-toolmend-opinion-usage"]]
    assert (tokens := json.loads(usage)["completion_tokens"]) > 0
    if app.url:
        assert f'opinion_usage_total{{count="completion_tokens"}} {tokens}' in httpx2.get(f"{app.url}/metrics").text
