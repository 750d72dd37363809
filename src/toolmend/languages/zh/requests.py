"""The small words of a request, which carry no condition of their own."""

COURTESY = (
    "请问|(?<![申邀])[请請](?!假)|麻烦你?|[帮给替]我|帮忙|我(?:想要?|需?要)|谢谢|[你您]好"
    "|好的|一下|马上|立即|吧|[这那][个笔单张节条台份间门]"
)

LINKS = "我的 一个 一笔 个 编号 这 把 将 给 为 到 至 成 从 的 和 号 掉 下 要 再 上".split()

ASKING = """哪些 哪个 哪里 哪儿 哪几 什么 多少 怎么样 有没有 是不是 是否 所有 全部 只看 只要 我们 我 你 有 还 都 是 在
    吗 呢 啊 了 哪 几 谁 些 剩 列 出 来 只 情况 信息 记录 列表 一共 总共 现在 目前""".split()

QUESTION_MARK = "？|[吗呢]"

WITH_NEGATION = "不(?:需要|[要用]看?)|无需|除外|[以之]外|[非未]"

MINE = "(?<![帮给替])我的"

LOWER = "(?<!不)(?:超[过過]|[大高多][于於])|不[低少小][于於]|至少"
UPPER = "(?<!不)[小低少][于於]|不超[过過]|不[高大多][于於]|不到|最多"
LOWER_AFTER = "及?以上"
UPPER_AFTER = "及?以[下内內]"

RANGE = "[～到至]"
AND = "[、和与與及跟或]"

BECOMES = "[：为到成至]"

IS = "[：为為是]"

PREDICATE = ""

NUMBERED_MEMBER = ""

SINCE = "[之以]后|起"
UNTIL = "[之以]前|止"

NEW_THING = ""

ON: list[str] = []
OFF: list[str] = []

DESCRIBING_BEFORE = "的"
DESCRIBING_AFTER = "的"

OPERAND_BEFORE = "增加|[减減]少|提高|降低|[付花]了"
OPERAND_AFTER = r"的(?:一半|\w{1,2}[成倍]|\w{1,2}分之)"

OWNER = ""

COUNTED = ""

PEOPLE = "姓名 名字 客人 教练 老师 医生 司机 员工 负责人 联系人 收件人 申请人 处理人 作者".split()
PLACES = "城市 地点 地区 目的地 出发地".split()
LOGINS = "用户名 登录名".split()
LINK_PARAMETERS = ["链接"]
MAIL_PARAMETERS = ["邮箱"]

NAMING: list[str] = []
WITH_REGION = ""
INSIDE_NAME = ""

_SURNAMES = (
    "王李张刘陈杨赵吴徐孙朱胡郭罗郑梁谢宋唐韩冯邓曹彭肖董袁潘蒋蔡杜苏魏吕丁沈姚卢姜崔谭陆汪范廖贾韦邹孟熊秦邱尹薛"
    "闫侯陶黎贺郝龚邵覃戴莫孔汤施樊葛邢乔伍庞倪聂鲁岳翟殷詹耿俞柳祁阮裴霍涂苗翁冉骆靳柯喻滕穆卓娄窦蓝童欧梅"
)
_ALSO_WORDS = "黄周马何林高曾田于余叶程任钟石金夏付方白江段雷龙史顾毛万钱严武向常温康文易许"
_TITLES = "(?!.(?:[总姐哥工某]|先生|女士|小姐|经理|老师|师傅)$)"
PERSON = (
    _TITLES + rf"(?:(?:欧阳|司马|上官|诸葛|[{_SURNAMES}])[\u3400-\u9fff]{{1,2}}|[{_ALSO_WORDS}][\u3400-\u9fff]{{2}})"
)
"""A surname that also begins everyday words, as 高 does 高级, counts only in a name of three characters."""

LOGIN = ""

PLACE_IN_LIST = {"前者": 1, "前一个": 1, "最后一个": -1, "最后一项": -1, "最后": -1, "后者": -1, "后一个": -1}
CHOOSING = "好的 好 嗯 那 就 是 我 想 要 选择 选 用 选项 第".split()
CHOOSING_AFTER = "那个 个 個 项 項 条 种 号 吧 啊 就行 好了 谢谢".split()
OTHER = r"[没非除]|^(?:取消|停止)\W*$"

POINTING: list[str] = []
