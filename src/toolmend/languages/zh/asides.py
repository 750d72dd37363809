"""What marks a clause as background to a request."""

PAST = "已[经經]|[过過]了|[原本][来來]|[之以]前是|上次|上[个個]?[周週月]|去年"
