"""Puts the templates of `languages/*/wording/` together into corrections and questions.

Text from a model or a tool goes through `text.quoting` before a user sees it.
"""
