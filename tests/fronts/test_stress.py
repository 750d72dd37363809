"""A short run of `benchmarks.stress`."""

import asyncio
import gc

import pytest

from benchmarks import stress
from benchmarks._traffic import model
from tests.fronts.serving import proxy, running
from toolmend import Mender


@pytest.fixture(scope="module")
def upstream():
    with running(model()) as url:
        yield url


def menders():
    gc.collect()
    return sum(type(one) is Mender for one in gc.get_objects())


def test_concurrent_streams_stay_apart_and_tool_lists_do_not_pile_up(upstream):
    with proxy(upstream) as url:
        asyncio.run(stress.crowd(url, 100))
        asyncio.run(stress.churn(url, range(100, 400)))
        full = menders()
        asyncio.run(stress.churn(url, range(400, 700)))
        assert menders() <= full + 16  # An idle connection may still hold its last.


def test_threads_share_a_wrapped_client(upstream):
    stress.wrapped(upstream, range(200))
