"""The words by which a tool shows that its work is hard to undo."""

DANGEROUS = (
    # It destroys data, or folds it into other data.
    "delete remove rm destroy purge wipe erase expunge truncate discard prune overwrite anonymize anonymise reset "
    # It ends something, or takes a right away.
    "cancel void revoke terminate kill abort shutdown reboot invalidate annul dissolve evict ban suspend disable "
    "deactivate decommission deprovision deregister unregister unenroll unsubscribe uninstall unpublish offboard "
    # It moves money, reaches other people or runs code.
    "withdraw remit disburse reimburse liquidate redeem buy sell send exec"
).split()

DANGEROUS_OR_NOUN = """refund transfer charge pay payout debit wire purchase merge drop flush rollback freeze shell
    deploy publish broadcast""".split()
"""These count unless the name also has a word of `HARMLESS` or `ABOUT`."""

_CODE = "command cmd bash script code sql trade payment".split()
DANGEROUS_WITH = {
    "run": _CODE,
    "execute": _CODE,
    "close": ["account", "position"],
    "clear": ["all", "data", "database", "history"],
    "place": ["order", "trade", "bid"],
    "make": ["payment"],
    "capture": ["payment"],
    "force": ["push"],
}
"""Verbs that are dangerous only with one of these things."""

HARMLESS = """get list search find read query fetch retrieve lookup check show view describe count calculate calc
    compute estimate validate verify preview analyze analyse predict simulate is can has""".split()
ABOUT = "status history fee rate policy info details calculator logs eligibility date conflicts".split()
AND = ["and", "or"]

HANDOVER = r"transfer (?:back )?to\b"
"""In the words of a name. With no amount, it is the conversation that is handed over."""

FINAL = r"(?<!not )\b(?:irreversibl[ey]|permanently)\b|\b(?:cannot|can ?not|can['’]t) be (?:undone|reversed)"
"""In a description."""
