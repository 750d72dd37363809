"""The confirmation question, and what is said when its calls do not run."""

ACTION = "请确认：{name}"
ARGUMENT = "- {key}：{value}"
TRUE, FALSE, NOTHING = "是", "否", "无"
DOUBTED = "请留意：{what}"
CLOSING = "回复“确认”即执行，回复“不要”则不执行。({label} {id})"
"""Stored approvals are read back with it, so it must not change."""
ID_LABEL = "确认编号"
STANDINGS = {
    "unknown": ("结果未知：这项操作已经开始，但没有记录到结果。它不会再次执行，请核实是否已经生效。"),
    "done": ("这项操作已经执行过，因此没有再次执行。"),
    "released": ("这次确认已经使用过，因此没有再次执行。此处结果未知，请核实是否已经生效。"),
    "withdrawn": ("这项操作已撤回，没有执行。"),
    "expired": ("这次确认已过期，没有执行任何操作。如仍需要，请重新提出。"),
    "altered": ("这项操作在询问之后发生了变化，因此没有执行。如仍需要，请重新提出。"),
    "barred": "这项操作现在已不符合办理条件，因此没有执行。",
    "refused": ("没有找到这项待确认的操作，因此没有执行。"),
    "unavailable": ("目前无法记录确认，因此这项操作没有执行。请稍后再试。"),
}
NOT_APPROVED = "用户没有批准这次调用，因此未执行。请以用户接下来的话为准。"
TELL = "不要自行重试。请告诉用户：{what}"
