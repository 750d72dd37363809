"""The words in which results say how a call ended and how a record stands."""

FAILURE_OPENINGS = r"[错錯][误誤]|出[错錯]|[异異]常|[^\W\d_A-Za-z]{0,6}失[败敗]"
"""How the text of a result begins when the call failed."""

ERROR_FIELDS = ("错误", "錯誤")
"""Fields that are empty, false or zero unless the call failed."""

SUCCESS_FIELDS = ("成功",)
"""Fields that are false when the call failed."""

STATE_FIELDS = ("状态", "狀態")
