"""Reliable LLM tool calls: run them, mend them, correct the model or ask the user."""
