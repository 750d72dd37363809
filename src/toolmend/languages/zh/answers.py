"""The words of a yes and of a no."""

FIRM_YES = "确认 確認 确定 確定 是 是的 对 對 没错 沒錯 我确认 我確認".split()

YES = """好 可以 行 同意 我同意 批准 没问题 沒問題 执行 執行 继续 繼續 当然 當然 就这样办 就这么办 确认无误 確認無誤
    好的呢 是的呢 对的呢 對的呢 可以的呢 好呢 好嘞 好哒 好噠 好啦 好咧""".split()

NO = """不 否 不是 不要 不用 不行 不好 不对 不對 不可以 不同意 不确认 不確認 不执行 不執行 不要执行 不要執行
    别执行 別執行 不了 不要了 不用了 先不要 先别 算了 拒绝 拒絕 停止 别 別""".split()

COURTESIES = "请 請 谢谢 謝謝 麻烦了 的 吧 啊 呀 哦 喔 噢 哈 嗯 滴 哟 它".split()

VERBS = {
    "cancel": "取消",
    "delete": "删除|刪除",
    "remove": "移除",
    "send": "发送|發送",
    "pay": "支付|付款",
    "refund": "退款",
    "transfer": "转账|轉賬",
    "book": "预订|預訂",
    "submit": "提交",
    "publish": "发布|發佈",
}

UNDOING: list[str] = []

# After a statement, unlike a command, 吧 and 哦 ask or wonder.
LOOKALIKES = (
    r"^\W*(?:please|pls|[请請])\W*[确確]|^\W*[请請]\W*confirm"
    r"|[的a-z]吧|(?:[对對是]|没错|沒錯|可以|问题|問題|[确確]定|无误|無誤)(?!的)\w*吧|(?:[对對是]|[确確]定)[哦喔噢哈]"
)

STAMP_WORDS = r"[年月日]|[上下]午|(?:[周週]|星期)[一二三四五六日天]"

STAMP_LABELS = r"(?:[当當]前|[现現]在|系[统統]|本地)(?:[时時][间間]|日期)是?|[时時][间間]戳"
