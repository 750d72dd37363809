"""`toolmend serve`: the proxy."""

import click
from msgspec import structs

from toolmend.cli.options import config_option
from toolmend.core.policy import Policy


@click.command("serve")
@click.option("--upstream", required=True, metavar="URL", help="What the client's base URL was.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8787, show_default=True, help="0 takes a free one.")
@click.option("--workers", type=click.IntRange(1, 256), default=1, show_default=True, help="Processes.")
@click.option("--shadow", is_flag=True, help="Record findings and change nothing.")
@config_option
def command(upstream: str, host: str, port: int, workers: int, shadow: bool, policy: Policy) -> None:
    """Mend tool calls for any client, as a proxy for one provider."""
    from toolmend.fronts.proxy import serve
    from toolmend.store import default_url

    policy = structs.replace(policy, store=policy.store or default_url(), mode="shadow" if shadow else policy.mode)
    shown = f"[{host}]" if ":" in host else host

    def ready(port: int) -> None:
        click.echo(f"toolmend is listening on http://{shown}:{port} ({policy.mode} mode)", err=True)

    serve(upstream, policy, host=host, port=port, workers=workers, ready=ready)
