"""Findings on references, missing values, vocabulary and rules."""

from toolmend.core.language import Phrase
from toolmend.wording.reasons.advice import Advised

REASONS = {
    "reference_resolved": Phrase(
        '{place} needs the value itself: "{evidence}" is {after}.', "{place} 需要具体的值：“{evidence}”指的是 {after}。"
    ),
    "reference_number": Phrase(
        '{place} takes the value, not its position: "{evidence}" is {after}.',
        "{place} 需要具体的值而不是序号：“{evidence}”指的是 {after}。",
    ),
    "reference_wrong_row": Phrase(
        'The user said "{evidence}". In the list that they saw, that makes {place} {after}.',
        "用户说的是“{evidence}”。按用户看到的列表，{place} 应为 {after}。",
    ),
    "reference_other_row": Advised(
        'The user said "{evidence}", which seems to be {options}.',
        "用户说的是“{evidence}”，看起来指的是 {options}。",
        Phrase("Check {place} and what goes with it.", "请核对 {place} 及相关参数。"),
    ),
    "reference_unsure": Phrase(
        "{place} needs the value itself, not words that point at it. Earlier there was: {options}.",
        "{place} 需要具体的值，而不是指代词。之前出现过：{options}。",
    ),
    "reference_unresolved": Advised(
        "{place} needs the value itself, not words that point at it.",
        "{place} 需要具体的值，而不是指代词。",
        Phrase("Look it up, or ask the user.", "请先查询，或询问用户。"),
    ),
    "reference_ambiguous": Phrase(
        "{place} could be any of {options}. Only the user can say which.",
        "{place} 可能是 {options} 中的任何一个，需要由用户确定。",
    ),
    "missing_value_seen": Advised(
        "{place} is required. The conversation has {options}.",
        "缺少必填参数 {place}。对话中出现过 {options}。",
        Phrase(
            "Use that only if it is what the user means now, and ask if they have not said.",
            "确实是用户现在的意思才可使用；用户没有说明时请询问。",
        ),
    ),
    "context_filled": Phrase("The application supplies {place}.", "{place} 由应用提供。"),
    "context_mismatch": Advised(
        "The application supplies {place}, and no other value is allowed.",
        "{place} 由应用提供，不能使用其他值。",
        Phrase(
            "Leave it out; if the user asked for another, tell them that this is not possible.",
            "请省略该参数；如果用户要的是其他值，请告知无法办理。",
        ),
    ),
    "context_absent": Advised(
        "{place} must come from the application, which has not supplied it.",
        "{place} 必须由应用提供，但目前没有提供。",
        Phrase("Tell the user that this cannot be done.", "请告知用户暂时无法办理。"),
    ),
    "vocabulary_word": Phrase('For {place}, "{evidence}" means {after}.', "在 {place} 中，“{evidence}”表示 {after}。"),
    "vocabulary_several": Advised(
        '{place} takes one value, and "{evidence}" means all of {options}.',
        "{place} 只能取一个值，而“{evidence}”包括 {options}。",
        Phrase("Make a call for each that is meant.", "请按需要分别调用。"),
    ),
    "vocabulary_partial": Phrase(
        'The user said "{evidence}", which here makes {place} {after}.',
        "用户说的是“{evidence}”，在本业务中 {place} 应为 {after}。",
    ),
    "vocabulary_excluded": Phrase(
        'The user ruled out "{evidence}", which here leaves {after} for {place}.',
        "用户排除了“{evidence}”，在本业务中 {place} 应为 {after}。",
    ),
    "vocabulary_negated": Phrase(
        '{place} seems to say the opposite of what the user said about "{evidence}", which means {options}.',
        "{place} 似乎与用户对“{evidence}”（即 {options}）的要求相反。",
    ),
    "vocabulary_unsure": Advised(
        'Here "{evidence}" covers all of {options}, and {place} has only a part.',
        "在本业务中“{evidence}”包括 {options}，而 {place} 只含其中一部分。",
        Phrase("Check what the user meant.", "请对照用户的话核对。"),
    ),
    "vocabulary_unused": Phrase(
        'The user said "{evidence}", which for {place} means {options}.',
        "用户说的是“{evidence}”，对应 {place} 的 {options}。",
    ),
    "rule_broken": Phrase("The arguments break this rule: {evidence}", "参数违反了规则：{evidence}"),
    "rule_failed": Phrase(
        "This rule could not be checked with these arguments: {evidence}", "无法用这些参数检查规则：{evidence}"
    ),
}

QUESTIONS = {
    "reference_ambiguous": Phrase("Which one do you mean?\n{evidence}", "请问您指的是哪一个？\n{evidence}"),
    "missing_value_seen": Phrase(
        "I need one more detail: {evidence}. Is it {options}, or something else?",
        "还需要一项信息：{evidence}。是 {options}，还是其他？",
    ),
}
