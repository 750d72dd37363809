import asyncio
from importlib import import_module

import openai
import pytest

from tests.conformance.app import FORMS
from toolmend import Agent, AsyncAgent, tool
from toolmend.testing import ScriptedModel

HTTPX = import_module(openai.DefaultHttpxClient.__base__.__module__.partition(".")[0])
"""The HTTP library of this release of the SDK."""


@tool(effect="read")
def ping() -> str:
    return "pong"


def echo(request):
    return " | ".join(request.results)


def api_of(form):
    return "responses" if form == "responses" else "chat"


@pytest.fixture(scope="package")
def model():
    with ScriptedModel() as model:
        yield model


@pytest.fixture(scope="package")
def clients(model):
    return {form: model.client(form) for form in (*FORMS, "azure")}


@pytest.fixture
def agent(clients):
    def build(*tools, form="openai", model="scripted", **options):
        return Agent(clients[form], model=model, tools=tools, api=api_of(form), **options)

    return build


@pytest.fixture(params=["sync", "async"])
def run(request, model, agent):
    """One request to an Agent of either kind."""

    async def run_async(*tools, **options):
        async with model.client(asynchronous=True) as client:
            return await AsyncAgent(client, model="scripted", tools=tools, **options).run("Go on.")

    if request.param == "async":
        return lambda *tools, **options: asyncio.run(run_async(*tools, **options))
    return lambda *tools, **options: agent(*tools, **options).run("Go on.")
