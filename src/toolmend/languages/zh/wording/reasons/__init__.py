"""For each finding's code: what was noticed, any advice for the model alone, and any question for the user.

Templates may use `{place}`, `{before}`, `{after}`, `{options}` and `{evidence}`. A correction is found again by its
sentence, so none may hold anything that changes between two tries.
"""

from toolmend.languages.zh.wording.reasons import dates, form, history, reading, references, review, rules, values

_PARTS = (dates, form, history, reading, references, review, rules, values)

REASONS: dict[str, str] = {code: text for part in _PARTS for code, text in part.REASONS.items()}
ADVICE: dict[str, str] = {code: text for part in _PARTS for code, text in part.ADVICE.items()}
QUESTIONS: dict[str, str] = {code: text for part in _PARTS for code, text in part.QUESTIONS.items()}
