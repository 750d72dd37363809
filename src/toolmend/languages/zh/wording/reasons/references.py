"""Findings on references, missing values, vocabulary, choices and flags."""

REASONS = {
    "reference_resolved": "{place} 需要具体的值：“{evidence}”指的是 {after}。",
    "reference_other_row": "用户说的是“{evidence}”，看起来指的是 {options}。",
    "reference_excepted": "{place} 含有用户排除的“{evidence}”，即 {options}。",
    "item_omitted": "{place} 缺少用户一并列出的“{evidence}”。",
    "reference_unsure": "{place} 需要具体的值，而不是指代词。之前出现过：{options}。",
    "reference_unresolved": "{place} 需要具体的值，而不是指代词。",
    "reference_ambiguous": "{place} 可能是 {options} 中的任何一个，需要由用户确定。",
    "missing_value_seen": "缺少必填参数 {place}。对话中出现过 {options}。",
    "vocabulary_word": "在 {place} 中，“{evidence}”表示 {after}。",
    "vocabulary_several": "{place} 只能取一个值，而“{evidence}”包括 {options}。",
    "vocabulary_negated": "{place} 似乎与用户对“{evidence}”（即 {options}）的要求相反。",
    "vocabulary_partial": "在本业务中“{evidence}”包括 {options}，而 {place} 只含其中一部分。",
    "vocabulary_unused": "用户说的是“{evidence}”，对应 {place} 的 {options}。",
    "choice_negated": "{place} 含有用户排除的“{evidence}”。",
    "choice_unused": "用户说的是“{evidence}”，对应 {place} 的 {options}。",
    "flag_negated": "用户不要“{evidence}”，{place} 似乎应为 {options}。",
    "flag_unused": "用户要求“{evidence}”，{place} 似乎应为 {options}。",
    "choice_unasked": "{place} 把查询限定为 {before}，而用户没有这样要求。",
    "reference_unused": "用户指的是“{evidence}”，而这个调用没有带上它。能接收它的有 {options}。",
}

ADVICE = {
    "reference_other_row": "请核对 {place} 及相关参数。",
    "reference_unresolved": "请先查询，或询问用户。",
    "missing_value_seen": "确实是用户现在的意思才可使用；用户没有说明时请询问。",
    "vocabulary_several": "请按需要分别调用。",
    "vocabulary_partial": "请对照用户的话核对。",
}

QUESTIONS = {
    "choice_unasked": "请问只查 {before} 吗？",
    "reference_unused": "请问“{evidence}”需要怎么处理？",
    "reference_other_row": "您说的“{evidence}”是指 {options} 吗？我原本要用的是 {before}。",
    "vocabulary_partial": "“{evidence}”是否包括 {options} 全部？",
    "vocabulary_negated": "请问“{evidence}”是要，还是不要？",
    "vocabulary_unused": "请问是否只针对“{evidence}”？",
    "reference_ambiguous": "请问您指的是哪一个？\n{evidence}",
    "missing_value_seen": "还需要一项信息：{evidence}。是 {options}，还是其他？",
    "reference_excepted": "请问“{evidence}”是要，还是不要？",
    "item_omitted": "请问“{evidence}”是要，还是不要？",
    "choice_negated": "请问“{evidence}”是要，还是不要？",
    "choice_unused": "请问是按“{evidence}”来办吗？",
    "flag_negated": "再确认一下：“{evidence}”是要，还是不要？",
    "flag_unused": "再确认一下：“{evidence}”是要，还是不要？",
}
