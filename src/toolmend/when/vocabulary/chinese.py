"""Chinese. Traditional characters are read as their Simplified forms, so each word is listed once."""

from toolmend.when.calendar import DAY, HALF, HOUR, MINUTE, MONTH, QUARTER, SECOND, WEEK, WORKDAY, YEAR
from toolmend.when.clocks import DayPart
from toolmend.when.holidays import FATHERS_DAY, MOTHERS_DAY, THANKSGIVING, days_after, easter, fixed, lunar, solar_term
from toolmend.when.vocabulary import Vocabulary, numbered, utc

_MORNING, _NIGHT = DayPart(4, 12), DayPart(18, 26)
_WEEK = "周|星期|礼拜|个周|个星期|个礼拜"
_WEEKDAYS = {
    "|".join(week + name for week in _WEEK.split("|") for name in names): index
    for index, names in enumerate(("一1", "二2", "三3", "四4", "五5", "六6", "日天7"))
}

_NUMBERS = {
    "numeral": numbered("零|〇, 一, 二|两, 三, 四, 五, 六, 七, 八, 九", 0) | {"廿": 20, "卅": 30},
    "multiplier": {"十": 10, "百": 100, "千": 1000},
    "ordinal_prefix": "第",
    "several": "几|数|好几|多|些",
    "fraction": {"半": 0.5},
    "and_a_half": "半",
    "half_more": {"个半小时|个半钟头": HOUR, "个半月": MONTH},
}

_UNITS = {
    "unit": {
        "秒|秒钟": SECOND,
        "分钟": MINUTE,
        "小时|个小时|钟头|个钟头|个钟": HOUR,
        "工作日|个工作日|交易日|个交易日|工作天|个工作天": WORKDAY,
        "天|日|晚|个自然日": DAY,
        _WEEK: WEEK,
        "月|个月|月份|个月份": MONTH,
        "季|季度|个季度": QUARTER,
        "年|年度": YEAR,
    },
    "units": {"刻钟": (15, MINUTE)},
    "year_mark": "年|年度|年全年",
    "decade_mark": "年代",
    "century_mark": "世纪",
    "month_mark": "月|月份",
    "day_mark": {"日": DAY, "号": None},
    "part_suffix": {"季度": QUARTER},
    "part_of_year": {"上半年|前半年": (1, HALF), "下半年|后半年": (2, HALF), "首季|首季度": (1, QUARTER)},
    "days_of_month": {"上旬": (1, 10), "中旬": (11, 20), "下旬": (21, 31)}
    | {"上半月|上半个月": (1, 15), "下半月|下半个月": (16, 31)},
}

_DAYS = {
    "month": {"元月": 1},
    "weekday": _WEEKDAYS,
    "days_of_week": {"周末|个周末|双休日": (5, 2)},
    # 上周三 names its week, so it has one reading where "last Wednesday" can have two.
    "names_week": "|".join([*_WEEKDAYS, "周末|个周末"]),
    "relative": {"大前天|大前日": (DAY, -3), "前天|前日": (DAY, -2), "昨天|昨日|昨儿|寻日|琴日": (DAY, -1)}
    | {"今天|今日|本日|今儿|即日": (DAY, 0), "明天|明日|明儿|听日": (DAY, 1), "后天|后日": (DAY, 2)}
    | {"大后天|大后日": (DAY, 3), "大前年": (YEAR, -3), "前年": (YEAR, -2), "去年|旧年": (YEAR, -1)}
    | {"今年": (YEAR, 0), "明年|来年": (YEAR, 1), "后年": (YEAR, 2), "大后年": (YEAR, 3), "当月": (MONTH, 0)},
    "dependent": {
        "当天|当日|同日|同一天": (DAY, 0),
        "次日|翌日|隔天|第二天|后一天": (DAY, 1),
        "前一天|前一日": (DAY, -1),
    }
    | {"同年": (YEAR, 0), "次年|翌年": (YEAR, 1), "同月": (MONTH, 0), "次月": (MONTH, 1)},
    "relative_part": {"今早|今晨|今朝": (0, _MORNING), "明早|明晨": (1, _MORNING), "昨晨": (-1, _MORNING)}
    | {"今晚|今夜": (0, _NIGHT), "明晚": (1, _NIGHT), "昨晚|昨夜": (-1, _NIGHT), "前晚": (-2, _NIGHT)},
    "dependent_part": {"当晚|当夜": (0, _NIGHT)},
    "now": "现在|此刻|此时|目前|当前|如今",
    "same_time": "这个时候|这时候|这时|此时|这个时间",
    "to_date": "至今|迄今|至今为止|迄今为止|到目前为止|到现在为止|截至目前|截止目前",
    "holiday": {
        "元旦|元旦节": fixed(1, 1),
        "情人节|圣瓦伦丁节": fixed(2, 14),
        "妇女节|三八节|三八妇女节|国际妇女节|女神节": fixed(3, 8),
        "植树节": fixed(3, 12),
        "消费者权益日|国际消费者权益日|世界消费者权益日": fixed(3, 15),
        "愚人节": fixed(4, 1),
        "地球日|世界地球日": fixed(4, 22),
        "劳动节|五一|五一节|五一劳动节|国际劳动节|五一国际劳动节": fixed(5, 1),
        "青年节|五四青年节": fixed(5, 4),
        "护士节": fixed(5, 12),
        "儿童节|六一儿童节|国际儿童节": fixed(6, 1),
        "建党节": fixed(7, 1),
        "建军节|八一建军节": fixed(8, 1),
        "教师节": fixed(9, 10),
        "国庆|国庆节|十一国庆节": fixed(10, 1),
        "万圣节|万圣夜|万圣节前夜": fixed(10, 31),
        "双十一|双11|光棍节": fixed(11, 11),
        "双十二|双12": fixed(12, 12),
        "平安夜": fixed(12, 24),
        "圣诞|圣诞节|耶诞节": fixed(12, 25),
        "母亲节": MOTHERS_DAY,
        "父亲节": FATHERS_DAY,
        "感恩节": THANKSGIVING,
        "黑色星期五|黑五": days_after(THANKSGIVING, 1),
        "复活节": easter,
        "除夕|除夕夜|大年三十|年三十": days_after(lunar(1, 1), -1),
        "春节|农历新年": lunar(1, 1),
        "元宵节": lunar(1, 15),
        "端午|端午节": lunar(5, 5),
        "七夕|七夕节": lunar(7, 7),
        "中元节": lunar(7, 15),
        "中秋|中秋节": lunar(8, 15),
        "重阳|重阳节": lunar(9, 9),
        "立春": solar_term(2),
        "春分": solar_term(5),
        "清明|清明节": solar_term(6),
        "立夏": solar_term(8),
        "夏至": solar_term(11),
        "立秋": solar_term(14),
        "秋分": solar_term(17),
        "立冬": solar_term(20),
        "冬至": solar_term(23),
    },
    "lunar": "农历|阴历",
    "lunar_month": {"正月|大年": 1, "冬月": 11, "腊月": 12},
    "lunar_day_prefix": "初",
}

_CLOCKS = {
    "hour_mark": {"点|点钟|点整|点正|点过": False, "时|时整|时许": True},
    "minute_mark": "分",
    "minutes_after": {"半": 30},
    "quarter_mark": "刻",
    "short_of": "差",
    "named_hour": {"正午": 12, "午夜": 24},
    "day_part": {
        "凌晨": DayPart(0, 6),
        "早上|早晨|清晨|清早|一早|上午|早间|朝早": _MORNING,
        "中午|正午": DayPart(11, 14),
        "下午|午后|下昼": DayPart(12, 18),
        "傍晚|黄昏": DayPart(17, 20),
        "晚上|晚间|夜里|夜间|夜晚": _NIGHT,
        "深夜|半夜|午夜": DayPart(22, 28),
    },
    "part_letter": {"早": _MORNING, "晚": _NIGHT},
    "zone": {
        "北京时间|香港时间|台北时间|台湾时间|中国时间|新加坡时间": (utc(8),),
        "东京时间|日本时间|韩国时间": (utc(9),),
        "美东时间|美国东部时间|纽约时间": ("America/New_York",),
        "美西时间|太平洋时间|洛杉矶时间": ("America/Los_Angeles",),
        "伦敦时间|英国时间": ("Europe/London",),
        "巴黎时间|柏林时间": ("Europe/Paris",),
        "悉尼时间": ("Australia/Sydney",),
        "格林威治时间|格林尼治时间|utc时间": (utc(0),),
    },
}

_RELATIONS = {
    "shift": {
        "这|本|今|这一|当前|呢": 0,
        "上|上一|前一": -1,
        "上上": -2,
        "上上上": -3,
        "下|下一": 1,
        "下下": 2,
        "下下下": 3,
    },
    "rolling": {"过去|最近|近|前|上|之前|此前|过往|这|最后": -1, "未来|接下来|今后|后|下|之后|往后|随后|将来": 1},
    "mostly_rolling": "过去|最近|近|未来|接下来|今后",
    "end_most": {"前|头|首|最初": 1, "后|最后|末": -1},
    "last_one": {"最后一": -1},
    "from_last": "倒数",
    "edge_after": {"初|开头": 1, "底|末|末尾|终": -1},
    "middle_after": "中",
    "rest_after": "剩余|剩下|余下",
    "away": {"前|之前|以前": -1, "后|之后|以后|过后": 1},
    "counted_after": {"前|之前|往前": -1, "后|之后|往后": 1},
    "from_then": "后|之后|过后",
    "in": "再过",
    "within_after": {"内|之内|以内": 1, "来|以来": -1},
    "from": "从|自|自从|由",
    "and": "和|与|及|跟|、",
    "or": "或|或者|还是",
    "between_after": "之间|间|期间",
    "to": "到|至|起至|起到|直到|一直到|开始到|开始至",
    "bound": {"截至|截止|截止到|截至到|直到|不晚于|最晚|最迟": "until", "早于": "before", "晚于": "after"}
    | {"不早于|自从": "since"},
    "bound_after": {
        "前|之前|以前": "before",
        "或之前|或以前|及之前|及以前|或更早|为止|止": "until",
        "后|之后|以后|过后": "after",
        "起|开始|以来|或之后|或以后|及之后|及以后|或更晚|往后": "since",
    },
}

_GLUE = {
    "filler": "大约|大概|左右|整个|全年|公元|公历|阳历",
    "link": "的|在|于",
    "owner": "的",
    "label": "订单|订单号|单号|编号|号码|工号|账号|卡号|版本|尾号|型号|房间",
    "counter": "个|人|位|件|次|张|份|台|条|笔|名",
    "measure": "元|块|岁|度|折|倍|万|亿|米|号线|号楼|号门|号店|号房|号桌|号机|号位"
    "|号仓|号会议室|号厅|号馆|号车|年级|周年|周岁|日游|星|公里|公斤|斤",
    "every": "每|每个|每逢|每隔",
    "unread": "财年|学年|闰|同期|同比",
    "season": "春天|夏天|秋天|冬天|春季|夏季|秋季|冬季|假期|长假|黄金周|学期",
    "idiom": "然后|前往|前台|后台|前面|后面|前端|后端|后来|后续|提前|一下|一起|一些|一共|一直|一般|一定|一样|一切|以上|以下|马上"
    "|线上|线下|网上|加上|早上好|上午好|中午好|下午好|晚上好|起床|起飞|起来|内容|内部|内存|时间|时候|时长|日本|版本号|成本"
    "|基本|统一|唯一|万一|点评|点击|点赞|初步|初始|到期|到货|到账|到达|至少|收到|今日头条|前去|前来|中国|中心|中文|中间|中奖|初级|初中|底下|底部|终于|终止|上海|下单|来自|附近",
}

_IDIOMS = (
    r"《[^《》]{1,40}》",
    r"(?<=[周期拜])(?:天气|天天|日(?=[均志程活历期常本]|报(?![名到])))",
    r"(?<=[周期拜])[一二三四五六](?=[个次天位家件笔条]|些|般|直|定)",
    r"(?<=[上下本这个]周)一共",
    r"(?<=[周期拜])[1-7](?=[个次天位家件笔条])",
    r"(?<=[一两二三四五几\d])点(?=点|儿|建议|意见|要求|原因|问题|看法|想法|理由|说明|注意|不同|都|也)",
    r"(?<![月十])一日(?=之[计中]|三|不见|千里)",
    r"(?<=[查看问找算计总询])下(?=[上下本这今昨明去前后最近\d])",
)

CHINESE = Vocabulary(
    _NUMBERS | _UNITS | _DAYS | _CLOCKS | _RELATIONS | _GLUE,
    past="已|了|过|曾|当时|记录|账单|报表|销售|营收|日志",
    future="预约|预订|预定|提醒|将|要|会|安排|计划|打算|改到|订一|准备|到期",
    variants=(
        "週禮後個這號點時鐘兩來過從間內與於為節聖誕婦國際勞動兒黨軍師萬雙親復農曆歷陰陽臘當現幾數頭鍾裡裏約聽尋舊終餘遲隨"
        "樹費權護誌報氣臺單編碼帳賬塊張條筆歲億線樓門機倉議廳館車級遊財學閏紀長黃續樣馬網飛統評擊讚貨達東紐倫韓灣磯議見問題說預訂將會計劃準備記錄銷營晝"
        "０１２３４５６７８９：／．～（）　",
        "周礼后个这号点时钟两来过从间内与于为节圣诞妇国际劳动儿党军师万双亲复农历历阴阳腊当现几数头钟里里约听寻旧终余迟随"
        "树费权护志报气台单编码账账块张条笔岁亿线楼门机仓议厅馆车级游财学闰纪长黄续样马网飞统评击赞货达东纽伦韩湾矶议见问题说预订将会计划准备记录销营昼"
        "0123456789:/.~() ",
    ),
    idioms="|".join(_IDIOMS),
)
