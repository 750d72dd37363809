"""The proxy's processes: one, or several on one listening socket."""

import asyncio
import gc
import logging
import multiprocessing
import os
import signal
import socket
import tempfile
import time
from collections.abc import Callable
from contextlib import closing, suppress
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

from aiohttp import web
from prometheus_client.multiprocess import mark_process_dead

from toolmend.core.errors import DefinitionError
from toolmend.core.policy import Policy
from toolmend.fronts.proxy.app import make_app
from toolmend.fronts.proxy.metrics import SHARED_FOLDER
from toolmend.fronts.proxy.targets import Targets
from toolmend.store import Store, StoreError

_BACKLOG = 2048
_STOPS = (signal.SIGINT, signal.SIGTERM)
_log = logging.getLogger("toolmend")


def serve(upstream: str, policy: Policy, *, host: str, port: int, workers: int, ready: Callable[[int], None]) -> None:
    """Until SIGINT or SIGTERM. `ready` gets the port once connections are accepted."""
    Targets(upstream, policy.proxy)
    _set_up()
    try:
        with closing(Store(policy)) as store:
            store.check()
    except StoreError as error:
        _log.error("the store cannot be used, so calls that need approval will not run: %s", error)
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except OSError as error:
        raise DefinitionError(
            f"cannot listen on {host}:{port}: {os.strerror(error.errno) if error.errno and error.errno > 0 else error}"
        ) from None
    with listener:
        ready(listener.getsockname()[1])
        if workers == 1:
            _work(upstream, policy, listener)
        else:
            _supervise(upstream, policy, listener, workers)


def _set_up() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    with suppress(ImportError, ValueError, OSError):
        import resource

        # Each stream takes two sockets, and the usual soft limit is 1,024.
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2**16 if hard < 0 else min(hard, 2**16)), hard))


def _work(upstream: str, policy: Policy, listener: socket.socket) -> None:
    async def run() -> None:
        loop, stop = asyncio.get_running_loop(), asyncio.Event()
        for number in _STOPS:
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
        if parent := multiprocessing.parent_process():
            loop.add_reader(parent.sentinel, stop.set)
        app, patience = make_app(upstream, policy), policy.proxy.shutdown_seconds
        # aiohttp waits this long twice: for requests to end, and again once it has asked them to.
        runner = web.AppRunner(app, handler_cancellation=True, access_log=None, shutdown_timeout=patience / 2)
        await runner.setup()
        await web.SockSite(runner, listener, backlog=_BACKLOG).start()
        gc.freeze()  # A full collection would otherwise walk every imported module while requests wait.
        await stop.wait()
        if parent:
            loop.remove_reader(parent.sentinel)
        await runner.cleanup()

    _set_up()
    asyncio.run(run())


def _supervise(upstream: str, policy: Policy, listener: socket.socket, count: int) -> None:
    def started() -> BaseProcess:
        worker = multiprocessing.get_context("spawn").Process(target=_work, args=(upstream, policy, listener))
        worker.start()
        return worker

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with tempfile.TemporaryDirectory(prefix="toolmend-") as folder:
        os.environ[SHARED_FOLDER] = folder
        workers: list[BaseProcess] = []
        with suppress(KeyboardInterrupt):
            while True:
                while len(workers) < count:
                    workers.append(started())
                wait([worker.sentinel for worker in workers])
                for worker in [one for one in workers if not one.is_alive()]:
                    _log.error("a worker ended with status %s, and is started again", worker.exitcode)
                    mark_process_dead(worker.pid, folder)  # type: ignore[no-untyped-call]
                    workers.remove(worker)
                time.sleep(0.5)
        for number in _STOPS:
            signal.signal(number, signal.SIG_IGN)
        listener.close()
        for worker in workers:
            worker.terminate()
        for worker in workers:
            worker.join()
