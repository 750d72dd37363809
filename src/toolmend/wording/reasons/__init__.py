"""The catalogue: a sentence for each finding code, and a question for those that go to the user.

Templates may use `{place}`, `{before}`, `{after}`, `{options}` and `{evidence}`. A user may be shown a reason, so
what it tells the model to do is kept apart, in an `Advised`.
"""

from toolmend.wording.reasons import dates, doubts, form, reading, references

REASONS = reading.REASONS | form.REASONS | dates.REASONS | references.REASONS | doubts.REASONS
QUESTIONS = form.QUESTIONS | references.QUESTIONS | doubts.QUESTIONS
