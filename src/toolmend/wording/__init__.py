"""Everything that toolmend says to a model or a user, in English and Chinese.

Each finding's code has a sentence in `reasons`. A correction is found again by that sentence, so the same finding
must always give the same one. Text that is shown to a user for approval goes through `quoting`.
"""
