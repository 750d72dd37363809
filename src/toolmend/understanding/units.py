"""Units, as users write them after a number and as schemas name them."""

import re

# Dimension, unit, how it is written, and the words of a parameter that takes it.
_TABLE = """
    time second     s sec secs second seconds 秒 秒钟           | duration time timeout
    time minute     min mins minute minutes 分钟 分鐘           | duration time
    time hour       h hr hrs hour hours 小时 小時 个小时 個小時 | duration time
    time day        day days 天 night nights 晚                 | duration stay length period
    time week       week weeks 周 週 个星期                     | duration period
    time month      month months 个月 個月                      | duration period term
    time year       year years yr yrs 年 岁 歲                  | duration period term time age
    length millimeter mm millimeter millimeters 毫米            | length distance
    length centimeter cm centimeter centimeters 厘米            | height length distance
    length meter    m meter meters metre metres 米              | height length distance
    length kilometer km kilometer kilometers kilometres 公里 千米 | distance radius
    length mile     mile miles 英里                             | distance radius
    length foot     ft foot feet 英尺                           | height length
    length inch     inch inches 英寸                            | height length
    mass gram       g gram grams 克                             | mass weight
    mass kilogram   kg kgs kilo kilos kilogram kilograms 公斤 千克 | mass weight
    mass pound      lb lbs pound pounds 磅                      | mass weight
    mass ounce      oz ounce ounces 盎司                        | mass weight
    mass stone      stone                                       | mass weight
    mass ton        ton tons tonne tonnes 吨                    | mass weight
    mass jin        斤                                          | mass weight
    speed m/s       m/s                                         | velocity speed
    speed km/h      km/h km/hr kph                              | velocity speed
    speed mph       mph                                         | velocity speed
    acceleration m/s2 m/s2 m/s^2 m/s²                           | acceleration
    size kilobyte   kb kilobytes                                | size
    size megabyte   mb megabytes                                | size memory
    size gigabyte   gb gigabytes                                | size memory
    size terabyte   tb terabytes                                | size memory
    heat degree     ° degree degrees 度                         | temperature angle
    share percent   % ％ percent                                | rate percentage
    scale celsius   °c ℃ celsius 摄氏度                         | degree temperature
    scale fahrenheit °f ℉ fahrenheit 华氏度                     | degree temperature
    money dollar    $ dollar dollars usd bucks 美元 美金        | money amount price cost budget 金额 价格
    money euro      € euro euros eur 欧元                       | money amount price cost budget 金额 价格
    money sterling  £ gbp 英镑                                  | money amount price cost budget 金额 价格
    money yuan      ¥ ￥ yuan rmb cny 元 块钱 块 塊             | money amount price cost budget 金额 价格
    money cent      cent cents                                  | amount price
    count person    people persons person adults guests passengers | people guest passenger party seat 人数
    count person    人 位 个人 個人 | people guest passenger party seat 人数
    count piece     个 個 件 份 条 條 张 張 台 本 笔 筆 间 間   | quantity count number limit qty num 数量
"""
_ROWS = [
    (spellings.split(), cues.split()) for spellings, cues in (row.split("|") for row in _TABLE.strip().split("\n"))
]
UNIT_OF = {spelling: words[1] for words, _ in _ROWS for spelling in words[2:]}
DIMENSION = {words[1]: words[0] for words, _ in _ROWS}
CUES = {words[1]: " ".join([words[1], *cues]) for words, cues in _ROWS}

_SPELLINGS = "|".join(map(re.escape, sorted(UNIT_OF, key=len, reverse=True)))
AFTER_NUMBER = re.compile(
    rf"[ -]?(?:degrees? (?=celsius|fahrenheit))?({_SPELLINGS})(?:(?<![a-z])|(?![a-z/^²³])(?! per | squared))",
    re.ASCII | re.IGNORECASE,
)
_NAMED = re.compile(rf"(?<![a-z'’/])({_SPELLINGS})(?:(?<![a-z])|(?![a-z]))")
_SUBUNITS = re.compile(
    r"\bmillis(?:econds?)?\b|\bms\b|毫秒|\b(?:in )?(?:thousands|millions|billions)\b|万元|[位为以]分\b|（分）"
)


def is_at_odds(unit: str, named: frozenset[str]) -> bool:
    """Whether the same thing is to be measured in another unit."""
    return bool(unit) and unit not in named and any(DIMENSION[unit] == DIMENSION.get(one) for one in named)


def units_named(text: str) -> frozenset[str]:
    """The units that a parameter's name and description speak of. "Other" is one that we do not read."""
    text = text.lower()
    found = {UNIT_OF[one] for one in _NAMED.findall(text) if len(one) > 1 or one in "%秒天米克元斤"}
    if "second" in found and not re.search(r"seconds|secs?\b|秒", text):
        found.remove("second")
    if re.search(r" per (?:second|hour)|square|cubic", text):
        found.clear()
    return frozenset({"other"} if _SUBUNITS.search(text) else {one for one in found if DIMENSION[one] != "count"})
