"""The words in which results say how a call ended and how a record stands."""

FAILURE_OPENINGS = r"[异異]常|[无無]法|[^\W\d_A-Za-z没沒无無]{0,6}(?:失[败敗]|[错錯][误誤]|出[错錯]|未通[过過]|不存在)"
"""How the text of a result begins when the call failed."""

REFUSAL = (
    r"\A否\Z|不(?:正[确確]|通[过過]|匹配|一致|符|存在|成功)|未(?:能|找到|通[过過])|[无無][效法权權]"
    r"|(?<![无無有])(?:失[败敗]|[错錯][误誤]|拒[绝絕])"
)

ENVELOPE_FIELDS = "状态 消息 原因 结果".split()

ERROR_FIELDS = ("错误", "錯誤")
"""Fields that are empty, false or zero unless the call failed."""

SUCCESS_FIELDS = ("成功",)
"""Fields that are false when the call failed."""

VERDICT_FIELDS = ("通过",)

STATE_FIELDS = ("状态", "狀態")
CLASS_FIELDS = "阶段 类型 類型 类别 等级 方式 币种".split()

STAGES = {
    "waiting": "待付款 待支付 待发货 待处理 待审核 待审批 待确认 未支付 未付款 未发货 草稿 已确认 已预约".split(),
    "under way": "处理中 處理中 进行中 進行中 待发货 未发货 已支付 已付款 已确认 已批准 已预约".split(),
    "sent": "已发货 已發貨 运输中 配送中 已支付 已付款 进行中".split(),
    "done": "已完成 已签收 已簽收 已送达 已解决 已关闭 已發貨 已发货 已支付 已付款".split(),
    "void": "已取消 已退款 已退货 已过期 已過期 已拒绝 已删除 已作废 已关闭 已冻结 已注销".split(),
}

OR = r"[”」]?(?:或者?|和|、)[“「]?"
REQUIRED_STATE = r"(?<![为為成]){states}[”」]?(?:状态|狀態)?[的下时才]|(?:必须|状态)[是为][“「]?{states}"
EXCLUDED_STATE = ""
ONLY = r"[仅僅只]|必[须須]"
CANNOT = r"不能|[无無]法|不可|不允[许許]|不支持"

AVAILABLE_FIELDS = "库存 庫存 有货 可用 余票".split()
UNAVAILABLE = ("缺货", "缺貨", "无货", "售罄", "已售罄", "已下架", "已满", "已约满", "已占用", "不可用")
AMOUNT_FIELDS = ["金额", "退款金额"]
TOTAL_FIELDS = ["总价", "总金额"]
PRICE_FIELDS = ["价格", "单价"]
QUANTITY_FIELDS = ["数量"]
PAYMENTS = ["支付", "付款"]
DISCOUNTS = "折扣 优惠 积分".split()
PER_HEAD = "乘客 旅客".split()
CURRENCY_FIELDS = ["币种"]
BALANCE_FIELDS = "可用余额 余额 餘額".split()
PAID_FIELDS = "可退金额 实付 实付金额 金额".split()
CREDIT = "信用 透支 额度".split()
OWNERS = "客户 用户 会员".split()
REPLACEMENTS: list[str] = []
ORIGINALS: list[str] = []
PAIRED = r"[对對][应應]"

READING = "查询 查看 获取 搜索".split()
NOT_ONLY_READING = r"[并並或](?:创建|修改|更新|替换|删除)"
SETTING = "修改 更新 设置 更改".split()
ADDING = "添加 关联 移动".split()
TAKING = "预订 预约 购买 下单 借".split()
ORDERING = "订单 购物车".split()
RESTOCKING = "补货 候补 提醒 取消 退".split()
SPENDING = "支付 转账 提现 扣款".split()
REFUNDING = ["退款"]
ONE_OFF = "创建 新建 新增 添加 发送 提交".split()
VERIFYING = "验证 驗證 认证 核验 登录".split()
VIEWS = ["详情", "信息"]
POLLING = "等待 状态 进度".split()
STEPPING = "滚动 点击 下一 随机".split()

UNFINISHED = r"(?<![没沒]有)(?:[处處]理中|[进進]行中|[运運执執]行中|[构構]建中|部署中|生成中|排[队隊]|等待)"
FINAL = r"已完成|已取消|失[败敗]|不存在|[没沒]有?找到|未找到"
PASSING = r"超[时時]|稍[后後]|重[试試]|繁忙|[暂暫][时時]|[网網][络絡]|[频頻]繁"
UNTIL = r"直到|盯[着著]|[轮輪][询詢]|等[它到]"
AGAIN = r"再|重[试試新]"
