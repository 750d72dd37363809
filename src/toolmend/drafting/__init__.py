"""A first policy, drafted from tool definitions and logs, for `toolmend init`.

    survey, outline   the first reading of the logs: the tools, and how their arguments and results are built
    records           which results show the things that arguments name
    shapes            the rules that might hold, from those outlines
    trial             the second reading: each rule against each logged call, and which the evidence supports
    page              all of it as commented TOML

Only names of tools, parameters and fields, and a record's states, reach the page.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from toolmend.drafting.page import page_of
from toolmend.drafting.records import Kinds
from toolmend.drafting.survey import Survey
from toolmend.drafting.trial import Trial
from toolmend.languages import ENGLISH, Language
from toolmend.logs import read_logs


def draft(tools: Any, logs: Sequence[Path], complain: Callable[[str], None], language: Language = ENGLISH) -> str:
    """With None for `tools`, they are those of the logs. `complain` is told of each part that cannot be read."""
    survey = Survey(tools, complain)
    for transcript in read_logs(logs, complain) if logs else ():
        survey.add(transcript)
    kinds = Kinds(survey)
    trial = Trial(survey, kinds)
    for transcript in read_logs(logs, lambda _: None) if logs else ():
        trial.add(transcript)
    return page_of(survey, kinds, trial.verdicts(), language.wording.init)
