"""Every front behind one interface. To add one, write a `Front` and list it in `FRONTS`."""

import asyncio
import threading
from dataclasses import dataclass, field

import toolmend
from tests.conformance.app import ALL_FORMS, APPS, FORMS


class Exhausted(Exception):
    """However the front says that corrections ran out."""


@dataclass
class Talk:
    """One user's conversation with an application."""

    tools: list
    system: str
    stream: bool
    history: list = field(default_factory=list)
    thinks: bool = False
    name: str = field(default_factory=lambda: str(next(_NUMBERS)))
    ran: list = field(default_factory=list)
    """The name and arguments of each call that reached a tool."""
    output_tokens: int = 0
    model: str = "scripted"
    received: list = field(default_factory=list)
    """What the SDK gave, where the application has the loop."""

    def run_tool(self, name, arguments):
        self.ran.append((name, arguments))
        return "TOOL RAN"

    def settings(self, form):
        thinking = {"thinking": {"type": "enabled", "budget_tokens": 1024}}
        spelled = {"anthropic": thinking, "bedrock": {"additionalModelRequestFields": thinking}}
        return spelled.get(form, {}) if self.thinks else {}


_API_KEY = {"Authorization": "Bearer none"}
_NUMBERS = iter(range(10**9))


class Front:
    forms = FORMS
    asynchronous = False

    def __init__(self, model, policy):
        self.model, self.policy = model, policy
        self._runner, self._clients = asyncio.Runner(), {}

    def say(self, form, talk, text):
        """What the user sees in answer to `text`."""
        if form not in self._clients:
            self._clients[form] = self.connect(form)
        try:
            return self._runner.run(self.answer(self._clients[form], form, talk, text))
        except Exception as error:
            if isinstance(error, toolmend.CorrectionsExhausted) or "corrections ran out" in str(error):
                raise Exhausted from error
            raise

    def connect(self, form):
        return self.model.client(form, asynchronous=self.asynchronous)

    async def answer(self, client, form, talk, text):
        """The application's own loop, for fronts that leave it to the application."""
        app, shown = APPS[form], []
        talk.history.append(app.user(text))
        for _ in range(5):
            reply = await app.ask(
                client, talk.history, talk.tools, talk.stream, talk.system, talk.model, **talk.settings(form)
            )
            talk.history += reply.messages
            talk.received.append(reply.whole)
            talk.output_tokens += reply.output_tokens or 0
            shown.append(reply.text)
            if not reply.calls:
                return "\n\n".join(filter(None, shown))
            talk.history += app.results(*[(id, name, talk.run_tool(name, value)) for id, name, value in reply.calls])
        raise AssertionError("the loop does not end")

    def close(self):
        if self.asynchronous:
            for client in self._clients.values():
                if close := getattr(client, "aclose", None) or getattr(client, "close", None):  # Old Ollama has none.
                    self._runner.run(close())
        self._runner.close()


class Wrap(Front):
    forms = ALL_FORMS

    def connect(self, form):
        return toolmend.wrap(super().connect(form), self.policy)


class Proxy(Front):
    forms = ALL_FORMS

    def __init__(self, model, policy):
        from aiohttp import web

        from toolmend.fronts.proxy import make_app

        super().__init__(model, policy)
        self._loop = asyncio.new_event_loop()
        self._server = web.AppRunner(make_app(model.url, policy), handler_cancellation=True)
        self._loop.run_until_complete(self._server.setup())
        self._loop.run_until_complete(web.TCPSite(self._server, "127.0.0.1", 0).start())
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def connect(self, form):
        client = self.model.client(form, url=f"http://127.0.0.1:{self._server.addresses[0][1]}")
        if form == "bedrock":
            # A signature covers the host and the body, so only an API key can pass a proxy.
            client.meta.events.register("before-send", lambda request, **_: request.headers.update(_API_KEY))
        return client

    def close(self):
        super().close()
        asyncio.run_coroutine_threadsafe(self._server.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()


class Agent(Front):
    def __init__(self, model, policy):
        super().__init__(model, policy)
        self._agents = {}

    async def answer(self, client, form, talk, text):
        if talk.name not in self._agents:
            self._agents[talk.name] = toolmend.Agent(
                client,
                model=talk.model,
                tools=[_tool(talk, **definition) for definition in talk.tools],
                policy=self.policy,
                api="responses" if form == "responses" else "chat",
                system=talk.system,
                history=talk.history,
                settings=talk.settings(form),
            )
        agent = self._agents[talk.name]
        if talk.stream:
            stream = agent.stream(text, conversation=talk.name)
            shown = "".join([piece async for piece in stream] if self.asynchronous else stream)
            result = stream.result
        else:
            result = agent.run(text, conversation=talk.name)
            result = await result if self.asynchronous else result
            shown = result.text
        usage = result.usage or {}
        talk.output_tokens += sum(
            usage.get(key, 0) for key in ("completion_tokens", "output_tokens", "candidatesTokenCount")
        )
        return shown


def _tool(talk, name, description, parameters):
    return toolmend.Tool(name, description, parameters, function=lambda **arguments: talk.run_tool(name, arguments))


class AsyncWrap(Wrap):
    forms = (*FORMS, "ollama")
    asynchronous = True


class AsyncAgent(Agent):
    asynchronous = True


FRONTS = {"wrap": Wrap, "async wrap": AsyncWrap, "agent": Agent, "async agent": AsyncAgent, "proxy": Proxy}
