"""Ranking by meaning, with any embedding model."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from toolmend.core.errors import DefinitionError
from toolmend.routing.calibration import Embedder
from toolmend.routing.profile import Profile
from toolmend.text.words import words_of

# One model scores unrelated texts 0.05 and another 0.75. These pairs show where a model's "unrelated" and "fits" lie.
_GAUGE = {
    "Will I need a coat in Oslo tomorrow?": "get forecast: Gives the weather forecast for a city. city, day",
    "Can you move my dentist visit to Friday?": "reschedule event: Changes the time of a calendar event. event, start",
    "How much is 80 pounds in yen?": "convert money: Converts an amount between currencies. amount, source, target",
    "I'd like to hear some quiet jazz.": "play music: Plays a song, artist or genre on a speaker. query, device",
    "Where is my parcel right now?": "track shipment: Shows the delivery status of a package. tracking number",
    "Please tell Ana that the report is ready.": "send message: Sends a text message to a contact. recipient, body",
    "Find me recent studies on coral bleaching.": "search papers: Searches academic publications. keywords, year",
    "I need a quick dinner with eggs and rice.": "suggest recipe: Finds recipes for given ingredients. ingredients",
    "Could you get rid of the old log files?": "delete file: Removes a file from the disk. path",
    "What are the roots of x squared minus four?": "solve equation: Solves an algebraic equation. equation, variable",
    "Help me get a seat to Lima next month.": "book flight: Reserves a plane ticket. origin, destination, date",
    "I forgot how to sign in to my account.": "reset password: Emails a link for choosing a new password. user",
}


class SemanticIndex:
    def __init__(self, profiles: Sequence[Profile], embedder: Embedder) -> None:
        self._embedder = embedder
        passages = [_passages(profile) for profile in profiles]
        vectors = self._embed([*_GAUGE, *_GAUGE.values(), *(text for texts in passages for text in texts)])
        requests, tools, self._vectors = np.split(vectors, [len(_GAUGE), 2 * len(_GAUGE)])
        self._starts = np.cumsum([0, *map(len, passages)])[:-1]
        similarities = requests @ tools.T
        self._unrelated = float(similarities[~np.eye(len(_GAUGE), dtype=bool)].mean())
        self._span = float(similarities.diagonal().mean()) - self._unrelated
        if self._span < 1e-4:
            raise DefinitionError("the embedder does not tell related English texts from unrelated ones")
        self._reads_tools = 2 * np.count_nonzero(self._vectors.any(axis=1)) > len(self._vectors)

    def similarities(self, text: str) -> NDArray[Any] | None:
        """For each tool, about 0 if it is unrelated and 1 if it fits. None if the model cannot read either side."""
        if not self._reads_tools or not (vector := self._embed([text])[0]).any():
            return None
        best = np.maximum.reduceat(self._vectors @ vector, self._starts)
        return (best - self._unrelated) / self._span

    def _embed(self, texts: Sequence[str]) -> NDArray[Any]:
        vectors = np.asarray(self._embedder(texts), dtype=np.float32)
        if vectors.ndim != 2 or len(vectors) != len(texts) or not np.isfinite(vectors).all():
            raise DefinitionError(f"the embedder must give one vector of numbers for each of {len(texts)} texts")
        return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)  # type: ignore[no-any-return]


def _passages(profile: Profile) -> list[str]:
    """The tool as a whole, and each of its examples. The closest one speaks for it."""
    name, parameters = (" ".join(words_of(text)) for text in (profile.name, profile.parameters))
    whole = f"{name}: {profile.description} {parameters} {profile.values} {profile.details}"
    return [whole.strip(), *profile.examples.splitlines()]
