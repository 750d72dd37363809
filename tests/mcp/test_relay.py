import threading

import pytest

from tests.mcp.hosts import MODERN, raw_host, tools_call
from toolmend import Policy
from toolmend.fronts.mcp import catalogue, messages
from toolmend.store import StoreError, ledger


def tool(name, **properties):
    return {
        "name": name,
        "inputSchema": {"type": "object", "properties": {k: {"type": v} for k, v in properties.items()}},
    }


TOOLS = [tool("edit_file", path="string", dryRun="boolean"), tool("orders.cancel", order_id="integer")]
CONFIRM = Policy(tools={"orders.cancel": {"confirm": True, "preview": "Cancel {order_id}?"}})
YES = {"action": "accept", "content": {"confirm": True}}


def error_text(response):
    assert response["result"]["isError"]
    return response["result"]["content"][0]["text"]


def test_what_needs_no_change_passes_byte_for_byte():
    lines = [
        '{"id":1,  "method":"tools/call","params":{"name":"edit_file","arguments":{"path":"订\\u5355"},"x":1.50}}\r\n',
        '{"id":"2","method":"tools/call","params":{"name":"edit_file"},"jsonrpc":"2.0"}\n',
        '{"id":3,"method":"future/thing","params":{"text":"\\ud83d"}}\n',
    ]
    with raw_host(TOOLS) as host:
        for line in lines:
            host.ask(line.encode())
        assert host.server.lines[1:] == [line.encode() for line in lines]
        assert host.server.listings == 1
        for line in b"server noise \xff\n", b'{"method": "notifications/tools/list_changed" }\n':
            host.server.deliver(line)
            assert host.inbox.get() == line


def test_a_mended_call_keeps_the_rest_of_its_request():
    with raw_host(TOOLS) as host:
        echo = host.call("orders_cancel", {"orderId": str(10**25)}, _meta={"progressToken": 7})["result"]["echo"]
    assert echo == {"name": "orders.cancel", "arguments": {"order_id": 10**25}, "_meta": {"progressToken": 7}}


def test_a_doubt_is_told_once_for_each_call():
    with raw_host(TOOLS) as host:
        assert "preview" in error_text(host.call("edit_file", {"path": "a.txt", "preview": True}))
        assert "preview" in error_text(host.call("edit_file", {"path": "b.txt", "preview": True}))
        host.call("edit_file", {"preview": True, "path": "a.txt"})
        assert [call["arguments"]["path"] for call in host.server.calls] == ["a.txt"]


def test_a_fault_never_gets_through():
    with raw_host(TOOLS) as host:
        for _ in range(3):
            assert "integer" in error_text(host.call("orders.cancel", {"order_id": "the last"}))
        assert error_text(host.call("orders.cancel", '{"order_id": 1'))
        assert error_text(host.call("orders.cancel", '{"order_id": 1}{"order_id": 2}'))
        assert "edit_file" in error_text(host.call("launch", {}))
        assert "integer" in host.call("orders.cancel", {"order_id": "x"}, task={})["error"]["message"]
        assert host.server.calls == []


@pytest.mark.parametrize(
    ("page", "server", "unpromised"),
    [
        ({}, {}, 0),
        ({}, {"announces": True, "is_lossless": False}, 0),
        ({"ttlMs": 0}, {"announces": True}, 600),
        ({"ttlMs": 1e-6}, {}, 600),
    ],
)
def test_nothing_is_mended_by_an_old_list(page, server, unpromised, monkeypatch):
    monkeypatch.setattr(catalogue, "UNPROMISED", unpromised)
    with raw_host({"result": {"tools": TOOLS} | page}, **server) as host:
        host.call("edit_file", {})
        host.server.tools = [tool("edit_file", dry_run="string")]
        assert host.call("edit_file", {"dry_run": "true"})["result"]["echo"]["arguments"] == {"dry_run": "true"}


def test_a_list_that_may_not_be_kept_is_asked_for_each_time_and_followed_there_and_back():
    camel, snake = [tool("edit_file", dryRun="boolean")], [tool("edit_file", dry_run="boolean")]
    with raw_host({"result": {"tools": camel, "ttlMs": 0}}) as host:
        for listings, tools in enumerate([camel, camel, snake, snake, camel], 1):
            host.server.tools = {"result": {"tools": tools, "ttlMs": 0}}
            sent = host.call("edit_file", {"DryRun": True})["result"]["echo"]["arguments"]
            assert sent == dict.fromkeys(tools[0]["inputSchema"]["properties"], True)
            assert host.server.listings == listings


def test_a_tool_that_has_just_appeared_unannounced_is_neither_renamed_nor_refused():
    with raw_host(TOOLS) as host:
        host.call("edit_file", {})
        for name in "editFile", "launch":
            host.server.tools = [*TOOLS, tool(name)]
            assert host.call(name, {})["result"]["echo"]["name"] == name


@pytest.mark.parametrize(("page", "server"), [({"ttlMs": 600_000}, {}), ({}, {"announces": True})])
def test_a_list_that_the_server_vouches_for_serves_until_it_says_otherwise(page, server, monkeypatch):
    monkeypatch.setattr(catalogue, "UNPROMISED", 0)
    with raw_host({"result": {"tools": TOOLS} | page}, **server) as host:
        for _ in range(3):
            assert host.call("editFile", {"dry_run": True})["result"]["echo"]["arguments"] == {"dryRun": True}
        assert host.server.listings == 1
        host.server.tools = [tool("edit_file", dry_run="boolean")]
        host.server.deliver(messages.write({"method": "notifications/tools/list_changed"}))
        host.hear()
        assert host.call("editFile", {"dry_run": True})["result"]["echo"]["arguments"] == {"dry_run": True}


@pytest.mark.parametrize("hint", ["notification", "listing"])
def test_a_change_of_list_is_followed(hint):
    with raw_host(TOOLS) as host:
        host.call("edit_file", {"dryRun": True})
        host.server.tools = [tool("edit_file", dry_run="boolean")]
        if hint == "listing":
            host.say({"id": 5, "method": "tools/list"})
        else:
            host.server.deliver(messages.write({"method": "notifications/tools/list_changed"}))
        host.hear()
        assert host.call("edit_file", {"dryRun": True})["result"]["echo"]["arguments"] == {"dry_run": True}


def test_calls_keep_their_order_and_a_cancelled_one_never_arrives():
    with raw_host(TOOLS) as host:
        host.call("edit_file", {})
        host.server.may_list.clear()
        host.say(tools_call("edit-file", {"path": "first"}, 1))
        host.say(tools_call("edit_file", {"path": "cancelled"}, 2))
        host.say(tools_call("edit_file", {"path": "last"}, 3))
        host.say({"method": "notifications/cancelled", "params": {"requestId": 2}})
        assert host.ask({"id": 4, "method": "ping"})["id"] == 4
        host.server.may_list.set()
        assert [host.hear()["id"], host.hear()["id"]] == [1, 3]
        assert [call["arguments"]["path"] for call in host.server.calls[1:]] == ["first", "last"]


@pytest.mark.parametrize("page", [{"error": {"code": -32601}}, {"result": {"tools": [], "nextCursor": "again"}}])
def test_without_a_list_only_guarded_tools_stop(page):
    with raw_host(page, CONFIRM) as host:
        assert host.call("edit_file", {"dry_run": 1})["result"]["echo"]["arguments"] == {"dry_run": 1}
        assert "cannot be checked" in error_text(host.call("orders.cancel", {"order_id": 1}))


def test_a_broken_definition_spoils_no_other():
    broken = [
        None,
        {"name": 5},
        {"name": "odd", "inputSchema": {"type": "object", "properties": {"a": {"$ref": "#/x"}}}},
    ]
    with raw_host([*broken, *TOOLS, *TOOLS]) as host:
        assert host.call("odd", {"a": 1})["result"]["echo"] == {"name": "odd", "arguments": {"a": 1}}
        assert host.call("edit_file", {"dry_run": True})["result"]["echo"]["arguments"] == {"dryRun": True}


def test_what_cannot_be_reviewed_is_refused():
    call = messages.write(tools_call("orders.cancel", {"order_id": 1})).strip()
    with raw_host(TOOLS, CONFIRM) as host:
        for line in b"[%s]" % call, call + call, b"\xff" + call, b"[" * 100_000, call.replace(b'"id":1,', b""):
            assert "error" in host.ask(line + b"\n")
        assert len(host.server.lines) == 1


def test_shadow_mode_changes_nothing_and_records():
    seen = []
    policy = Policy(mode="shadow", tools=CONFIRM.tools, audit={"callback": seen.append})
    with raw_host(TOOLS, policy) as host:
        for name, arguments in ("edit_file", {"dry_run": True}), ("orders.cancel", {"order_id": "x"}):
            assert host.call(name, arguments)["result"]["echo"] == {"name": name, "arguments": arguments}
    assert [(one.code, one.model, one.shadow) for one in seen] == [
        ("key_form", "mcp:desk", True),
        ("wrong_type", "mcp:desk", True),
    ]


@pytest.mark.parametrize(
    ("answer", "runs"),
    [
        ({"result": YES}, 1),
        ({"result": {"action": "accept", "content": {"confirm": False}}}, 0),
        ({"result": {"action": "accept"}}, 0),
        ({"result": YES | {"action": "decline"}}, 0),
        ({"error": {"code": -1, "message": "no"}}, 0),
    ],
)
def test_only_a_yes_runs_a_call_and_only_once(answer, runs):
    with raw_host(TOOLS, CONFIRM) as host:
        question = host.call("orders.cancel", {"order_id": "1004"})
        assert question["params"]["message"].startswith("> Cancel 1004?")
        assert host.ask({"id": question["id"]} | answer)["id"] == 1
        host.say({"id": question["id"], "result": YES})
    assert host.server.calls == [{"name": "orders.cancel", "arguments": {"order_id": 1004}}] * runs


def test_cancelling_a_call_takes_its_question_back():
    with raw_host(TOOLS, CONFIRM) as host:
        question = host.call("orders.cancel", {"order_id": 1004})
        notice = host.ask({"method": "notifications/cancelled", "params": {"requestId": 1}})
        assert notice["params"] == {"requestId": question["id"]}
        host.say({"id": question["id"], "result": YES})
    assert host.server.calls == []


def test_a_request_state_is_good_once_and_for_its_own_call():
    with raw_host(TOOLS, CONFIRM) as host:

        def answer(state, order_id=1004):
            more = {"_meta": MODERN, "requestState": state, "inputResponses": {"toolmend": YES}}
            return host.call("orders.cancel", {"order_id": order_id}, **more)

        state = host.call("orders.cancel", {"order_id": 1004}, _meta=MODERN)["result"]["requestState"]
        assert answer("made up")["result"]["resultType"] == "input_required"
        assert error_text(answer(state, 1005))
        assert error_text(answer(state[:-16] + "0" * 16))
        assert "echo" in answer(state)["result"]
        assert "already been used" in error_text(answer(state))
        assert host.server.calls == [{"name": "orders.cancel", "arguments": {"order_id": 1004}, "_meta": MODERN}]


def test_a_schema_that_changes_while_the_user_decides_voids_the_approval():
    with raw_host(TOOLS, CONFIRM) as host:
        question = host.call("orders.cancel", {"order_id": 1004})
        host.server.tools = [tool("orders.cancel", order_id="integer", refund="boolean")]
        assert "changed" in error_text(host.ask({"id": question["id"], "result": YES}))


@pytest.mark.parametrize("capabilities", [{}, {"elicitation": {"url": {}}}])
def test_a_host_that_cannot_ask_cannot_run_the_tool(capabilities):
    with raw_host(TOOLS, CONFIRM, capabilities) as host:
        assert "elicitation" in error_text(host.call("orders.cancel", {"order_id": 1004}))


def test_a_store_that_hangs_and_fails_stops_only_the_confirmed_call(monkeypatch):
    may_fail = threading.Event()

    def transaction(*_, **__):
        may_fail.wait()
        raise StoreError("down")

    monkeypatch.setattr(ledger.Ledger, "transaction", transaction)
    with raw_host(TOOLS, CONFIRM) as host:
        host.say(tools_call("orders.cancel", {"order_id": 1004}, 9))
        assert host.call("edit_file", {"dry_run": True})["id"] == 1
        may_fail.set()
        assert "not run" in error_text(host.hear())


@pytest.mark.parametrize("key", ["editFile", "edit_files", "edit_fiile"])
def test_a_misspelt_guard_holds(key, caplog):
    with raw_host(TOOLS, Policy(tools={key: {"confirm": True}, "orders.list": {"confirm": True}})) as host:
        assert host.call("edit_file", {"path": "a"})["method"] == "elicitation/create"
        assert "echo" in host.call("orders.cancel", {"order_id": 1}, request_id=2)["result"]
    assert f"no tool {key!r}" in caplog.text


def test_a_neighbours_entry_neither_refuses_a_call_nor_lifts_its_question():
    entry = {"effect": "read", "rules": ["path != 'a'"]}
    with raw_host(TOOLS, Policy(tools={"edit_files": entry})) as host:
        assert "echo" in host.call("edit_file", {"path": "a"})["result"]
    with raw_host(TOOLS, Policy(tools={"edit_files": entry}, approvals={"confirm": "writes"})) as host:
        assert host.call("edit_file", {"path": "b"})["method"] == "elicitation/create"
