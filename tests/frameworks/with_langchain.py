import json

from langchain.agents import create_agent
from langchain_anthropic import ChatAnthropic
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.tools import StructuredTool
from langchain_google_genai import ChatGoogleGenerativeAI
from langchain_groq import ChatGroq
from langchain_openai import AzureChatOpenAI, ChatOpenAI

import toolmend
from tests.frameworks.base import Framework

IN_ORDER = {"max_concurrency": 1, "recursion_limit": 20}


def chat_model(form, url, **options):
    options = {"model": "scripted", "api_key": "none", "max_retries": 0} | options
    if form == "groq":
        return ChatGroq(base_url=url, **options)
    if form == "azure":
        return AzureChatOpenAI(azure_endpoint=url, api_version="2025-04-01-preview", stream_usage=True, **options)
    if form == "anthropic":
        return ChatAnthropic(base_url=url, max_tokens=2048, **options)
    if form == "gemini":
        return ChatGoogleGenerativeAI(base_url=url, **options | {"max_retries": 1})
    return ChatOpenAI(base_url=f"{url}/v1", use_responses_api=form == "responses", stream_usage=True, **options)


class LangChain(Framework):
    is_async = False

    def connect(self, form):
        return toolmend.wrap(chat_model("groq" if self.way == "other" else form, self.model.url), self.policy)

    async def answer(self, model, form, talk, text):
        tools = [_tool(talk, **definition) for definition in talk.tools]
        agent = create_agent(model.model_copy(update=talk.settings(form)), tools, system_prompt=talk.system)
        given = {"messages": [*talk.history, self.user(text)]}
        # Asking for messages is what makes the model stream.
        modes = ["values", "messages"] if talk.stream else ["values"]
        if self.is_async:
            events = [event async for event in agent.astream(given, IN_ORDER, stream_mode=modes)]
        else:
            events = list(agent.stream(given, IN_ORDER, stream_mode=modes))
        talk.history = [value for mode, value in events if mode == "values"][-1]["messages"]
        replies = [message for message in talk.history[len(given["messages"]) :] if message.type == "ai"]
        talk.output_tokens += sum((reply.usage_metadata or {}).get("output_tokens", 0) for reply in replies)
        return "\n\n".join(reply.text for reply in replies if reply.text)

    def user(self, text):
        return HumanMessage(text)

    def calling(self, *calls):
        sound = [{"id": id, "name": name, "args": json.loads(text)} for id, name, text in calls if text.endswith("}")]
        broken = [{"id": id, "name": name, "args": text} for id, name, text in calls if not text.endswith("}")]
        return [AIMessage("", tool_calls=sound, invalid_tool_calls=broken)]

    def results(self, *results):
        return [ToolMessage(text, name=name, tool_call_id=id) for id, name, text in results]


class AsyncLangChain(LangChain):
    is_async = True


def _tool(talk, name, description, parameters):
    return StructuredTool(
        name=name, description=description, args_schema=parameters, func=lambda **given: talk.run_tool(name, given)
    )
