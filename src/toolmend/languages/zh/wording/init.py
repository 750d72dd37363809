"""The comments in a drafted policy."""

FROM_TOOLS = "根据 {tools} 个工具的定义起草。如需起草规则，请为 `toolmend init` 提供含有调用的日志。"
FROM_LOGS = "根据 {tools} 个工具和日志中的 {calls} 次调用起草，其中 {refusals} 次被拒绝。"
HOW_TO_USE = "请先通读。去掉行首的 # 即可启用该行。试运行：toolmend replay 日志 --config 本文件"

RECORDS = "写操作所指的对象出现在这些结果中。规则按编号查找它们。"
LIKELY_RECORDS = "如果这些工具返回的正是相应的记录，规则就可以查找它们。"

DECLARED = "以下依照工具自己的声明。"
DANGEROUS = '这些操作看起来难以撤销，因此每次调用都请用户确认。无需确认的请改为 "write"。'
LIKELY_READS = "这些工具看起来只读。确认不改变任何数据后再启用；在此之前按写操作对待。"
WRITES = "这些工具按写操作对待，无需配置："
SOURCES = "日志中这些参数的值全部来自同一个列表。"

EVIDENCE = "在 {accepted} 次被接受的调用中成立 {held} 次。违反它且被拒绝的调用：{refused} 次。"
NEVER_BROKEN = "因此可能只是巧合。"
TOO_FEW = "证据太少，尚不能确定。"
NOT_ALWAYS = "它需要补充例外情形。"
