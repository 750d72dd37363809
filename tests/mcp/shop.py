"""An MCP server on the official SDK, with one tool on each page. Given a socket's descriptor, it serves HTTP."""

import json
import socket
import sys
from typing import Annotated

import uvicorn
from mcp.server.mcpserver import Context, Elicit, MCPServer, Resolve
from mcp_types import ListToolsResult, ToolAnnotations
from pydantic import BaseModel, Field
from starlette.responses import Response


class Paged(MCPServer):
    async def _handle_list_tools(self, ctx, params):
        tools, at = await self.list_tools(), int((params and params.cursor) or 0)
        return ListToolsResult(tools=tools[at : at + 1], next_cursor=str(at + 1) if tools[at + 1 :] else None)


shop = Paged("shop", log_level="ERROR")
runs = []


class Reason(BaseModel):
    reason: str


@shop.tool(annotations=ToolAnnotations(destructive_hint=True))
def clear_runs() -> str:
    cleared, runs[:] = json.dumps(runs), []
    return cleared


@shop.tool()
def cancel_order(order_id: int) -> str:
    runs.append(["cancel", order_id])
    return "cancelled"


@shop.tool()
def refund_order(order_id: int, why: Annotated[Reason, Resolve(lambda: Elicit("Why?", Reason))]) -> str:
    runs.append(["refund", order_id, why.reason])
    return "refunded"


@shop.tool()
async def add_tool(name: str, context: Context) -> str:
    def added(count: int) -> str:
        return f"{name} {count}"

    shop.add_tool(added, name)
    await context.report_progress(1, 1)
    return "added"


@shop.tool()
def stock(shop_name: Annotated[str, Field(json_schema_extra={"x-mcp-header": "Shop"})], limit: int = 1) -> str:
    return f"{shop_name} {limit}"


@shop.resource("shop://hours")
def hours() -> str:
    return "九点到五点"


def guarded(app):
    async def check(scope, receive, send):
        is_let_in = scope["type"] != "http" or dict(scope["headers"]).get(b"authorization") == b"Bearer open-sesame"
        await (app if is_let_in else Response(status_code=401))(scope, receive, send)

    return check


if __name__ == "__main__":
    if sys.argv[1:]:
        config = uvicorn.Config(guarded(shop.streamable_http_app()), log_level="error")
        uvicorn.Server(config).run([socket.socket(fileno=int(sys.argv[1]))])
    else:
        shop.run()
