"""Sentence embeddings from an ONNX model on the Hugging Face hub or in a folder, with tool vectors kept on disk."""

import hashlib
import json
import logging
import os
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from toolmend.core.errors import DefinitionError, MissingExtra
from toolmend.core.policy import Policy
from toolmend.routing import Embedder

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_WEIGHTS = ("onnx/model.onnx", "model.onnx")
_POOLING = "1_Pooling/config.json"
_MOST_TOKENS = 128
_MOST_UNKNOWN = 0.2
"""A model that has no token for more of a text than this cannot read its language."""
_MOST_VECTORS = 100_000
_log = logging.getLogger("toolmend")


def load_embedder(
    model: str | os.PathLike[str] = "default", *, cache: str | os.PathLike[str] | None = None
) -> Embedder:
    """
    Args:
        model: A hub name or a folder, with `tokenizer.json` and `onnx/model.onnx` or `model.onnx`.
        cache: The folder for tool vectors, if not the user's cache folder.
    """
    try:
        from platformdirs import user_cache_path

        loaded = _load(DEFAULT_MODEL if model == "default" else os.fspath(model))
    except ImportError:
        raise MissingExtra("Routing with embeddings", "embeddings") from None
    return _Cached(loaded, Path(cache or user_cache_path("toolmend")) / "vectors.db")


def embedder_for(policy: Policy) -> Embedder | None:
    return None if policy.routing.embeddings is None else load_embedder(policy.routing.embeddings)


class _Model:
    def __init__(self, name: str) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        vocabulary, weights = _find(name, "tokenizer.json"), _find(name, *_WEIGHTS)
        pooling = None
        with suppress(DefinitionError):  # Exports often lack it, and then take the mean.
            pooling = _find(name, _POOLING)
        try:
            self._tokenizer = Tokenizer.from_file(str(vocabulary)).compile()
            self._session = onnxruntime.InferenceSession(str(weights), providers=["CPUExecutionProvider"])
            self._first_token = bool(pooling and json.loads(pooling.read_bytes()).get("pooling_mode_cls_token"))
        except Exception as error:  # Both libraries raise errors with no narrower base.
            raise DefinitionError(f"embeddings: cannot load {name!r}: {error}") from None
        self._truncation = Truncation(max_length=_MOST_TOKENS)
        self._unknown = {self._tokenizer.token_to_id(token) for token in ("[UNK]", "<unk>")}
        self._inputs = [one.name for one in self._session.get_inputs()]
        stat = weights.stat()
        self.identity = f"{weights.resolve()} {stat.st_size} {stat.st_mtime_ns} {self._first_token}"

    def embed(self, text: str) -> Any:
        """One text at a time: on a CPU, the padding in a batch costs more than the batch saves."""
        import numpy as np

        whole = text.encode(errors="replace").decode()  # The tokenizer refuses a lone surrogate.
        tokens = self._tokenizer.encode(whole, padding=None, truncation=self._truncation).ids
        ids = np.array([tokens], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {name: inputs[name] for name in self._inputs})[0][0]
        vector = states if states.ndim == 1 else states[0] if self._first_token else states.mean(axis=0)
        readable = sum(token in self._unknown for token in tokens) <= _MOST_UNKNOWN * len(tokens)
        return vector.astype(np.float32) * readable


_load = lru_cache(maxsize=2)(_Model)


def _find(model: str, *files: str) -> Path:
    """The first of `files` that the model has. What was downloaded before is used without asking the hub."""
    failure = f"found no folder or hub model {model!r} with {' or '.join(files)}"
    if (folder := Path(model).expanduser()).is_dir():
        if found := [folder / file for file in files if (folder / file).is_file()]:
            return found[0]
        raise DefinitionError(f"embeddings: {failure}")
    from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

    for file in files:
        try:
            known = try_to_load_from_cache(model, file)
            if known is None or isinstance(known, str):
                return Path(known or hf_hub_download(model, file))
        except (errors.RemoteEntryNotFoundError, errors.RepositoryNotFoundError, errors.HFValidationError):
            continue
        except OSError as error:
            failure = f"cannot download {' or '.join(files)} of {model!r}: {error}"
    raise DefinitionError(f"embeddings: {failure}")


class _Cached:
    """Catalogues come as many texts and are kept. A request comes alone, and is the user's, so it never is."""

    def __init__(self, model: _Model, path: Path) -> None:
        self._model, self._path = model, path

    def __call__(self, texts: Sequence[str]) -> list[Any]:
        if len(texts) > 1:
            try:
                return self._through_cache(texts)
            except (sqlite3.Error, OSError) as error:
                _log.warning("tool vectors are not cached in %s: %s", self._path, error)
        return [self._model.embed(text) for text in texts]

    def _through_cache(self, texts: Sequence[str]) -> list[Any]:
        import numpy as np

        self._path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self._path)) as db:
            db.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
            vectors, added = [], []
            for text in texts:
                key = hashlib.sha256(f"{self._model.identity}\n{text}".encode(errors="replace")).digest()
                row = db.execute("SELECT vector FROM vectors WHERE key = ?", (key,)).fetchone()
                vectors.append(np.frombuffer(row[0], np.float32) if row else self._model.embed(text))
                if not row:
                    added.append((key, vectors[-1].tobytes()))
            if added:
                with db:
                    db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", added)
                    db.execute(
                        "DELETE FROM vectors WHERE rowid <= (SELECT max(rowid) FROM vectors) - ?", (_MOST_VECTORS,)
                    )
        return vectors
