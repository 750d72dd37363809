import json

from agents import (
    Agent,
    FunctionTool,
    ModelSettings,
    OpenAIChatCompletionsModel,
    OpenAIResponsesModel,
    Runner,
    set_tracing_disabled,
)

from tests.conformance.app import Responses
from tests.frameworks.base import Framework

set_tracing_disabled(True)


class OpenAIAgents(Framework, Responses):
    def around(self, form, client):
        kind = OpenAIResponsesModel if form == "responses" else OpenAIChatCompletionsModel
        return kind("scripted", client)

    def other(self, client):
        return type("Custom", (OpenAIChatCompletionsModel,), {})("scripted", client)

    async def answer(self, model, form, talk, text):
        tools = [_tool(talk, **definition) for definition in talk.tools]
        settings = ModelSettings(include_usage=True)
        agent = Agent("clerk", instructions=talk.system, tools=tools, model=model, model_settings=settings)
        items = [*talk.history, self.user(text)]
        if talk.stream:
            result = Runner.run_streamed(agent, items)
            async for _ in result.stream_events():
                pass
        else:
            result = await Runner.run(agent, items)
        talk.history = result.to_input_list()
        talk.output_tokens += result.context_wrapper.usage.output_tokens
        return result.final_output


def _tool(talk, name, description, parameters):
    async def run(context, arguments):
        return talk.run_tool(name, json.loads(arguments))

    return FunctionTool(name, description, parameters, run, strict_json_schema=False)
