"""What the words in a parameter's name and description say about its values. Patterns are for lower-case text."""

IDENTIFIERS = """id uuid guid identifier sku skus email phone mobile tel telephone iban isbn vin serial username slug
    handle password passcode pin otp secret apikey ssn account""".split()
"""A name that ends in one of these names one existing thing."""

NUMBERINGS = "number num no code ref reference key".split()
"""So does one that ends in one of these, unless the word before it is in `UNNUMBERED`."""

NUMBER = "number num no".split()

UNNUMBERED = """page line row column sequence version step max min total sort group partition cache idempotency country
    currency language lang locale state region area city airport station iata zip postal post status error exit color
    colour source python atomic mass episode season chapter round week day month year floor first second""".split()

NUMBERED = """order account card case ticket invoice tracking phone mobile contact flight booking reservation
    confirmation reference policy serial passport license customer employee member docket issue pr request coupon promo
    voucher verification product api access auth email""".split()
"""Things whose number, token or address says which one is meant."""

ADDRESSES = ["token", "address"]

AMOUNTS = """amount price cost fee quantity qty total balance salary principal payment guest passenger traveler
    traveller adult people party seat ticket night""".split()
SIZES = "size count cent usd".split()
"""After one of `AMOUNTS`, they leave it an amount."""

KNOWLEDGE = """lat latitude lon lng long longitude coordinate coord timezone tz zone currency language lang locale
    country state ticker symbol unit iata airport url uri link endpoint domain model package library color
    colour""".split()
PUBLIC = "region arxiv cve coin".split()
"""Things whose ids are common knowledge."""

OWN = """query q search keyword term prompt question text content body message msg subject title summary description
    note comment reason thought explanation answer response reply caption label tag template code command cmd script sql
    arg expression expr formula function equation pattern regex glob selector xpath path file filename filepath dir
    directory folder cwd string str patch diff html markdown instruction input output header format limit offset page
    size timeout delay wait interval retry depth precision decimal seed top k max min cursor token line index column
    result ms port sort key slug task todo step plan""".split()
OWN_OPENINGS = "idempotency trace correlation nonce".split()
PAGING = ["page"]
VERSIONS = ["new", "old"]
CALENDAR = "month day weekday hour minute quarter week timestamp".split()

MINIMUM = "min minimum lower low gte".split()
MAXIMUM = "max maximum upper high lte".split()
STARTS = (
    MINIMUM + "from start begin since after origin source src departure pickup initial sender payer old head".split()
)
ENDS = (
    MAXIMUM + "to end until before destination dest dst target arrival dropoff final recipient payee new base".split()
)

CREATING = """create add new register insert make generate write save put upsert define start init setup draft
    schedule""".split()
COINING = ["create", "generate"]
ASSIGNED = "id uuid guid sku password".split()
"""Whatever is created gets a new one of these."""
COINED = "code number no key username".split()
"""These are new only after one of `COINING`: a coupon that is added has had its code all along."""
FRESH = ["new", "client_request", "request"]
"""Before one of `ASSIGNED`, they make it the model's to choose."""
BUYING = "buy book reserve order purchase sell".split()
ATTACHING = "to for from on in".split()

THINGS: dict[str, str] = {}
"""Everyday things that come in lists, each with the word that a tool's name would have for it."""

COUNTS = r"number of (?!the\b|an?\b)|how many|\bcount\b|quantity"
NEW = r"\bnew\b|\bto (?:be )?(?:assign|create)|generate|random"
EXAMPLE = r"\be\.? ?g\b\.?|\bsuch as\b|\bexamples?\b|\bfor instance\b|\blike\b"
DEFAULT = r"default.{0,40}|.{0,24}(?:\(default|(?:by|the|as) default)"
FRACTION = r"as a (?:decimal|fraction)|in decimal|(?:between 0(?:\.0)? and|sum to) 1\b|\b0\.\d+ (?:for|means)"
IN_PARTS = r"""\bform(?:at)?(?: of| as|:)? ['"]([a-z]+(?: name)?, [a-z]+)[a-z ()]{0,20}['"]"""
"""A format in two parts, such as "city, state", which is the pattern's one group."""
BOTH_PARTS = r"\b(city) and (state|country)\b"
TAKES_CHANGE = (
    r"\b(?:by|delta|diff\w*|add\w*|extra|adjust\w*|[id][ne]crea\w+|[id][ne]crement|subtract|offset|negative"
    r"|discount|off|markup|delay|timer|step)\b"
)
"""With one of these, a number may be a difference and not a total."""
MARKUP = "html|xml|escap|entit|encod"
"""Where one of these is spoken of, HTML entities may be meant."""
SKETCH = r"edit|patch|diff|sketch|snippet|append|insert|comment|message"
"""A tool or parameter with one of these in its name takes part of a file, or no file."""

FILES = "path file filename filepath dir directory folder cwd".split()
CONTENTS = "content text body data code source".split()
LOOKING = "get find search query list look lookup fetch read show view check verify retrieve".split()
UPDATING = "update edit modify patch set change".split()
CLASSES = "type kind category genre cuisine style topic class mode level".split()
"""Parameters that sort what was said into a class, which need not have been named."""
RATES = "rate yield return probability ratio".split()
ANY_SUBJECT = "get find search calculate retrieve given specific based".split()
"""In a tool's name or description, they say nothing of what it is about."""
TEMPERATURES = ["temp", "temperature"]
UNIT = ["unit"]
MONEY = "amount price cost fee total balance salary principal payment budget reserve".split()
