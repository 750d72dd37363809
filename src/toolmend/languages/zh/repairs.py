"""The words that repairs of form go by."""

JOINING = "..[和或与與及].."

NOTHING = "[无無]"

CLEARING = "[清移删刪解]除|清空|取消"

SPELLINGS: dict[str, str] = {}

SHORT_WORDS: frozenset[str] = frozenset()

NAME_STARTS: frozenset[str] = frozenset()

HEADINGS = {"参数": "Args", "參數": "Args", "返回": "Returns", "返回值": "Returns", "异常": "Raises", "異常": "Raises"}
