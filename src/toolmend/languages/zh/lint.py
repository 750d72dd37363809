"""What `lint` looks for in names and descriptions. Patterns ignore case."""

SYNONYMS: list[str] = []
DIRECTIONS: list[str] = []
OBSCURE: list[str] = []

CLOSED = r"(?:可选(?:值|(?=[:：]))|取值(?:范围)?|只能是|必须是(?=[“「'\"])|枚举值?)[为有是]?[:：]? ?"
OR = "或"
OPEN = "如|等"
NO_VALUE = "默认.*"
JOINED = "分隔"

DATE = "日期$"
DATE_FORM = "格式|年月日"
ALTERNATIVE = "或"
