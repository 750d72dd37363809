"""What a note says of an option that the user named."""

WANTED = "用户要的"
UNWANTED = "用户不要的"
CHANGE = "增减 {value}，不是新的总数"
UNFILTERED = "没有限定 {name}"
