from groq import AsyncGroq
from pydantic_ai import Agent, Tool
from pydantic_ai.messages import (
    ModelRequest,
    ModelResponse,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.models.anthropic import AnthropicModel
from pydantic_ai.models.google import GoogleModel
from pydantic_ai.models.groq import GroqModel
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
from pydantic_ai.providers.anthropic import AnthropicProvider
from pydantic_ai.providers.azure import AzureProvider
from pydantic_ai.providers.google import GoogleProvider
from pydantic_ai.providers.groq import GroqProvider
from pydantic_ai.providers.openai import OpenAIProvider

from tests.frameworks.base import Framework

MODELS = {
    "openai": lambda client: OpenAIChatModel("scripted", provider=OpenAIProvider(openai_client=client)),
    "azure": lambda client: OpenAIChatModel("scripted", provider=AzureProvider(openai_client=client)),
    "responses": lambda client: OpenAIResponsesModel("scripted", provider=OpenAIProvider(openai_client=client)),
    "anthropic": lambda client: AnthropicModel("scripted", provider=AnthropicProvider(anthropic_client=client)),
    "gemini": lambda client: GoogleModel("scripted", provider=GoogleProvider(client=client)),
}


class PydanticAI(Framework):
    def around(self, form, client):
        return MODELS[form](client)

    def other(self, client):
        groq = AsyncGroq(api_key="none", base_url=self.model.url, max_retries=0)
        return GroqModel("scripted", provider=GroqProvider(groq_client=groq))

    def refuses(self, form):
        return ["unanswered call"]

    async def answer(self, model, form, talk, text):
        settings = {"max_tokens": 2048} | {f"anthropic_{key}": value for key, value in talk.settings(form).items()}
        tools = [_tool(talk, **definition) for definition in talk.tools]
        agent = Agent(model, instructions=talk.system, tools=tools, model_settings=settings)
        if talk.stream:
            async with agent.run_stream_events(text, message_history=talk.history) as events:
                result = [event async for event in events][-1].result
        else:
            result = await agent.run(text, message_history=talk.history)
        talk.history = result.all_messages()
        talk.output_tokens += result.usage.output_tokens
        return result.output

    def user(self, text):
        return ModelRequest([UserPromptPart(text)])

    def calling(self, *calls):
        return [ModelResponse([ToolCallPart(name, arguments, id) for id, name, arguments in calls])]

    def results(self, *results):
        return [ModelRequest([ToolReturnPart(name, text, id) for id, name, text in results])]


def _tool(talk, name, description, parameters):
    async def run(**arguments):
        return talk.run_tool(name, arguments)

    return Tool.from_schema(run, name, description, parameters)
