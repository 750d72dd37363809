"""`python -m benchmarks [TOPIC...]`: toolmend beside its peers. Exits 1 if a ratio misses its target."""

import os
import pkgutil
import sys
from importlib import import_module
from pathlib import Path

os.environ |= {"LANGSMITH_TRACING": "false", "OPENAI_AGENTS_DISABLE_TRACING": "1", "OTEL_SDK_DISABLED": "true"}


def show(amount: float, unit: str) -> str:
    if unit != "s":
        return f"{amount:.0f} {unit}"
    return f"{amount * 1e6:.1f} µs" if amount < 1e-3 else f"{amount * 1e3:.1f} ms"


def main(topics: list[str]) -> int:
    modules = (module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]))
    missed = False
    print("| Case | toolmend | Peer | Peer's | Ratio | Target |\n|---|---|---|---|---|---|")
    for topic in topics or [name for name in modules if name not in ("timing", "stress") and not name.startswith("_")]:
        if topic == "forge" and sys.version_info < (3, 12):
            print("forge is left out: it needs Python 3.12", file=sys.stderr)
            continue
        for row in import_module(f"benchmarks.{topic}").measure():
            missed |= row.missed
            target = f"{row.target or ''}{' MISSED' * row.missed}"
            cells = row.case, show(row.ours, row.unit), row.peer, show(row.theirs, row.unit), f"{row.ratio:.2f}", target
            print("|", " | ".join(cells), "|", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
