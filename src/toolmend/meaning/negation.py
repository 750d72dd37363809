"""The words that say no, as alternatives for patterns. Each reader adds only what is particular to its subject."""

DENYING = r"n['’]t\b|\b(?:not|no|never|cannot)\b|[不别別]"
"""They negate something in their clause."""

LACKING = "[没沒无無]"
"""They negate too, but as often describe what is sought: 没有下单的客户."""

LEAVING_OUT = (
    r"\b(?:except|without|(?:exclud|ignor)(?:e|ing)|skip(?:ping)?|omit(?:ting)?|leav(?:e|ing) out(?! on)"
    r"|(?:apart|aside) from)\b"
    r"|[排剔]除掉?|(?<![删刪清解免移消])除[了去开開]|去[掉除]|忽略|不(?:包[含括]|[含算要用看])"
)
"""They take what follows out of a larger whole."""

REJECTING = (
    r"n['’]t\b|\b(?:not|except|instead of|(?:other|rather) than)\b|(?<![是要])不[是要]|(?<![删刪清解免移消])除了|而非"
)
"""Right before any value, they rule it out. "No" and "skip" may instead be its label."""
