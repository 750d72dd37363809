"""The common verbs of tools, and how a request orders or asks."""

LOOKING = ["查询 查看 查找 搜索 列出 显示 获取 查 看 搜 找"]
MAKING = ["创建 新建 添加 新增", "预订 预约 预定", "购买 下单", "支付 付款", "开启 启用"]
MAKING += "发送 退款 转账 提交 写入 锁定 恢复".split()
CHANGING = ["修改 更新 更改 改成 改为 改到 编辑 设置 设为 设成 调整 调成 调到", "移动", "重命名"]
UNDOING = ["删除 删掉 删 移除 清空 清除", "取消 撤销 撤回 作废 退订", "关闭 关掉 禁用 停用", "解锁 解除", "注销"]

WRITING = "重启 重置 审批 发布 上传 办理 安排 登记".split()

HARMLESS = "计算 统计 换算 分析".split()
REPORTS = "报表 详情 列表 统计".split()

NOUN_BEFORE = "已经?|[被未的]|取消|撤销|解除"
NOUN_AFTER = "[了过]?的|[号单]|记录|状态|进度"

IDIOMS = ""

NOT_LOOKING = ""

REVERSING = "不要了"

REFUSING = "不[要用想是](?![忘了])|[先暂时]不|没[让叫][你您]|无需|(?<![分特识类级区个性告])别(?![忘人的墅])"

HINTS = "不 没 无 别".split()

POLITE = "(?:能不能|能否|可不可以|可以|能)(?=帮|给我|麻烦)|为什么不"

QUESTION_START = ""
QUESTION_WORD = "哪|什么|多少|谁|怎么|是否|有没有|是不是"
QUESTION_END = "[吗呢么]|[了过]没有?"

AND_THEN = "并且?|再"

TARGET = r"把(\w{{1,20}}?){verb}|(?!改[成为到]){verb}[除掉]?+(?![好不就算的])(\w{{0,20}})"

COVERB = "[给为对把将按]"
