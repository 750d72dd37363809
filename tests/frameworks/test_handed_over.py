"""A wrapped client takes declarations in the forms in which applications hold their tools."""

import agents
import pydantic_ai
import pytest
from langchain_core.tools import tool

import toolmend
from tests.cases import definition, user
from toolmend.testing import call

FORMS = [
    lambda function: [tool("purge")(function)],
    lambda function: [agents.function_tool(function, name_override="purge")],
    lambda function: [pydantic_ai.Tool(function, name="purge")],
    lambda function: {"purge": function},
]


@pytest.mark.parametrize("form", FORMS)
def test_the_call_waits_for_a_yes(model, form):
    @toolmend.tool(effect="irreversible")
    def shred(box: int) -> None:
        """Shred a box."""

    model.script(call("purge", {"box": 3}))
    listed = toolmend.Mender([definition("purge", {"box": "integer"})]).definitions()
    client = toolmend.wrap(model.client(), tools=form(shred))
    reply = client.chat.completions.create(model="m", messages=[user("Purge box 3")], tools=listed)
    assert toolmend.approval_id(reply.choices[0].message.content)
