"""What a time means, in a fact."""

OR = " 或 "
RANGE = "{start} 至 {end}（含）"
SINCE = "{start} 起"
UNTIL = "截至 {end}（含）"
LASTING = "从 {start} 算起，到 {end}"
