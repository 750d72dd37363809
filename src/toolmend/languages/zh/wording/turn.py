"""What the model is told about calls that were not at fault themselves."""

from toolmend.languages.marks import NOT_RUN, NOTE

HELD = NOT_RUN + "同一条回复中的另一个调用需要改正，因此本调用未执行。如仍需要，请与改正后的调用一起重新发送。"
SET_ASIDE = NOT_RUN + "本调用未执行。"
ASKED = NOT_RUN + "本调用未执行，已就此询问用户。请以用户接下来的话为准。"
MALFORMED = NOTE + "上一次工具调用无法解析，因此没有执行任何操作。请使用可用的工具和有效的参数重新调用。"
CALL_MISSING = NOTE + "上一条回复应当包含工具调用，但没有。请现在发起调用。"
ANSWER_MISSING = NOTE + "上一条回复是空的。请回答用户，或发起下一个调用。"
