"""What a note says of an option that the user named."""

WANTED = "用户要的"
UNWANTED = "用户不要的"
UNFILTERED = "没有限定 {name}"
