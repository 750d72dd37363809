"""The words by which a tool shows that its work is hard to undo."""

DANGEROUS = "删除 刪除 移除 清空 清除 销毁 銷毀 抹除 覆盖 重置".split()

DANGEROUS_OR_NOUN = """注销 註銷 销户 取消 撤销 撤銷 吊销 作废 作廢 终止 終止 解约 停用 禁用 封禁 冻结 凍結 卸载 退订
    合并 合併 回滚 退款 支付 付款 转账 轉帳 汇款 打款 扣款 提现 购买 下单 买入 卖出 发送 發送 群发 发布
    部署""".split()

_CODE = ["命令", "脚本", "代码", "sql"]
DANGEROUS_WITH = {"执行": _CODE, "运行": _CODE, "关闭": ["账户", "账号"]}

HARMLESS = "查 查询 查詢 获取 獲取 列出 搜索 计算 预览 估算".split()
ABOUT = "列表 政策 状态 详情 记录".split()
AND = ["并"]

HANDOVER = ""

FINAL = r"(?:不可|无法|不能)(?:撤销|撤回|恢复)|不可逆|永久删除"
