"""Text that stands where a value should be. Each is a verbose pattern for folded text."""

_FIELD = r"(?:id|key|token|name|email|address|number|password|url|path|value|city|location|code|date|text|here)"

GAP = rf"""
      [<\[](?:[a-z']{{1,20}}[\ _-]){{1,6}}{_FIELD}[>\]] | [<\[](?:your|insert|enter)[\ _][\w\ ,'-]{{1,60}}[>\]]
    | (?:your|insert|enter|replace)_\w{{0,40}}{_FIELD} | (?:your|insert|enter)[\ -][\w\ '-]{{1,40}}[\ -]here
    | (?:[a-z]:)?[/\\]?path[/\\]to[/\\]\S* | \[object\ object\]
"""
"""Unmistakable even among values that are the model's to write, where `<br>` or `{name}` may be meant."""

BLANK = r"""
      <[^\W\d][\w\ ,'-]{1,60}> | \{\{?\ ?[^\W\d][\w\ .-]{1,60}\}\}? | \[\w{0,10}(?:id|name|city|email|address|phone)\]
    | https?://\S*?(?:\{\w+\}|<\w+>|your[_-]\w+)\S* | [\w#-]{0,12}x{4,}[\dx-]*
    | y{2,4}[-/]mm[-/]dd.{0,12} | (?:mm|dd)[-/](?:mm|dd)[-/]y{2,4} | hh:mm(?::ss)?
    | your[_-]\w+ | \w+_here | placeholder(?:[\ _-]\w+)? | \w+_placeholder | please\ (?:provide|specify|enter)\ .*
"""
"""A blank to fill in, such as `<order>` or `YYYY-MM-DD`."""

STAND_IN = rf"""
      unknown | not[\ _](?:specified|provided|available|given) | unspecified | tbd | undefined | string | \?+ | \.\.\.
    | xxx | lorem\ ipsum.* | (?:john|jane)[\ ._]?(?:doe|smith)\d* | 123\ main\ st.* | foo | foobar
    | (?:example|sample|dummy|some|my|your|user|user's|current|the)[\ _-]?(?:\w+[\ _])?{_FIELD}\d*(?:,[\w\ ]{{1,20}})?
    | example(?:[\ _-]\w+)? | city,\ ?(?:state|country) | [^@\s]+@(?:example|domain|yourdomain)\.\w+
    | (?:https?://)?(?:[\w-]+\.){{0,3}}(?:example|yourdomain)\.(?:com|org|net)(?:/\S*)?
"""
"""What people write for want of a real value, such as John Doe. It could be real, if the conversation has it."""

ELISION = r"\b(?:rest\ of|remaining|existing|unchanged|same\ as|omitted|truncated)\b"
"""Beside an ellipsis or in a comment, it stands for the part of a file that is left out."""

MASK = r"\b(?:redacted|masked|hidden)\b"

INVITATION = (
    r"\b(?:dummy|fake|mock|made[- ]up|make (?:\w+ )?up|invent|placeholder|up to you|you (?:choose|pick|decide))\b"
    r"|\b(?:sample|test|example|random|demo) (?:data|values?|users?|records?|rows?|accounts?|customers?|orders?)\b"
    r"|\b(?:any|arbitrary|(?:in)?valid) (?:args|arguments?|parameters?|values?)\b|\btest th\w+ tool"
)
"""The user asks for made-up values. This and the next are not verbose."""

TRIAL = r"^(?!.*\b(?:me|my)\b).*\b(?:test|demo|sample)\b"
"""The user tries something out on nobody in particular, so that example.com will do."""
