"""The keys of an object that its schema does not declare. A tool would ignore them unseen.

One that only spells a declared key or path in another way is mended. One that holds a declared value in the wrong place
is a fault, since the call would run without that value. Any other is a doubt.
"""

import keyword
from collections.abc import Iterable
from typing import Any

from toolmend.core.finding import Finding, Kind
from toolmend.core.limits import MAX_DEPTH, MAX_FINDINGS
from toolmend.core.memo import TextMemo
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import Json, Path, leaves, show_path
from toolmend.repair.spelling import closest_first, fold
from toolmend.schema.node import Node

_DEBRIS = LazyPattern(r'</?[\w|]+>|\\(?=_)|^"|[":=]+$')
_FLAG = LazyPattern(r"-[A-Za-z]")
_BETWEEN_STEPS = LazyPattern(r"""["']?\]?(?:\.|\[["']?|\Z)""")
_LONGEST_KEY = 256


def mend_keys(sent: Json, node: Node, path: Path, above: Iterable[str]) -> tuple[Json, list[Finding]]:
    """`sent` under its declared keys, with a finding for each key that was not one.

    `above` are the keys that the enclosing object declares and lacks.
    """
    declared = node.properties
    elsewhere = {key for branch in node.branches for key in branch.properties}
    strays = [key for key in sent if key not in declared and key not in elsewhere]
    names, renamed = _by_spelling(declared), {}
    for spelling, keys in _by_spelling(strays if declared else ()).items():
        if len(keys) == 1 and len(meant := names.get(spelling, [])) == 1 and meant[0] not in sent:
            renamed[keys[0]] = meant[0]
    if node.is_map:
        # `PATH` beside a declared `path` may be an entry in its own right.
        return sent, [_undeclared(key, sent, node, path, Kind.DOUBT) for key in renamed]
    findings = [Finding("key_form", Kind.FORM, (*path, new), before=old, after=new) for old, new in renamed.items()]
    mended = {renamed.get(key, key): value for key, value in sent.items()}
    paths = {key: steps for key in strays if key not in renamed and (steps := _steps(key, node))}
    if paths and (nested := _nested(mended, paths)):
        mended = nested
        findings += (
            Finding("key_flattened", Kind.FORM, path + steps, before=key, after=show_path(steps))
            for key, steps in paths.items()
        )
    is_open = node.invites_keys or any(branch.properties or branch.branches for branch in node.branches)
    left = [key for key in strays if key in mended and (key in paths or not is_open)]
    is_closed = node.keywords.get("additionalProperties") is False
    for key in left[:MAX_FINDINGS]:
        is_fault = is_closed or _is_misplaced(key, mended, node, above)
        findings.append(_undeclared(key, sent, node, path, Kind.FAULT if is_fault else Kind.DOUBT))
    return mended, findings


def _undeclared(key: str, sent: Json, node: Node, path: Path, kind: Kind) -> Finding:
    options = closest_first(key, node.properties)
    return Finding("key_undeclared", kind, (*path, key), before=sent[key], options=options)


def _written_steps(key: str) -> list[str]:
    return [step for step in _BETWEEN_STEPS.split(key) if step] if len(key) <= _LONGEST_KEY else []


def _steps(key: str, node: Node) -> Path:
    """The place that a key such as `lines[0].sku` spells, or none if the schema does not lead there."""
    written = _written_steps(key)
    steps: list[str | int] = []
    for step in written if 1 < len(written) < MAX_DEPTH else ():
        # The entry of a map must come last, since its own name may have a dot.
        is_entry = len(steps) == len(written) - 1 and "object" in node.types and node.invites_keys
        if "array" in node.types and step.isascii() and step.isdigit():
            steps.append(int(step))
        elif step in node.properties or is_entry:
            steps.append(step)
        else:
            return ()
        node = node.child(steps[-1])
    return tuple(steps)


def _nested(sent: Json, paths: dict[str, Path]) -> Json | None:
    """None if a place would get two values, or a list a gap."""
    try:
        whole: Json = _built([(paths.get(key, (key,)), value) for key, value in sent.items()])
    except ValueError:
        return None
    return whole


def _built(places: list[tuple[Path, Any]]) -> Any:
    if len(places) == 1 and not places[0][0]:
        return places[0][1]
    below: dict[str | int, list[tuple[Path, Any]]] = {}
    for steps, value in places:
        if not steps and type(value) is not dict:
            raise ValueError
        for (step, *rest), item in [(steps, value)] if steps else [((key,), item) for key, item in value.items()]:
            below.setdefault(step, []).append((tuple(rest), item))
    if all(type(step) is str for step in below):
        return {step: _built(inner) for step, inner in below.items()}
    if below.keys() != set(range(len(below))):
        raise ValueError
    return [_built(below[index]) for index in range(len(below))]


def _is_misplaced(key: str, sent: Json, node: Node, above: Iterable[str]) -> bool:
    """Whether a stray key spells a declared one, or holds a value that is lacking a level above or below it."""
    if _meet([key, *_written_steps(key)], node.properties):
        return True
    below = []
    for name, child in node.properties.items():
        given = sent[name] if type(sent.get(name)) is dict else {}
        below += [form for inner in child.properties.keys() - given.keys() for form in (inner, f"{name} {inner}")]
    inside = {step for steps, _ in leaves(sent[key]) for step in steps if type(step) is str}
    return _meet([key], [*above, *below]) or _meet(inside, node.properties.keys() - sent.keys())


def _meet(keys: Iterable[str], others: Iterable[str]) -> bool:
    return not set(map(_folded, keys)).isdisjoint(map(_folded, others))


def _by_spelling(keys: Iterable[str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for key in keys:
        groups.setdefault(_folded(key), []).append(key)
    return groups


def _folded(key: str) -> str:
    return _FOLDED[key] if len(key) <= _LONGEST_KEY else key


def _fold_key(key: str) -> str:
    if keyword.iskeyword(bare := key.strip("_")):
        return bare.casefold()  # `from_` is how Python spells a parameter named `from`.
    return key if _FLAG.fullmatch(key) else fold(_DEBRIS.sub("", key))


_FOLDED = TextMemo(_fold_key, budget=2**18)
