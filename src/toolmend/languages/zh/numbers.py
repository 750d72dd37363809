"""How numbers are written."""

_DIGITS = "零〇 一壹幺 二两兩俩贰貳 三仨叁 四肆 五伍 六陆 七柒 八捌 九玖".split()
_POWERS = {1: "十拾", 2: "百佰", 3: "千仟", 4: "万萬", 8: "亿億"}
_DIGIT = "([1-9一二两兩三四五六七八九])"

CARDINALS = {character: digit for digit, characters in enumerate(_DIGITS) for character in characters}
CARDINALS |= {"廿": 20, "卅": 30}
ORDINALS: dict[str, int] = {}
SCALES = {character: 10**power for power, characters in _POWERS.items() for character in characters}
SHORT_SCALES = {"w": 10**4}
SCALES_WITH_TENTHS = "[百佰千仟万萬亿億]"
"""两千五 is 2500."""
NEVER_LAST = "两 兩 俩".split()
UNITS_WITH_TENTHS = rf"(?<=[块塊元米吨噸])(?:零(?=.[毛角]))?{_DIGIT}(?:[毛角](?:{_DIGIT}分?)?)?(?![\d十百千万萬.])"
"""三块五 is 3.5."""
IMPLIED = {"双": 2, "雙": 2, "倍": 2, "打": 12}

ONE = ""
HALF = "一?半"
AND_A_HALF = "[个個]?半"
JOINER = ""
POINT = "[点點]"
MINUS = "[负負]|零下"
HINTS: list[str] = []
ORDINAL_BEFORE = "第"
ORDINAL_AFTER = ""
TENTHS = "[折成]"

NO_AMOUNT_BEFORE = "[周週期拜几幾]"
NO_AMOUNT_AFTER = "[月日号號点點多几幾来來余餘折成角打的室房栋楼班]"

ANOTHER = "一"
CHANGE = (
    r"(?:[增追再]加|(?<![\d元])[减減]少?|(?<![最至顶頂不多太])[多少][^\W到至为為成于於过過少]?|[涨漲降]|提高|降低)了?@"
)
BOUND = "超[过過]|[多少]于|不到"
COMPANY = "我[和跟与與、]|[和跟]我"
