"""Ranking tools for a request, and deciding whether to pick one, ask the user, or say that none fits."""

from toolmend.routing.calibration import Basis, Embedder
from toolmend.routing.router import Candidate, Decision, Route, Router

__all__ = ["Basis", "Candidate", "Decision", "Embedder", "Route", "Router"]
