"""What a time means, in a fact."""

OR = " or "
RANGE = "{start} to {end}, inclusive"
SINCE = "{start} onwards"
UNTIL = "up to and including {end}"
LASTING = "until {end}, counted from {start}"
