"""What the model is told about calls that were not at fault themselves."""

from toolmend.languages.marks import NOT_RUN, NOTE

HELD = NOT_RUN + "同一条回复中的另一个调用需要改正，因此本调用未执行。如仍需要，请与改正后的调用一起重新发送。"
SET_ASIDE = NOT_RUN + "本调用未执行。"
ASKED = NOT_RUN + "本调用未执行，已就此询问用户。请以用户接下来的话为准。"
ONE_AT_A_TIME = NOT_RUN + "本调用未执行。每条回复只能发送一个调用，请在得到结果后再发送下一个。"
INEXACT = (
    NOT_RUN + "本调用未执行，因为自动修正会使数字被舍入。请用严格的 JSON 重新调用 {name}，"
    "参数名和类型须与其定义一致，数字保持不变。"
)
MALFORMED = NOTE + "上一次工具调用无法解析，因此没有执行任何操作。请使用可用的工具和有效的参数重新调用。"
