import re
from functools import reduce
from operator import add
from typing import ClassVar

from semantic_kernel import Kernel
from semantic_kernel.connectors.ai import FunctionChoiceBehavior
from semantic_kernel.connectors.ai.anthropic import AnthropicChatCompletion
from semantic_kernel.connectors.ai.chat_completion_client_base import ChatCompletionClientBase
from semantic_kernel.connectors.ai.google.google_ai import GoogleAIChatCompletion
from semantic_kernel.connectors.ai.open_ai import AzureChatCompletion, OpenAIChatCompletion
from semantic_kernel.contents import ChatHistory, ChatMessageContent, FunctionCallContent, FunctionResultContent
from semantic_kernel.functions import KernelFunctionFromMethod, KernelParameterMetadata, kernel_function

from tests.frameworks.base import Framework

SERVICES = {
    "openai": lambda client: OpenAIChatCompletion("scripted", async_client=client),
    "azure": lambda client: AzureChatCompletion(deployment_name="scripted", async_client=client),
    "anthropic": lambda client: AnthropicChatCompletion("scripted", api_key="none", async_client=client),
    "gemini": lambda client: GoogleAIChatCompletion("scripted", client=client),
}


class Custom(ChatCompletionClientBase):
    """A connector as an application would write one."""

    SUPPORTS_FUNCTION_CALLING: ClassVar[bool] = True
    inner: OpenAIChatCompletion

    def get_prompt_execution_settings_class(self):
        return self.inner.get_prompt_execution_settings_class()

    def _update_function_choice_settings_callback(self):
        return self.inner._update_function_choice_settings_callback()

    def _named(self):
        return self.inner.model_copy(update={"ai_model_id": self.ai_model_id})

    def _inner_get_chat_message_contents(self, *args):
        return self._named()._inner_get_chat_message_contents(*args)

    def _inner_get_streaming_chat_message_contents(self, *args):
        return self._named()._inner_get_streaming_chat_message_contents(*args)


class SemanticKernel(Framework):
    def around(self, form, client):
        return SERVICES[form](client)

    def other(self, client):
        return Custom(ai_model_id="scripted", inner=self.around("openai", client))

    def refuses(self, form):
        by_connector = {"anthropic": ["broken arguments", "orphan result"], "gemini": ["broken arguments"]}
        return by_connector.get(form, []) if self.way == "client" else []

    async def answer(self, service, form, talk, text):
        kernel = Kernel()
        for definition in talk.tools:
            _add(kernel, talk, **definition)
        system = ChatMessageContent(role="system", content=talk.system)
        history = ChatHistory(messages=[system, *talk.history, self.user(text)])
        settings = service.instantiate_prompt_execution_settings(function_choice_behavior=FunctionChoiceBehavior.Auto())
        if talk.stream:
            chunks = service.get_streaming_chat_message_content(history, settings, kernel=kernel)
            chunks = [chunk async for chunk in chunks if chunk]
            last = chunks[-1].function_invoke_attempt
            reply = reduce(add, [chunk for chunk in chunks if chunk.function_invoke_attempt == last])
        else:
            reply = await service.get_chat_message_content(history, settings, kernel=kernel)
        talk.history = [*history.messages[1:], reply]
        talk.output_tokens += sum(map(_output_tokens, talk.history))
        # Gemini's connector shows thoughts as text.
        return re.sub(r"^(First|Second|Third|Risky)\.", "", "".join(item.text for item in reply.items))

    def user(self, text):
        return ChatMessageContent(role="user", content=text)

    def calling(self, *calls):
        items = [FunctionCallContent(id=id, name=name, arguments=arguments) for id, name, arguments in calls]
        return [ChatMessageContent(role="assistant", items=items)]

    def results(self, *results):
        made = [FunctionResultContent(id=id, name=name, result=text) for id, name, text in results]
        return [result.to_chat_message_content() for result in made]


def _add(kernel, talk, name, description, parameters):
    plugin, _, short = name.rpartition("-")

    @kernel_function(name="unnamed", description=description)
    def run(**arguments):
        return talk.run_tool(name, arguments)

    described = [
        KernelParameterMetadata(name=key, schema_data=schema, is_required=key in parameters["required"], type_=None)
        for key, schema in parameters["properties"].items()
    ]
    # The kernel's own rules for names are lifted, so that the suite's tools can keep theirs.
    function = kernel.add_function(plugin or short.encode().hex(), KernelFunctionFromMethod(run, parameters=described))
    functions = kernel.plugins[function.plugin_name].functions
    functions[short] = functions.pop("unnamed")
    vars(function.metadata).update(plugin_name=plugin or None, name=short)


def _output_tokens(message):
    usage = message.metadata.get("usage") or {}
    usage = usage if isinstance(usage, dict) else usage.model_dump()
    return usage.get("completion_tokens") or usage.get("output_tokens") or 0
