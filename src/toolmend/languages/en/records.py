"""The words in which results say how a call ended and how a record stands."""

FAILURE_OPENINGS = (
    r"(?:\w*error|\w*exception|traceback|failure|forbidden|unauthori[sz]ed|invalid|incorrect|wrong|unable|cannot"
    r"|(?:[a-z]+ ){0,2}(?:failed|denied|not found))\b"
)
"""How the text of a result begins when the call failed."""

REFUSAL = (
    r"\b(?<!\bno )(?<!without )(?:error|fail(?:ed|ure)?|invalid|incorrect|wrong|denied|rejected|mismatch|forbidden"
    r"|unable|unauthori[sz]ed|cannot|no such|no match\w*)\b(?![-@])|could(?: not|n['’]t)"
    r"|(?:\bnot|n['’]t) (?:authenticated|authori[sz]ed|verified|valid|correct|found|match|exist)"
    r"|\A(?:no|false|(?:HTTP )?(?:40[0-49]|42[29]|50[0-4]))\Z"
)
"""Anywhere in the first sentence of a result, these make its answer no."""

ENVELOPE_FIELDS = "code status statuscode message msg detail reason result data".split()
"""An object with no others only reports on its call."""

ERROR_FIELDS = ("error", "errors", "iserror", "is_error", "errcode", "error_code", "error_message")
"""Fields that are empty, false or zero unless the call failed."""

SUCCESS_FIELDS = ("ok", "success", "succeeded")
"""Fields that are false when the call failed."""

VERDICT_FIELDS = ("authenticated", "authorized", "verified", "valid")
"""Fields that are false when the call worked, and its answer is no."""

STATE_FIELDS = ("status", "state")
CLASS_FIELDS = "stage phase type kind source category class tier level plan role method mode currency".split()
"""Like a state, they sort records into a few classes."""

# Where in its life a record is. A word that may mean several stages is listed under each.
STAGES = {
    "waiting": "pending draft unpaid unshipped awaiting waiting scheduled queued open active confirmed".split(),
    "under way": "processing processed paid approved confirmed scheduled open active running".split(),
    "sent": "shipped dispatched transit paid processed active open".split(),
    "done": "delivered completed finished resolved closed paid processed shipped published settled".split(),
    "void": """cancelled canceled refunded returned return exchanged exchange expired rejected deleted archived
        voided closed suspended frozen inactive terminated""".split(),
}

# Patterns over a tool's description. `{states}` stands for one state or a few in a row, `{thing}` for the record.
OR = r"['\"]?(?:,? or|,|/) ?['\"]?"
REQUIRED_STATE = r"{states}['\"]? {thing}|(?:must be|only\b[^.]{{0,40}}?\b(?:is|are))(?: still| in)? ['\"]?{states}"
EXCLUDED_STATE = r"\bnot (?:yet )?(?:been )?{states}"
ONLY = r"\b(?:only|must|unless)\b"
CANNOT = r"\b(?:cannot|can['’]t|can not|may not|not allowed|no longer)\b"

AVAILABLE_FIELDS = "available is_available in_stock stock availability quantity_available seats_left".split()
UNAVAILABLE = ("unavailable", "sold out", "out of stock", "discontinued", "fully booked", "occupied")
AMOUNT_FIELDS = ["amount", "refund_amount", "points"]
TOTAL_FIELDS = ["total", "total_price", "total_amount"]
PRICE_FIELDS = ["price", "prices", "unit_price", "fare", "fares"]
QUANTITY_FIELDS = ["quantity", "qty"]
PAYMENTS = ["payment"]
DISCOUNTS = "discount coupon promo voucher points".split()
PER_HEAD = "passenger traveler traveller attendee".split()
"""Those who each pay the price."""
CURRENCY_FIELDS = ["currency"]
BALANCE_FIELDS = "available_balance balance remaining_balance remaining amount".split()
"""What can be spent. The first that a record has counts."""
PAID_FIELDS = "refundable refundable_amount paid amount_paid paid_amount total amount".split()
CREDIT = "credit overdraft limit".split()
"""With one of these in a record, its balance is no ceiling."""
OWNERS = "customer user owner member patient client tenant".split()
REPLACEMENTS = ["new", "replacement"]
"""Before a parameter's name, as in `new_seat`."""
ORIGINALS = ["old", "current"]
PAIRED = r"\b(?:same (?:position|order|length|index)|correspond|respective|one for each)"
"""In the description of a list whose items go with those of another."""

# What tools do, by the words in their names.
READING = "get list read search find fetch query show view check lookup describe".split()
NOT_ONLY_READING = r"\bcheck (?:in|out)$|\b(?:and|or) (?:create|update|set|replace|delete|mark)\b"
SETTING = "update modify change set edit mark assign reassign rename".split()
ADDING = "add attach link move merge copy transfer".split()
TAKING = "borrow rent checkout lend".split()
"""Besides buying, these need the thing to be available."""
ORDERING = "place order cart booking reservation appointment loan rental".split()
"""So does creating one of these, or adding to it."""
RESTOCKING = "stock restock waitlist wishlist alert notify sell cancel return remove".split()
SPENDING = "pay withdraw transfer charge spend redeem debit".split()
REFUNDING = ["refund"]
ONE_OFF = "create add insert append send post submit issue invite publish place register schedule".split()
"""Besides buying, spending and refunding, these do their work once more each time."""
VERIFYING = "verify authenticate auth login identify".split()
VIEWS = "details info information".split()
"""After the thing in a lookup's name."""
POLLING = "poll wait sleep watch status progress".split()
STEPPING = "scroll press click key next step move advance increment roll flip random draw sample".split()

# What a result or the user says about waiting and trying again.
UNFINISHED = (
    r"(?<!\bno )(?<!\b0 )\b(?:pending|running|queued|in[ _-]progress|processing|waiting|starting|building|deploying"
    r"|provisioning|initiali[sz]ing|not (?:yet|ready))\b(?!\.\w)|creating\b"
    r"""|(?:done|ready|finished|completed?)["']?[:=] ?false|(?:percent|progress)\w*["']?[:=] ?\d\d?\b"""
)
FINAL = r"""\b(?:succeeded|completed|closed|cancell?ed|delivered|failed|not found|no such)\b(?!["']?[:=])"""
PASSING = r"\b(?:time[ds]? ?out|temporar|again|retry|later|busy|rate.?limit|connect|network|internal|50[0234]\b|429)"
"""In a failure that may be over by the next try."""
UNTIL = r"\b(?:until|wait|poll|watch|monitor|keep \w+ing|(?:when|once) (?:it|\w+ is))"
AGAIN = r"\b(?:again|retry|once more|anyway)\b"
