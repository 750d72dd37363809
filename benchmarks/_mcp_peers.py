"""`server COUNT [TTL]` is an MCP server that does no work. `relay COMMAND...` is a plain pass-through on the SDK."""

import json
import sys


def serve(count, lifetime=None):
    properties = {"text": {"type": "string"}, "limit": {"type": "integer"}, "dryRun": {"type": "boolean"}}
    schema = {"type": "object", "properties": properties, "required": ["text"]}
    tools = [{"name": f"tool_{n}", "description": f"Does job {n}.", "inputSchema": schema} for n in range(count)]
    listed = {"tools": tools} | ({} if lifetime is None else {"ttlMs": lifetime})
    for line in sys.stdin:
        request = json.loads(line)
        text = request["params"].get("arguments", {}).get("text")
        result = listed if request["method"] == "tools/list" else {"content": [{"type": "text", "text": text}]}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)


async def relay(command):
    import anyio
    from mcp import StdioServerParameters, stdio_client, stdio_server

    async def pump(source, sink):
        async for message in source:
            await sink.send(message)

    parameters = StdioServerParameters(command=command[0], args=command[1:])
    async with stdio_client(parameters) as server, stdio_server() as host, anyio.create_task_group() as group:
        group.start_soon(pump, server[0], host[1])
        await pump(host[0], server[1])
        await host[1].aclose()
        group.cancel_scope.cancel()


if __name__ == "__main__":
    if sys.argv[1] == "server":
        serve(*map(int, sys.argv[2:]))
    else:
        import asyncio

        asyncio.run(relay(sys.argv[2:]))
