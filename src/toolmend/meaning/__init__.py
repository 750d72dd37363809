"""Arguments held against what the user said and what the operator declared."""
