"""The small words with which people ask for an option or rule it out."""

FORBIDDING = "[别別](?![的人])|(?<![要用])不(?:需要|[要用必])|[无無]需"

NEGATING = "[没沒]有?|[非未无無]|[过過][滤濾]掉"

ALL_BUT = ""

DEGREE = "[很太]|那[么麼]"

NEGATED_AFTER = (
    r"\w{0,4}?(?:(?:不(?:需要|包[含括]|[要用看算含])|[别別](?![的人])|排除|去掉)\w{0,3}(?!\w)|除外|[以之]外)"
)

NOT_NEGATING = (
    r"(?P<asked>\w)[不没沒](?P=asked)|不[只仅僅但错錯]|不好意思|[别別]忘"
    "|[类類级級特分区區性识識告个個差][别別]|除了(?=.{1,20}[还還也])|非常|未[来來]"
)

SWITCHING_OFF = "[关關][闭閉掉了]|取消|停|免|避[开開]"

REMARK_AFTER = "是|太|已[经經]?"

OPEN = r"是否|[无無][论論]|不管|都[行可]|(?<!的)[吗嗎]"

ADDING = "[还還](?![在没沒未])|也|包[含括]"

ONLY = "[只仅僅]"

AS_IT_IS = "[把从從将將]|[那这這][个個些]"

DONE = "已"

STATE_AFTER = "的"
MODAL_BEFORE = "可以|[可能要待需该該]"

FLAG_WORDS = "包含 包括 只看 只要 仅看 仅 启用 开启 使用 允许 显示 返回 为".split()

EXCLUDING = ["排除"]
SPARING = ["保留"]

GLOSS = r"""['"]?\s*(?:[(（=:：-]|表示|代表)?\s*([\u3400-\u9fff]{2,8})(?![\u3400-\u9fff])"""

JOINING = "或者|以及|[的和或与與及跟]"

EVERYDAY = "全部 所有 其他 默认 默認".split()

COMPARING = "以[上下]|[高低][于於]|比|至少"

ON_BY_DEFAULT = r"默[认認](?![为為是]?\s*(?:[不否关關]|false))"

FILTERS = "状态 狀態 类型 類型".split()

EVERYTHING = "全部 所有".split()
ASKING = "查询 查詢 查 看 列出 找 有 哪些 下".split()
