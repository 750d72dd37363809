"""What the words in a parameter's name and description say about its values."""

IDENTIFIERS = "号 號 编码 編碼 邮箱 郵箱 电话 電話".split()
NUMBERINGS: list[str] = []
NUMBER: list[str] = []
UNNUMBERED: list[str] = []
NUMBERED = "号 號 订单 訂單 工单 工單 账户 帳戶 发票 發票".split()
ADDRESSES: list[str] = []

AMOUNTS = "金额 金額 数量 數量 价格 價格 人数 人數".split()
SIZES: list[str] = []

KNOWLEDGE = "经度 纬度".split()
PUBLIC: list[str] = []

OWN = "关键词 内容 标题 备注 原因".split()
OWN_OPENINGS: list[str] = []
PAGING: list[str] = []
VERSIONS: list[str] = []
CALENDAR: list[str] = []

MINIMUM = "最小 最低 最少 下限".split()
MAXIMUM = "最大 最高 最多 上限".split()
STARTS = MINIMUM + "开始 開始 起始 起点 出发 出發 转出 付款".split()
ENDS = MAXIMUM + "结束 結束 截止 终点 目的 到达 到達 转入 收款".split()

CREATING = "创建 新建 新增".split()
COINING: list[str] = []
ASSIGNED: list[str] = []
COINED: list[str] = []
FRESH: list[str] = []
BUYING: list[str] = []
ATTACHING: list[str] = []

THINGS = {
    noun: english
    for english, *nouns in map(
        str.split,
        """order 订单 訂單; product 商品 产品 產品; hotel 酒店 旅馆 旅館; restaurant 餐厅 餐廳 饭店 飯店; shop 店;
        flight 航班 机票 機票; car 车 車; file 文件; document 文档 文檔; customer 客户 客戶; user 用户 用戶;
        record 记录 記錄; result 结果 結果; task 任务 任務; project 项目 項目; invoice 发票 發票; email 邮件 郵件;
        meeting 会议 會議; doctor 医生 醫生; movie 电影 電影; song 歌; book 书 書; room 房; house 房子;
        ticket 工单 工單; account 账户 帳戶; parcel 包裹; option 选项 選項""".split(";"),
    )
    for noun in nouns
}

COUNTS = "[数數]量|[个個][数數]"
NEW = "生成|新"
EXAMPLE = "例如|比如|示例|如[：:]"
DEFAULT = "默认.{0,40}"
FRACTION = "小数"
IN_PARTS = ""
BOTH_PARTS = ""
TAKES_CHANGE = "[增追]加|[减減]|增量|[调調]整|[变變][动動化]|[负負][数數]|折扣|[优優]惠|[计計][时時]"
MARKUP = "[转轉][义義]"
SKETCH = "编辑|追加"

FILES = "路径 文件 文件名".split()
CONTENTS = ["内容"]
LOOKING = "查 搜索 获取".split()
UPDATING = "更新 修改".split()
CLASSES = "类型 类别 分类".split()
RATES = ["率"]
ANY_SUBJECT = "获取 查询 计算 指定 根据".split()
TEMPERATURES = ["温度"]
UNIT = ["单位"]
MONEY = "金额 金額 价格 價格".split()
