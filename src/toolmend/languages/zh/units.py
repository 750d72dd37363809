"""How the units of `text/units.py` are written."""

AFTER = {
    "millisecond": "毫秒",
    "second": "秒 秒钟 秒鐘",
    "minute": "分钟 分鐘",
    "quarter_hour": "刻钟 刻鐘",
    "hour": "小时 小時 个小时 個小時 钟头 个钟头",
    "day": "天 晚",
    "week": "周 週 星期 个星期 個星期 个礼拜",
    "month": "个月 個月",
    "year": "年 岁 歲",
    "millimeter": "毫米",
    "centimeter": "厘米 公分",
    "meter": "米 公尺",
    "kilometer": "公里 千米",
    "inch": "英寸",
    "foot": "英尺",
    "mile": "英里",
    "milligram": "毫克",
    "gram": "克",
    "kilogram": "公斤 千克",
    "ton": "吨 噸",
    "ounce": "盎司",
    "pound": "磅",
    "jin": "斤",
    "milliliter": "毫升",
    "liter": "升 公升",
    "degree": "度",
    "celsius": "摄氏度",
    "fahrenheit": "华氏度",
    "percent": "％ 个点 個點 个百分点 個百分點",
    "dollar": "美元 美金",
    "euro": "欧元",
    "sterling": "英镑",
    "yuan": "元 块钱 塊錢 块 塊",
    "other_currency": "日元 港币 港元 韩元 台币 澳元 加元",
    "dime": "毛 毛钱",
    "person": "人 位 名 个人 個人",
    "piece": "个 個 件 份 条 條 张 張 台 本 笔 筆 间 間 箱 盒 瓶 杯 套 只 辆 包 袋 次 股"
    " 个点心 個點心 个点赞 個點讚 个点位 個點位",  # These are no points of a percentage.
}

BEFORE = {"percent": "百分之"}

DESCRIBED = {
    "percent": "百分[比数數]",
    "cent": r"[位为為以(（:：,，]\s?分(?![钟鐘数數类類页頁])",
    "ten_thousand": "[万萬]元",
}

ALSO_WORDS = "度 周 週 年 晚 升 毛 块 塊 星期".split()

COMPOUND = "平方|立方|每"

MEASURES = {"time": "时长", "length": "距离", "mass": "重量", "money": "金额 价格", "people": "人数", "count": "数量"}
