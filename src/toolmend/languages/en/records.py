"""The words in which results say how a call ended and how a record stands."""

FAILURE_OPENINGS = r"(?:\w*error|\w*exception|traceback|failed|failure|denied|forbidden|unauthori[sz]ed|invalid)\b"
"""How the text of a result begins when the call failed."""

ERROR_FIELDS = ("error", "errors", "iserror", "is_error", "errcode", "error_code", "error_message")
"""Fields that are empty, false or zero unless the call failed."""

SUCCESS_FIELDS = ("ok", "success", "succeeded", "authenticated", "authorized", "verified", "valid")
"""Fields that are false when the call failed."""

STATE_FIELDS = ("status", "state")
