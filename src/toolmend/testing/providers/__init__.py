"""One module for each provider: how it reads a request, what it refuses, and how it answers."""
