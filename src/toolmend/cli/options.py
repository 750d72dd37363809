"""Options that several commands share."""

import sys
from pathlib import Path

import click

from toolmend.core.policy import Policy
from toolmend.files import load_policy


def policy_at(path: Path) -> Policy:
    # A policy's `checks` are modules beside it or in this folder, neither of which a command has on its path.
    sys.path += [str(path.resolve().parent), str(Path.cwd())]
    return load_policy(path)


def _load(context: click.Context, parameter: click.Parameter, path: Path | None) -> Policy:
    return policy_at(path) if path else Policy()


config_option = click.option(
    "--config", "policy", type=click.Path(path_type=Path), callback=_load, metavar="FILE", help="A TOML policy."
)
tools_option = click.option(
    "--tools", "source", required=True, metavar="SOURCE", help="A JSON file, or a Python file or module."
)
embeddings_option = click.option(
    "--embeddings", metavar="MODEL", help="A hub name, a folder, or 'default'. Overrides the policy's."
)
words_argument = click.argument("words", nargs=-1, metavar="[TEXT | --jsonl [FILE]]")
