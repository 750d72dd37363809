"""The words in the names of tools and fields, and what a code looks like in running text."""

import re
from functools import lru_cache

from toolmend.core.patterns import LazyPattern
from toolmend.text.words import words_of

CODE = LazyPattern(r"(?<![\w#-])#?(?:[A-Za-z]+[-_]?\d[\w-]*|\d{4,}(?![-/.:]\d))", re.ASCII)
"""Such as `SO-17` or `20417`, but not a date."""

THINGS = {
    noun: english
    for english, *nouns in map(
        str.split,
        """order 订单 訂單; product 商品 产品 產品; hotel 酒店 旅馆 旅館; restaurant 餐厅 餐廳 饭店 飯店; shop 店;
        flight 航班 机票 機票; car 车 車; file 文件; document 文档 文檔; customer 客户 客戶; user 用户 用戶;
        record 记录 記錄; result 结果 結果; task 任务 任務; project 项目 項目; invoice 发票 發票; email 邮件 郵件;
        meeting 会议 會議; doctor 医生 醫生; movie 电影 電影; song 歌; book 书 書; room 房; house 房子;
        ticket 工单 工單; account 账户 帳戶; parcel 包裹; option 选项 選項""".split(";"),
    )
    for noun in nouns
}
"""Everyday things that come in lists, in Chinese, with the word that a tool's name would have for each."""

_LONGEST_NAME = 128


def shape_of(code: str) -> str:
    """What `SO-17` and `SO-2041` have in common."""
    return re.sub(r"\d+", "0", code.lstrip("#"))


def stems(name: str) -> tuple[str, ...]:
    """The words of an identifier, in the singular."""
    return _stems(name[:_LONGEST_NAME])


@lru_cache(maxsize=4096)
def _stems(name: str) -> tuple[str, ...]:
    return tuple(
        word
        if word in ("s", "ms") or word.endswith(("ss", "tus", "bus"))
        else re.sub("ies$", "y", word).removesuffix("s")
        for word in words_of(name)
    )
