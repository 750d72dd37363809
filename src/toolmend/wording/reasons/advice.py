"""A reason that goes on to tell the model what to do."""

from toolmend.core.language import Phrase


class Advised(Phrase, frozen=True):
    """`en` and `zh` say what was noticed, which a user may be shown as well. The advice is for the model alone."""

    advice: Phrase

    @property
    def in_full(self) -> Phrase:
        return Phrase(f"{self.en} {self.advice.en}", self.zh + self.advice.zh)
