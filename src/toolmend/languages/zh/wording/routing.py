"""The question that lets a user choose a tool, and what a model is told about searching for one."""

WHICH = "您想要的是哪一项？"
WHETHER = "您想要的是这个吗？{summary}"
SEARCH_TOOL = (
    "共有 {count} 个工具，这里只列出了一部分。如果没有合适的，请先搜索其余工具，再判断能否完成。"
    "搜到的工具随后即可调用。"
)
SEARCH_QUERY = "用几个中文词描述所需工具的功能，或写出工具名。"
FOUND = "现在可以调用以下工具："
NOT_FOUND = "没有匹配的工具。请换个说法，或从这些名称中选择：{names}"
