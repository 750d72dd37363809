"""What routing knows about English and Chinese words."""

STOP_WORDS = frozenset(
    """about above after again also am an and any are aren as at be because been before being between both but by can
    could couldn did didn do does doesn doing don during each either else etc for from further had has have haven
    having he hello her here hers hey hi him his how however if in into is isn it its just kindly let like ll may me
    might mine more most much must my myself need needs no nor not of once only or other our ours own per please quite
    re really same shall she should so some such than thank thanks that the their them then there these they this
    those through to too until us ve very via want wants was wasn we were what when where whether which while who whom
    whose why will with within without won would you your yours""".split()
)

FILLERS = """请问 (?<![申邀聘])请(?![假求]) 帮我 帮忙 给我 麻烦 谢谢 你好 您好 我们 我想 我要 我 你 您 想要
    需要 一下 一个 一些 这个 那个 这些 那些 可以 能否 能不能 是否 什么 怎么样 怎么 如何 以及 并且 或者 进行
    用于 (?<!目)的 了(?!解) (?<![总求饱])和 (?<!酒)吧 吗 呢 啊 呀 是 把""".split()
"""Patterns for the Chinese stop words, the longer first. Some are also halves of real words, as 请 is of 申请."""

VAGUE = """able accurate actual additional allow already always amazing another anyone anything appreciate
    around ask assist assistance available back based best better big certain come comprehensive consider
    currently data detail detailed different easily easy effective enable ensure even ever every everything
    example explore feel find first fetch following function get give given go going good great guys help
    helpful high important include including info information interest interested involve keep kind know
    large last little look looking lot make many maybe name named new next now obtain offer okay one option
    part particular people perform plugin popular possible potential powerful provide quick quickly
    regarding related relevant request require result retrieve return right say see several show simple
    someone something sorry specific specified specifically start still suitable support sure take tell
    thing think three time today tool top try two type understand up us use used useful user using various
    way well wonder work world year 信息 数据 提供 相关 根据 包括 使用 获取 指定 具体 详细 最近 现在 目前
    知道 了解 希望 看看 情况 功能 工具 用户 通过 支持""".split()
"""Words that turn up on any subject. They count for less, however rare they are in one catalogue."""

KINDRED = [
    line.split()
    for line in """
    get show list view display retrieve fetch read see tell 查询 查看 获取 显示 列出 看看 查
    search find lookup locate seek discover browse query 查询 查找 搜索 检索 查 搜 找 查查
    create add make generate build produce compose insert 创建 新建 添加 新增 生成 增加 建立
    delete remove erase discard purge wipe trash 删除 删掉 移除 清除 清空 去掉 删
    update change modify edit alter adjust amend rename set 修改 更新 更改 改成 改为 编辑 调整 变更 改
    cancel revoke abort undo withdraw 取消 撤销 撤回 作废
    start launch begin activate run execute 启动 开启 打开 运行 执行
    stop halt pause terminate kill shut 停止 关闭 暂停 终止 关掉
    send deliver forward notify 发送 发给 通知 转发 寄 发
    save store record log keep 保存 记录 存储 记下
    copy duplicate clone backup 复制 拷贝 备份
    check verify validate confirm inspect 检查 验证 校验 核对
    analyse analyze analysis evaluate assess insight 分析 评估 评价
    sort arrange rank ascending descending 排序 排名
    compare comparison versus difference diff 比较 对比 区别
    predict forecast estimate projection 预测 预估 估算 预报
    recommend recommendation suggest suggestion advice advise tip idea 推荐 建议
    summary summarize summarise overview digest recap gist 总结 摘要 概括
    convert conversion transform 转换 换算 转成
    book reserve reservation booking appointment 预订 预约 预定 订票
    buy purchase shop shopping order product cart checkout retail 购买 下单 购物 商品 买
    price cost fee expensive cheap affordable budget fare 价格 费用 多少 价钱 便宜
    discount coupon deal promo sale bargain voucher 优惠 折扣 促销
    pay payment transfer remit bill invoice charge 支付 付款 转账 账单 发票 缴费
    refund reimburse chargeback 退款 退钱 退货 报销
    ship shipping shipment delivery parcel package courier tracking 物流 快递 发货 配送 包裹 运单
    inventory warehouse restock 库存 仓库 存货
    customer client buyer crm lead 客户 顾客
    employee staff colleague worker payroll 员工 同事 职员
    bank account balance deposit savings 银行 账户 余额 存款
    loan mortgage lender borrow debt credit repayment 贷款 房贷 借款 还款 利率
    stock share equity ticker dividend nasdaq trading invest investment investor portfolio 股票 股价 投资 基金 行情
    finance financial money earnings revenue profit economy economic 财务 金融 收入 利润 经济
    currency exchange dollar euro yen yuan pound usd eur gbp forex 汇率 货币 美元 欧元 人民币 日元
    crypto cryptocurrency bitcoin ethereum blockchain nft wallet defi 比特 区块
    tax vat deduction irs 税 税率 个税 纳税
    insurance premium coverage claim 保险 理赔 保单
    company business enterprise corporation firm startup organization 公司 企业
    marketing advertising advertisement ad campaign brand promotion 营销 广告 推广
    seo keyword backlink serp
    job career hire hiring recruit vacancy employment employer salary position interview 招聘 求职 职位 面试 薪资
    resume cv 简历
    law legal lawyer attorney court statute regulation legislation lawsuit 法律 律师 法规 诉讼 法院
    politics political government congress senate senator parliament election vote 政府 选举
    news headline newspaper breaking journalism press 新闻 头条 资讯
    weather forecast rain snow sunny temperature humidity wind storm umbrella cloudy 天气 气温 下雨 下雪 温度 带伞
    pollution smog aqi air 空气 污染 雾霾
    earthquake seismic quake tremor 地震
    space astronomy planet mars moon nasa galaxy star satellite astronaut orbit telescope 天文 行星 卫星
    travel trip vacation holiday tour tourist itinerary destination sightseeing attraction 旅行 旅游 行程 景点 出差
    flight fly airline airport plane airfare 航班 机票 飞机 机场
    hotel accommodation lodging hostel motel resort stay room 酒店 住宿 宾馆 房间
    train rail railway subway metro bus transit transport commute 火车 高铁 地铁 公交
    taxi cab ride uber rideshare 打车 叫车 出租
    car vehicle automobile auto truck suv dealer 汽车 车辆
    fuel petrol gasoline diesel gas 油价 加油
    map direction route navigate navigation distance nearby 地图 导航 路线 距离 附近
    house home apartment flat property estate rent rental condo bedroom 房子 房产 租房 公寓 房源
    restaurant dine dining eatery cafe cuisine dinner lunch 餐厅 饭店 餐馆 吃饭
    food recipe cook meal dish ingredient bake breakfast snack eat 菜谱 食谱 做菜 食材
    diet nutrition calorie protein vitamin vegan vegetarian 饮食 营养 热量
    drink wine beer cocktail coffee tea beverage 饮料 咖啡
    fitness workout exercise gym muscle yoga cardio 健身 锻炼 运动
    health medical doctor patient disease symptom hospital clinic treatment drug medicine 健康 医生 医院 看病 症状 药物
    sport football soccer basketball baseball hockey tennis nba nfl league team match 比赛 球队 足球 篮球
    game gaming player puzzle play 游戏 玩家
    music song album artist playlist singer band listen melody lyric chord 音乐 歌曲 歌手 播放 歌
    movie film cinema actor tv television series episode watch streaming 电影 影片 电视
    video clip youtube footage 视频 短片
    audio voice speech sound podcast transcribe transcript aloud 音频 语音 录音
    image photo picture photograph pic screenshot 图片 照片 图像 截图
    art artwork painting museum gallery drawing illustration 艺术 绘画
    chart graph plot diagram visualize visualization flowchart histogram 图表 画图
    event concert ticket festival theater theatre 演出 门票 活动
    novel book author literature ebook reading 书籍 小说 图书
    story tale fiction narrative 故事
    joke funny meme humor gif 笑话
    write writing rewrite rephrase paraphrase essay draft proofread grammar 写作 改写 润色 文案
    article blog post 文章 博客
    translate translation language english spanish french german chinese japanese 翻译 英文 中文 英语
    dictionary definition define meaning vocabulary synonym pronunciation 词典 单词
    learn study course lesson tutor teach education student school university class 学习 课程 学生 教育
    quiz exam flashcard trivia 考试 测验 题目
    research paper academic scholar scientific journal publication citation arxiv 论文 文献 学术
    history historical ancient century war 历史
    math calculate calculator compute arithmetic equation formula sum multiply divide solve 计算 求解 算
    average mean median statistics variance deviation 平均 统计
    astrology horoscope zodiac tarot fortune 星座 运势
    gift present birthday anniversary 礼物 生日
    fashion clothes clothing outfit dress wear shoe 服装 衣服 穿搭
    beauty cosmetic makeup skincare 美妆 护肤
    pet dog cat animal 宠物 动物
    plant garden flower crop farm soil 植物 作物 农业
    charity nonprofit donate donation fundraising grant 慈善 捐款
    email mail inbox gmail 邮件 邮箱
    message sms chat text 消息 短信 留言
    phone telephone mobile dial contact 电话 手机 联系
    social twitter tweet instagram facebook tiktok reddit linkedin 微博 社交
    calendar schedule meeting agenda appointment 日程 会议 日历 开会
    remind reminder alarm timer wake 提醒 闹钟 定时
    task todo checklist 任务 待办
    note memo notebook jot 笔记 备忘
    clock time timezone hour 几点 时间 时区
    file document doc pdf attachment 文件 文档 附件
    folder directory 目录
    spreadsheet excel csv sheet 表格
    slide presentation powerpoint deck 幻灯 演示
    web website webpage site url link internet online page 网页 网站 链接 网址
    domain dns whois hosting 域名
    code programming developer script python javascript software repository repo github 代码 编程 程序
    bug issue defect error ticket incident 故障 缺陷 工单 报错
    database sql table 数据 库表
    server host cloud cluster container deploy 服务 部署 集群
    security vulnerability breach hack threat malware 安全 漏洞
    password login credential authenticate signin 密码 登录
    permission access role privilege 权限 授权
    light lamp brightness dim 灯 灯光 亮度 开灯 关灯
    thermostat heating cooling conditioner 空调 暖气
    volume loud louder quiet mute 音量 静音
    review rating feedback comment 评论 评分 反馈
    survey questionnaire poll form 问卷 调查
    sentiment emotion mood 情感 情绪
    """.strip().splitlines()
]
"""Each row holds words for one action or subject, so that "rain" finds a tool that only says "weather"."""
