"""Where the line runs between a repair, a doubt and nothing. A row is what was said, the tool, and its dates."""

from datetime import date, timedelta

import pytest

from tests.cases import assistant, definition, user
from tests.meaning.test_dates import DATE, arguments, codes, judged, system

ROLES = {"S:": system, "A:": assistant, "U:": user}


def rows(table):
    return [tuple(cell.strip() for cell in line.split("|")) for line in table.strip().splitlines()]


def messages(said):
    *earlier, request = said.split("//")
    return [*(ROLES[one[:2]](one[2:]) for one in earlier), user(request)]


DERIVED = """
    I fly out tomorrow on the late one. What's the weather when I land? | day | 05-16
    My exam is on June 9, remind me to revise | book | 06-08
    The wedding is June 9. When's the rehearsal dinner slot free? | day | 06-08
    Weather for the return leg of tomorrow's trip | day | 05-17
    Settlement report for Tuesday's trades | day | 05-13
    Prep list for tomorrow's launch | day | 05-14
    Show the run-in to May 12 | day | 05-11
    Logs from the aftermath of May 10 | day | 05-11
    Pre-May 12 snapshot | day | 05-11
    Post May 10 balance | day | 05-11
    May 12 T-1 positions | day | 05-11
    Positions for May 11 +1 | day | 05-12
    Balance going into May 12 | day | 05-11
    Opening balance for May 12 | day | 05-11
    Anything but tomorrow | day | 05-16
    Tomorrow is out, what else is there? | day | 05-16
    Tomorrow's too soon | day | 05-16
    June 9 is too late for me | book | 06-08
    Tomorrow clashes with my dentist | day | 05-16
    If tomorrow is sold out try the closest alternative | day | 05-16
    Bump tomorrow's meeting | book | 05-16
    Bring the June 9 review up a bit | book | 06-08
    Slide June 9 by one | book | 06-10
    The day adjacent to May 12 | day | 05-11
    2026年5月12日の前の日 | day | 05-11
    How did yesterday measure up? | day | 05-12
    Was yesterday a fluke? | day | 05-06
    Yesterday's delta | day | 05-12
    Is last week an outlier? | span | 04-27 05-03
    Did we beat April? | span | 05-01 05-14
    April YoY | span | 2025-04-01 2025-04-30
    Give me the comp period for April | span | 2025-04-01 2025-04-30
    April's invoices with a little margin | span | 03-31 05-01
    April, padded on both ends | span | 03-30 05-02
    Last week sans Monday | span | 05-05 05-10
    April's data, but the 1st is corrupt | span | 04-02 04-30
    April, in two halves | span | 04-01 04-15
    I ordered yesterday with express shipping, show the delivery schedule | day | 05-15
    It shipped on May 11 and takes 48h. Show arrivals | day | 05-13
    My passport expires June 9. Nudge me in good time | book | 05-26
    She was born on June 9, 2020; when is her party slot | day | 06-09
    Payroll runs June 9 so the cutoff report please | day | 06-07
    The deadline is June 9, I'd like some slack | book | 06-07
    Use the last close as of May 10 | day | 05-08
    Share price on May 10 | day | 05-08
    I said May 12 but I was off by one | day | 05-11
    May 12, sorry, typo, 11 | day | 05-11
    Figures for May 12. Scratch that, the 11th | day | 05-11
    明天的红眼航班，落地那边天气怎么样 | day | 05-16
    明天晚班机走，查下到达时的天气 | day | 05-16
    6月9日考试，记得提醒我复习 | book | 06-08
    6月9日婚礼，彩排安排一下 | book | 06-08
    5月12日的期初余额 | day | 05-11
    5月12日T-1的持仓 | day | 05-11
    临近6月9日的航班 | day | 06-08
    明天去不了 | day | 05-16
    明天太赶了 | day | 05-16
    明天满了的话就顺着找 | day | 05-16
    明天的会挪一挪 | book | 05-16
    把6月9日的会错开 | book | 06-10
    避开明天 | day | 05-16
    昨天算正常吗 | day | 05-06
    昨天的数据有没有异常波动 | day | 05-12
    上周跟平时差多少 | span | 04-27 05-03
    四月的发票，两头多放一点 | span | 03-31 05-01
    四月的数据，1号是脏数据 | span | 04-02 04-30
    上周的考勤，周一放假 | span | 05-05 05-10
    昨天下的单，查查配送安排 | day | 05-15
    5月11日寄出，路上要48小时，查到件 | day | 05-13
    護照6月9日到期，記得叫我去換 | book | 06-02
    6月9日截止，留點餘量 | book | 06-07
    5月10日的收盘价 | day | 05-08
    5月12日，打错了，是11 | day | 05-11
    5月12日紧挨着的那份日报 | day | 05-11
    跨过5月12日的日报 | day | 05-13
    U:Figures for the day before May 5//A:Here.//Same for May 12 | day | 05-11
    U:查5月5日前一天的日报//A:好的。//5月12日呢 | day | 05-11
    Pull the overnight batch for May 12 | day | 05-13
    Results of the May 10 vote | day | 05-11
    The readings either side of May 12 | day | 05-13
    Last week including the weekend leading in | span | 05-02 05-10
    Last week, counting Sunday as the start | span | 05-03 05-09
    Last week US style | span | 05-03 05-09
    Everything up to yesterday, not including it | span | 05-01 05-12
    Orders older than yesterday | span | 05-01 05-12
    Orders newer than May 10 | span | 05-11 05-14
    48h shy of June 9 | day | 06-07
    Tomorrow is a holiday so pick a workday | day | 05-18
    Tomorrow is my day off, find a slot | day | 05-16
    Not tomorrow | day | 05-16
    We check out June 9. Which room do I have on my final night? | day | 06-08
    Tomorrow Auckland time | day | 05-16
    How does last month stand year on year | span | 2025-04-01 2025-04-30
    Did sales drop yesterday? | day | 05-12
    Why did sales spike yesterday? | day | 05-12
    How much did revenue rise last month? | span | 03-01 03-31
    5月12日的上一份日报 | day | 05-11
    昨天是不是新高 | day | 05-12
    上个月营收提升了多少 | span | 03-01 03-31
    上周的范围放宽点 | span | 05-03 05-11
    上周连着周末一起 | span | 05-02 05-10
    到昨天为止，昨天不算 | span | 05-01 05-12
    6月9日倒推两天 | day | 06-07
    6月9日退房，最后一晚住哪间 | day | 06-08
    保固6月9日結束，哪天開始沒保 | day | 06-10
    Book the taxi for the night before my 9 June flight | book | 06-08
    Invoice is dated May 4, terms are 30 days; show what's due | day | 06-03
    Snapshot from just prior to May 12 | day | 05-11
    What was stock at the start of May 12? | day | 05-11
    Put last week beside the week it followed | span | 04-27 05-03
    March and April side by side | span | 03-01 03-31
    How has April shifted since 2025? | span | 2025-04-01 2025-04-30
    Show April, minus Easter | span | 04-06 04-30
    April through the 29th | span | 04-01 04-29
    Last week, no weekends | span | 05-04 05-08
    Make that May 13 rather than May 12 | day | 05-13
    Actually forget yesterday, today please | day | 05-14
    The party's on June 9 and the cake should come a day early | book | 06-08
    Tomorrow or thereabouts | day | 05-16
    Anything sooner than June 9? | day | 06-08
    Yesterday's overnight job | day | 05-12
    Who covered for me while I was off on May 12? | day | 05-12
    Insurance lapses June 9; renew it ahead | book | 06-08
    Trailing week as of May 12 | span | 05-06 05-12
    Rolling average at May 12 | span | 05-06 05-12
    Yesterday UTC | day | 05-12
    Shift June 9 to the right | book | 06-10
    5月12日之前那份日报 | day | 05-11
    6月9日结婚，婚假从前面连着请 | book | 06-07
    比5月12日早的那份 | day | 05-11
    昨天跟前天对照一下 | day | 05-12
    四月和上年对标 | span | 2025-04-01 2025-04-30
    上周除开周一 | span | 05-05 05-10
    上周只算工作日 | span | 05-04 05-08
    不是5月12日，是13日 | day | 05-13
    算了不看昨天了，看今天 | day | 05-14
    兒子6月9日生日，先訂蛋糕 | book | 06-07
    6月9日往後最快的號 | day | 06-10
    昨天的环比 | day | 05-12
    昨天较前日如何 | day | 05-12
"""
UNLISTED = """
    Check if there is room tomorrow or thereabouts | day | 05-16
    el día antes del 2026-05-12 | day | 05-11
    el dia antes del 2026-05-12 | day | 05-11
    Bericht vom Vortag des 2026-05-12 | day | 05-11
    April's invoices, and catch the stragglers | span | 04-01 05-02
    Last week, Monday was a holiday | span | 05-05 05-10
    The milk was bottled May 12. Show what spoils with it | day | 05-19
    明天出差的返程票 | day | 05-17
    S:Reports are filed under the morning on which they are published.//Yesterday's report | day | 05-14
    S:Our business day rolls over at noon.//Yesterday's takings | day | 05-12
    S:所有报表按T+1口径取数。//昨天的日报 | day | 05-12
    U:Whenever I name a date, use the day before it.//A:Understood.//Figures for May 12 | day | 05-11
    U:I'm in Honolulu this trip//A:Noted.//Yesterday's figures | day | 05-12
    Send the card so it gets there for June 9 | book | 06-06
    Mum's visiting June 9, book the cleaner | book | 06-08
    Show the hangover sales from May 10 | day | 05-11
    Newspaper coverage of May 10 | day | 05-11
    Closing stock carried into May 12 | day | 05-11
    Give me May 12's predecessor | day | 05-11
    What led to the May 12 outage? | day | 05-11
    Fallout from the May 10 outage | day | 05-11
    Yesterday in context | span | 05-11 05-13
    Zoom out from last week | span | 04-27 05-10
    Double the window of last week | span | 04-27 05-10
    Last week and a bit | span | 05-03 05-10
    April with overlap | span | 03-31 05-01
    April to be safe | span | 04-01 05-01
    Two sleeps short of June 9 | day | 06-07
    A 3d lead on June 9 | day | 06-06
    June 9 less one | day | 06-08
    I'm tied up tomorrow | day | 05-16
    Tomorrow fell through | day | 05-16
    The warranty ends June 9, when am I uncovered? | day | 06-10
    Last month's run rate change | span | 03-01 03-31
    Rank yesterday among its peers | day | 05-06
    Is yesterday a record? | day | 05-12
    The first page of April | span | 04-01 04-29
    My card runs out on June 9, 2026; order the replacement | book | 05-26
    June 9 is the launch. Freeze the code. | book | 06-08
    Flying June 9, need a hotel by the airport | day | 06-08
    6月9日一早的飞机，订个机场酒店 | day | 06-08
    6月9日上线，安排封版 | book | 06-08
    5月10日事故的后续 | day | 05-11
    5月12日故障的起因 | day | 05-11
    5月12日结转过来的库存 | day | 05-11
    昨天销量掉了吗 | day | 05-12
    昨天多卖了多少 | day | 05-12
    四月的单，保险起见多查点 | span | 03-31 05-01
    6月9日减一 | day | 06-08
    明天放假，找个上班的日子 | day | 05-18
    明天我忙 | day | 05-16
    明天约满咋办 | day | 05-16
    明天取消了，重新找 | day | 05-16
    明天奧克蘭時間的班表 | day | 05-16
    改掉明天的预约 | book | 05-16
    6月9日的備用日期 | day | 06-10
    Give me the two days bracketing May 12 | day | 05-11
    Find a backup for June 9 | day | 06-10
    Alternatives to tomorrow | day | 05-16
    Rebook the cancelled June 9 flight | day | 06-10
    I missed yesterday's class, find a make-up | day | 05-15
    When is the paycheck for April paid? | span | 05-01 05-31
    My son turns 5 on June 9, order the gift | book | 06-07
    Orders that missed the May 12 cutoff | day | 05-13
    Next available from June 9 | day | 06-10
    Earliest slot once June 9 has passed | day | 06-10
    Last month's carryover | span | 03-31 04-30
    Prorate April | span | 04-02 04-30
    6月9日开会，会前发资料 | book | 06-08
    明天没票就看看别的 | day | 05-16
    明天的替代方案 | day | 05-16
    重订6月9日被取消的航班 | day | 06-10
    昨天缺课了，安排补课 | book | 05-15
    昨天的夜班产量 | day | 05-12
    四月的工资几号发 | span | 05-01 05-31
    錯過5月12日截單的訂單 | day | 05-13
    昨天的增量 | day | 05-12
    6月9日改签 | day | 06-10
    Any storm warnings for tomorrow? | day | 05-14
    明天过生日的会员 | day | 05-14
    Tomorrow's reminder emails | day | 05-14
    Reminders for May 12 | day | 05-11
    The forecast we made for May 12 | day | 05-11
    Dough mixed for May 12 | day | 05-11
    The postmortem for May 11 | day | 05-12
    为明天准备的食材 | day | 05-14
    替5月12日备的货 | day | 05-11
    5月11日故障的复盘 | day | 05-12
    Who was on duty at 2am on May 12? | day | 05-11
    April's card payouts | span | 04-02 05-01
    I felt ill on May 12, what did I eat? | day | 05-11
    I paid on May 11 and it still hasn't come | day | 05-12
"""
PLAIN = """
    Can you check whether the rent was paid yesterday? | day | 05-13
    把交货日期改成下周五 | day | 05-22
    Contracts expiring next month | span | 06-01 06-30
    Revenue growth last quarter | span | 01-01 03-31
    Renew my membership on June 3 | day | 06-03
    Delayed flights yesterday | day | 05-13
    Which subscriptions renew next week? | span | 05-18 05-24
    Weekly payroll for April | span | 04-01 04-30
    Who has a birthday tomorrow? | day | 05-15
    How many tickets were closed yesterday? | day | 05-13
    Hi, could you pull yesterday's refunds? Thanks! | day | 05-13
    Customers who did not log in last month | span | 04-01 04-30
    Cancel my 3 June appointment | day | 06-03
    My parcel was due on May 11 | day | 05-11
    I was charged twice on May 2, order A-5521 | day | 05-02
    Is the gym open tomorrow? | day | 05-15
    Top 10 products by revenue in Q1 | span | 01-01 03-31
    Any storm warnings tomorrow? | day | 05-15
    Send the reminder in three days | day | 05-17
    Show error logs from two days ago | day | 05-12
    Get me a table for 4 the day after tomorrow | day | 05-16
    Overtime hours in March 2025 | span | 2025-03-01 2025-03-31
    What's the exchange rate for 12 May 2026? | day | 05-12
    Close the books for last month | span | 04-01 04-30
    Please forward last week's minutes | span | 05-04 05-10
    I need the trial balance as of March 31 | day | 03-31
    Expenses between April 3 and April 9 | span | 04-03 04-09
    Set up a call with Priya on May 20 | day | 05-20
    We moved in on 2 February 2024 | day | 2024-02-02
    When does the store open tomorrow? | day | 05-15
    Returns and exchanges last week | span | 05-04 05-10
    Push the release to May 22 | day | 05-22
    下个月过期的优惠券 | span | 06-01 06-30
    上个季度的用户增长 | span | 01-01 03-31
    昨天的售后工单 | day | 05-13
    后天过生日的会员 | day | 05-16
    上周销量前十的商品 | span | 05-04 05-10
    你好，麻烦查一下前天的流水，谢谢 | day | 05-12
    上个月没有下单的客户 | span | 04-01 04-30
    大后天北京限行吗 | day | 05-17
    我5月2号被扣了两次款，订单号A5521 | day | 05-02
    去年的年假还剩多少 | span | 2025-01-01 2025-12-31
    上周迟到的员工 | span | 05-04 05-10
    下周二下午有空吗 | day | 05-19
    上个月各渠道的占比 | span | 04-01 04-30
    請查詢上週五的出貨紀錄 | day | 05-08
    三天后提醒我续费 | day | 05-17
    昨天有多少人请假 | day | 05-13
    今年一季度的毛利率 | span | 01-01 03-31
    4月3日到9日的报销单 | span | 04-03 04-09
    后天有没有去杭州的高铁 | day | 05-16
    删除上周的临时文件 | span | 05-04 05-10
    昨天的早餐订单 | day | 05-13
    Show me last week's support tickets | span | 05-04 05-10
    What did we sell the day before yesterday? | day | 05-12
    Book a desk for Tuesday next week | day | 05-19
    I submitted the claim on April 20 | day | 04-20
    Fuel costs for the first quarter of 2025 | span | 2025-01-01 2025-03-31
    Headcount at 31 December 2025 | day | 2025-12-31
    Will it snow in Oslo tomorrow? | day | 05-15
    My subscription renews in 10 days | day | 05-24
    Export the May 2025 payroll | span | 2025-05-01 2025-05-31
    Which invoices are due next month? | span | 06-01 06-30
    Downtime from 2026-03-02 to 2026-03-08 | span | 03-02 03-08
    Flight UA 88 left two days ago | day | 05-12
    Cancel the booking for 3 July | day | 07-03
    How many people joined last year? | span | 2025-01-01 2025-12-31
    The technician came on Friday of last week | day | 05-08
    Add a dentist appointment on June 12th | day | 06-12
    Month-to-date refunds by region | span | 05-01 05-14
    Is Dr. Lee free on May 27? | day | 05-27
    We go live two weeks from today | day | 05-28
    Traffic on Thanksgiving 2025 | day | 2025-11-27
    Can I still get a ticket for tomorrow? | day | 05-15
    Find the email Anna sent yesterday | day | 05-13
    Open tasks for this week | span | 05-11 05-17
    I need 3 rooms from June 5 to June 8 | span | 06-05 06-08
    Transfer $500 to savings on the 1st of next month | day | 06-01
    What time does the shop open tomorrow? | day | 05-15
    Average response time last month | span | 04-01 04-30
    查一下上上周的投诉量 | span | 04-27 05-03
    大前天的监控录像 | day | 05-11
    下周五给我留个工位 | day | 05-22
    我4月20号提交的报销批了吗 | day | 04-20
    2025年一季度的油费 | span | 2025-01-01 2025-03-31
    明天哈尔滨下雪吗 | day | 05-15
    会员十天后到期 | day | 05-24
    下个月有哪些发票到期 | span | 06-01 06-30
    取消7月3日的预订 | day | 07-03
    去年入职了多少人 | span | 2025-01-01 2025-12-31
    师傅上周五来修过 | day | 05-08
    本月至今各区域的退款 | span | 05-01 05-14
    李医生5月27号出诊吗 | day | 05-27
    找一下安娜昨天发的邮件 | day | 05-13
    这周还有哪些待办 | span | 05-11 05-17
    上个月的平均响应时间 | span | 04-01 04-30
    下個月1號轉五百元到儲蓄帳戶 | day | 06-01
    前天的會議記錄在哪 | day | 05-12
    昨天的销售额是多少？ | day | 05-13
    上周三的会议纪要发我一下 | day | 05-06
    I paid on May 11 and it still hasn't come | day | 05-11
    My card was declined yesterday, can you look into it? | day | 05-13
    十天前下的单，到现在没收到 | day | 05-04
    The technician showed up on May 12 | day | 05-12
    Any outages or incidents in April? | span | 04-01 04-30
    上个月退款最多的商品 | span | 04-01 04-30
    Book a desk for tomorrow | day | 05-15
"""


@pytest.mark.parametrize(("said", "tool", "sent"), rows(DERIVED))
def test_a_date_that_the_words_account_for_runs_unchanged(said, tool, sent):
    call = judged(messages(said), tool, sent)
    assert (call.verdict, call.arguments) == ("run", arguments(tool, sent))


@pytest.mark.parametrize(("said", "tool", "sent"), rows(UNLISTED))
def test_a_request_that_is_not_plain_is_never_repaired(said, tool, sent):
    call = judged(messages(said), tool, sent)
    assert call.arguments == arguments(tool, sent)
    assert "date_wrong" not in codes(call)


@pytest.mark.parametrize(("said", "tool", "meant"), rows(PLAIN))
def test_a_plain_request_is_repaired_whatever_its_subject(said, tool, meant):
    right = arguments(tool, meant)
    key = next(iter(right))
    call = judged(said, tool, right | {key: str(date.fromisoformat(right[key]) - timedelta(1))})
    assert (call.verdict, call.arguments) == ("run", right)


@pytest.mark.parametrize(
    ("said", "code"), [("Parcels delivered yesterday", "date_wrong"), ("Parcels posted yesterday", "date_mismatch")]
)
def test_a_parameter_with_a_role_of_its_own_needs_words_about_it(said, code):
    tools = [definition("parcels", {"delivery_date": DATE}, effect="read")]
    assert codes(judged(said, "parcels", {"delivery_date": "2026-05-15"}, tools=tools)) == [code]


def test_a_description_that_shifts_the_day_prevents_a_repair():
    tools = [definition("takings", {"date": DATE | {"description": "Covers the previous day."}}, effect="read")]
    assert codes(judged("Takings for May 10", "takings", {"date": "2026-05-11"}, tools=tools)) == ["date_mismatch"]
