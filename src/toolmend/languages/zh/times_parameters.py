"""How the name and the description of a parameter show that it takes a date."""

DATES = "日期 时间 時間".split()
ENDINGS: list[str] = []
SUFFIXES: list[str] = []
VAGUE: list[str] = []
NOT_DATES = "格式 类型 類型".split()
TIMESTAMPS = "时间戳 時間戳".split()
STARTS = "开始 開始 起始".split()
ENDS = "结束 結束 截止".split()
TRIP_STARTS = "入住 出发 出發 去程".split()
TRIP_ENDS = "退房 离店 離店 返程".split()
MAYBE_EXCLUSIVE: list[str] = []

A_DATE = "^.{0,8}日期"
HOLDS_A_DATE = ""
OTHER_FORMS = "或|也可"
EXCLUSIVE = "不含|不包[含括]|开区间"
INCLUSIVE = "包括|含"
BOTH_ENDS = "[含括](?:首尾|起止|两端)|(?:首尾|起止|两端).{0,4}[含括]|闭区间"
A_START = "^.{0,4}(?:开始|起始)"
AN_END = "^.{0,4}(?:结束|截止)"
A_TRIP = "入住|退房|取车|还车"
EPOCH = "[时時][间間]戳"
MILLISECONDS = "毫秒"
SECONDS = "(?<!毫)秒"
DEFAULT = "默[认認]"
