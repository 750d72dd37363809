"""The words with which people point at something, and the names of the fields that it can be in."""

from toolmend.languages.zh import parameters

_THING = "|".join(parameters.THINGS)
_NUMERAL = r"(?:[1-9]\d?|二十|十?[一二三四五六七八九]|[十两])"
_TIME = "月|星期|[礼禮]拜|[周週]|季|小[时時]|工作日|[时時][候间間]"
"""Spans of time follow a counter without being things in a list: 第二个月, 这个周末."""
_COUNTER = f"[个個条條笔筆单單项項家位件张張份本部首班间間款封篇台辆輛票趟场場套](?!{_TIME})"

NO_NOUNS: list[str] = []

POINTER = rf"""(?![\x00-\x7f])(?:  # Saying this first spares most places the alternatives.
    (?P<place>[那这這](?:[里裡裏边邊儿兒]|[个個](?:地方|城市))|[当當]地)
  | (?:(?:倒[数數]第\ ?(?P<from_end>{_NUMERAL})|第\ ?(?P<rank>{_NUMERAL}))\ ?(?:{_COUNTER}|\Z|(?=[和与與跟及、到至]))
      | (?P<last>最[后後](?:的?那一?|一)){_COUNTER}|(?P<first>[头頭]一){_COUNTER}
      | (?P<vague>[上前]一{_COUNTER}|[那这這]些|[它他她][们們])
      | (?:(?:[刚剛][才刚剛]|上面)[说說]?的?)?[那这這]一?{_COUNTER}|(?<![应應因])[该該此](?={_THING})
    )(?P<noun>{_THING})?
  | (?<!其)[它他她]
)"""

NARROWING_BEFORE = (
    "(?<!列表)(?<![结結]果)(?<!其)(?<![上里]面)(?<!表[里中])(?:[的里裡中月天年周週]|里面)|(?<![帮幫给給替])我"
)
NARROWING_AFTER = r"(?!的)\w{1,8}的"

DAY_BEFORE = ""

RELATIVE_BEFORE = "[比从從跟像]|除了|[类類]似"
RELATIVE_AFTER = r"\w{0,3}?(?:[前后後]面|[之以][前后後外]|[开開]始|一[样樣])"
RELATIVE = "其[他它余餘]|[别別]的|另一|剩|[上下]一[个個条條]|往[上前]|倒[着著]"

SORTING = "排[序列]|[倒逆]序|按.{1,6}[排从從]|最(?![后後近好])"

VERB_BEFORE = ""

GIVING_UP = "不想?要了"

DETERMINER = "[那这這的]"

ASSENT = "好 好的 是的 对 對 嗯 行 确认 確認 确定 確定 没问题 沒問題".split()

ANY_THING: list[str] = []
GENERAL_VERBS: list[str] = []

BARE: list[str] = []
NAMES = "名称 名稱".split()
FREE_TEXT: list[str] = []

AREAS = "城市 地点 地區 地区 目的地".split()
SPOTS = ["地址"]
ORIGINS: list[str] = []
NOT_PLACES: list[str] = []
