"""The small words that hold a sentence together."""

STOP_WORDS: frozenset[str] = frozenset()

SHARED: frozenset[str] = frozenset()

FILLERS = "|".join(
    """请问 (?<![申邀聘])请(?![假求]) 帮我 帮忙 给我 麻烦 谢谢 你好 您好 我们 我想 我要 我 你 您 想要
    需要 一下 一个 一些 这个 那个 这些 那些 可以 能否 能不能 是否 什么 怎么样 怎么 如何 以及 并且 或者 进行
    用于 (?<!目)的 了(?!解) (?<![总求饱])和 (?<!酒)吧 吗 呢 啊 呀 是 把""".split()
)
"""The longer come first. Some are also halves of real words, as 请 is of 申请."""

CONJUNCTIONS = "但是|不[过過]|可是|而是|因[为為]|所以|然[后後]"

ABBREVIATIONS = ()

MONTHS: list[str] = []
CALENDAR: list[str] = []

DENYING = "不(?!良)|(?<![分识識区區特个個类類级級性告])[别別]"

LACKING = "[没沒无無]"

LEAVING_OUT = "[排剔]除掉?|(?<![删刪清解免移消])除[了去开開]|去[掉除]|忽略|不(?:包[含括]|[含算要用看])"

REJECTING = "(?<![是要])不[是要]|(?<![删刪清解免移消])除了|而非"

REJECTING_AFTER = "除外|[以之]外|就?不[要用](?:了|(?!\\w))"

AND = ""

LISTING = "以及 还有 還有 和 与 與 及 跟".split()

PICKING = "其中|[中里裡]的|[前后後][一两兩面者]|第[一二三]|一[个個]|只|保留"

PREDICATE = ""

WHOLE = "都|全|所有|其[他它余餘]|剩下|除|[以之]外"

NOT_SOUGHT = "(?:给|給|成|用|我是|我叫) ?@"

LEADING = "[从從到去在给給]|[这這那][个個]"

CORRECTING = "等下|等一下|等等|不[对對，,]|[说說写寫打记記搞弄看听聽输輸填][错錯]|改[成为為到]|[换換]成|我是[说說]|算了"

HINTS = "不 别 別 没 沒 非 未 无 無 除 去掉 忽略 滤 濾 外 等 错 錯 改 成 是说 是說 算了".split()

FROM = "[从從由]"
TO = "[到至往去给給飞飛回]"
INFINITIVE = ""
THROUGH = ""
AT = "在"
ABOVE = "(?:超[过過]|[大高多][于於]|至少)@|@以上"
BELOW = "(?:[小低少][于於]|[至最]多)@|@以[下内內]"
RELATIVE = "[和跟与與像]@|@的?(?:之?[前后後]|[上下]一)"
RETURNING = "[返回]程|回[来來]"

ASKING = "[确確][认認]|[请請](?:提供|选择)"
