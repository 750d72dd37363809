"""A proxy on a loopback port: in a thread of this process, or as the real command."""

import asyncio
import re
import subprocess
import sys
import threading
from contextlib import contextmanager

from aiohttp import web

from toolmend import Policy
from toolmend.fronts.proxy import make_app


@contextmanager
def running(app):
    loop, runner = asyncio.new_event_loop(), web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1)

    async def start():
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0, backlog=1024).start()

    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    try:
        asyncio.run_coroutine_threadsafe(start(), loop).result()
        yield f"http://127.0.0.1:{runner.addresses[0][1]}"
    finally:
        asyncio.run_coroutine_threadsafe(runner.cleanup(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


def proxy(upstream, policy=None):
    return running(make_app(upstream, policy or Policy()))


@contextmanager
def served(upstream, *options, env=None):
    """Yields the URL and the process."""
    command = [sys.executable, "-m", "toolmend.cli", "serve", "--upstream", upstream, "--port", "0", *map(str, options)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=env) as process:
        try:
            found = next(filter(None, (re.search(r"listening on (\S+)", line) for line in process.stderr)))
            yield found[1], process
        finally:
            process.terminate()
