from datetime import UTC, date, datetime, timedelta
from types import SimpleNamespace

import pytest
from hypothesis import given, strategies as st

from toolmend import InputError, find_times
from toolmend.languages import LANGUAGES
from toolmend.text import time_words
from toolmend.when import phrases
from toolmend.when.holidays import easter
from toolmend.when.lexer import runs
from toolmend.when.lexicon import Lexicon

NOW = "2026-05-14T10:20:00+08:00"  # a Thursday


def short(reading):
    """`05-13`, `05-13 15:00` or `05-04..05-10`, with the year only if it is not 2026."""
    start, end = (
        one.isoformat().removeprefix("2026-").removesuffix(":00+08:00").replace("T", " ") if one else ""
        for one in (reading.start, reading.end)
    )
    return start if start == end else f"{start}..{end}"


def found(text, now=NOW, **options):
    return [short(mention.readings[0]) for mention in find_times(text, now, **options)]


def rows(table):
    return [tuple(cell.strip() for cell in line.split("=")) for line in table.strip().splitlines()]


IN_ENGLISH = """
    two days before yesterday = 05-11
    a fortnight from now = 05-28
    the second to last Friday of June = 06-19
    the evening before June 9 = 06-08 17:00..06-08 22:00
    from June 9 for two nights = 06-09..06-11
    in 3 business days = 05-19
    ninety minutes ago = 05-14 08:50
    in an hour and a half = 05-14 11:50
    Saturday of next week = 05-23
    the week before last = 04-27..05-03
    next weekend = 05-23..05-24
    the last weekend of June = 06-27..06-28
    the day before last Friday = 05-07
    anything after next Monday = 05-19..
    the last 12 full months = 2025-05-01..04-30
    last year in June = 2025-06-01..2025-06-30
    we hired 12 in April = 04-01..04-30
    1Q25 margin = 2025-01-01..2025-03-31
    a week ago Tuesday = 05-05
    ten to five this afternoon = 05-14 16:50
    tomorrow 1430 hours = 05-15 14:30
    2026-06-03 15:05 +02:00 = 06-03 15:05:00+02:00
    return the first one tomorrow = 05-15
    I worked 9 hours yesterday = 05-13
    aim for a week from today = 05-21
    the past three quarters = 2025-08-15..05-14
    June 3 to June 7 over $200 = 06-03..06-07
    any day next week = 05-18..05-24
    tomorrow (Friday) at 3pm = 05-15 15:00
    after 3 on Friday = 05-15 15:00..
    the quarter after next = 10-01..12-31
    Q4'24 = 2024-10-01..2024-12-31
    the second half of last year = 2025-07-01..2025-12-31
    week 1 of 2027 = 2027-01-04..2027-01-10
    the 1980s = 1980-01-01..1989-12-31
    the last Friday of next month = 06-26
    the first ten days of July = 07-01..07-10
    the end of next month = 06-30
    mid-June = 06-11..06-20
    quarter to date = 04-01..05-14
    the rest of this week = 05-14..05-17
    the past 14 days = 05-01..05-14
    the next 6 hours = 05-14 10:20..05-14 16:20
    June 3-7 = 06-03..06-07
    from 28 December to 3 January 2027 = 12-28..2027-01-03
    between the 2nd and the 9th of next month = 06-02..06-09
    Tuesday to Thursday next week = 05-19..05-21
    February through April of last year = 2025-02-01..2025-04-30
    since Monday = 05-11..
    before June 2026 = ..05-31
    2030 or later = 2030-01-01..
    no later than 4pm tomorrow = ..05-15 16:00
    a quarter to six tomorrow evening = 05-15 17:45
    Saturday 11pm-2am = 05-16 23:00..05-17 02:00
    7pm the day after tomorrow = 05-16 19:00
    at 9 the day after tomorrow = 05-16 09:00
    Monday in two weeks = 05-25
    last night at 1 = 05-14 01:00
    tomorrow 9am PDT = 05-15 09:00:00-07:00
    2026-01-09T08:30:00Z = 01-09 08:30:00+00:00
    17-Sep-2031 = 2031-09-17
    the twenty-third of June, twenty thirty = 2030-06-23
    Easter Monday next year = 2027-03-29
    the Tuesday after Thanksgiving 2026 = 12-01
    this time last week = 05-07
    the same month last year = 2025-05-01..2025-05-31
    2026 6 18 = 06-18
    on 18.6 = 06-18
    June of 25 = 2025-06-01..2025-06-30
    Friday, June 5 = 06-05
    June 3 10pm = 06-03 22:00
    June 3 11am-1pm = 06-03 11:00..06-03 13:00
    3 June 9 30 pm = 06-03 21:30
    tomorrow at 7:30 o'clock = 05-15 07:30
    tomorrow at seven 20 minutes = 05-15 07:20
    tomorrow at twenty past four pm = 05-15 16:20
    tomorrow at 20 to 6pm = 05-15 17:40
    tomorrow at half nine in the morning = 05-15 09:30
    June 13 from 10 to 11 pm June 14 = 06-13 10:00..06-14 23:00
    the first Monday at 9am in July = 07-06 09:00
    3pm onwards tomorrow = 05-15 15:00..
    between 2 and 4 pm = 05-14 14:00..05-14 16:00
    two hours before 6pm tomorrow = 05-15 16:00
    what came on 20260603 = 06-03
    the flood in '98 = 1998-01-01..1998-12-31
    the month of July = 07-01..07-31
    tomorrow at 9h = 05-15 09:00
    18h tomorrow = 05-15 18:00
    what leaves in 20' = 05-14 10:40
    in 3 whole months = 08-14
    in 2 hours and 15 minutes = 05-14 12:35
    the last few days = 05-12..05-14
    within 5 days = 05-15..05-19
    three Mondays ago = 04-27
    what was paid on the twelfth again = 05-12
    the twenty-first = 05-21
    the week of June 10 = 06-08..06-14
    the weekend of June 6 = 06-06..06-07
    Friday in the week of June 10 = 06-12
    the second Friday after June 1 = 06-12
    the 9th of next month = 06-09
    June in two years = 2028-06-01..2028-06-30
    EOD Friday = 05-15
    EOM June = 06-30
    by EOM = ..05-31
    earlier this month = 05-01..05-14
    2026-06-01/2026-06-09 = 06-01..06-09
    3 June to 9 = 06-03..06-09
    for 2 hours from 3pm tomorrow = 05-15 15:00..05-15 17:00
    the 10 days ending June 20 = 06-11..06-20
    tomorrow or after = 05-15..
    from 3pm = 05-14 15:00..
    the second to last day of June = 06-29
    Friday after next = 05-22
    the 3 past weeks = 04-24..05-14
    the past month = 04-15..05-14
    the end of the month = 05-31
    Christmas '25 = 2025-12-25
    2026-Q3 = 07-01..09-30
    the coming Monday = 05-18
    tomorrow before 5pm at the depot = ..05-15 17:00
    tomorrow morning before 10 = ..05-15 10:00
    tonight after 8pm = 05-14 20:00..
    Tuesday, say 3pm = 05-19 15:00
    3pm sharp tomorrow = 05-15 15:00
    Saturday: 10am-2pm = 05-16 10:00..05-16 14:00
    Wendesday at 7 : 30 pm = 05-20 19:30
    Tue Mar 3 14:02:00 2020 = 2020-03-03 14:02
    tomorrow 16:00 -0500 = 05-15 16:00:00-05:00
    tomorrow at fifteen thirty = 05-15 15:30
    after 2pm and before 5pm tomorrow = 05-15 14:00..05-15 17:00
    after March 1 but before April 1 = 03-02..03-31
    not until Monday = 05-18..
    not after June 30 = ..06-30
    from April 1 forward = 04-01..
    from now on = 05-14 10:20..
    anything older than 2 weeks = ..04-29
    June 10 to the end of the month = 06-10..06-30
    Mon 1 - Fri 5 June = 06-01..06-05
    2026-01-01..2026-01-31 = 01-01..01-31
    1 / 13 / 2027 = 2027-01-13
    next year from March to May = 2027-03-01..2027-05-31
    the six months to June 2025 = 2025-01-01..2025-06-30
    the two weeks before June 15 = 06-01..06-14
    2 years ago in March = 2024-03-01..2024-03-31
    Friday the twenty ninth of this month = 05-29
    so far this year = 01-01..05-14
    the past year and a half = 2024-11-15..05-14
    June 5 after 5pm = 06-05 17:00..
    by Friday, June 5 = ..06-05
    from Friday to Dec 30 = 05-15..12-30
    from the day after tomorrow to June 9 = 05-16..06-09
    2 days after the day after tomorrow = 05-18
    parcels up to May 12 = ..05-12
    last 7d = 05-08..05-14
    last Q4 = 2025-10-01..2025-12-31
    2H 2025 = 2025-07-01..2025-12-31
    2019 revenue = 2019-01-01..2019-12-31
"""
IN_CHINESE = """
    明后天 = 05-15..05-16
    大前天 = 05-11
    大大后天 = 05-18
    二十三天后 = 06-06
    农历六月廿三 = 08-05
    一个半小时后 = 05-14 11:50
    上上个礼拜天 = 05-03
    下下週一 = 05-25
    这个周末 = 05-16..05-17
    下周二至四 = 05-19..05-21
    前年第二季度 = 2024-04-01..2024-06-30
    明年下半年 = 2027-07-01..2027-12-31
    二〇三〇年十一月二十三号 = 2030-11-23
    民國114年3月2日 = 2025-03-02
    ２０２６年７月１日 = 07-01
    下个月最后一个周五 = 06-26
    六月中旬 = 06-11..06-20
    去年底 = 2025-12-31
    本季度至今 = 04-01..05-14
    近两周 = 05-01..05-14
    过去的三个小时 = 05-14 07:20..05-14 10:20
    下月3号到7号 = 06-03..06-07
    去年11月到2月 = 2025-11-01..02-28
    2到4月 = 02-01..04-30
    从后天开始三天 = 05-16..05-18
    自上週二起 = 05-05..
    6月1日之前 = ..05-31
    明晚七点三刻 = 05-15 19:45
    今天晚上11点到凌晨2点 = 05-14 23:00..05-15 02:00
    6月1日22:00至次日6:00 = 06-01 22:00..06-02 06:00
    纽约时间明天上午九点 = 05-15 09:00:00-04:00
    今年中秋节 = 09-25
    2027年除夕 = 2027-02-05
    去年的今天 = 2025-05-14
    农历八月初三 = 09-13
    农历2027年3月8日 = 2027-04-14
    农历2025年腊月初八 = 01-26
    农历中秋节 = 09-25
    近三月的流水 = 02-15..05-14
    明天差五分八点 = 05-15 07:55
    25年6月 = 2025-06-01..2025-06-30
    20世纪90年代 = 1990-01-01..1999-12-31
    上世纪八十年代 = 1980-01-01..1989-12-31
    3日后 = 05-17
    20日前 = ..05-19
    6月10日后三天 = 06-13
    6月1日的前一天 = 05-31
    六月最后三天 = 06-28..06-30
    六月倒数第二周 = 06-15..06-21
    月底 = 05-31
    月中 = 05-11..05-20
    年内 = 05-14..12-31
    从去年10月至今年3月 = 2025-10-01..03-31
    6月1号至月底 = 06-01..06-30
    6月1日起30天内 = 06-01..06-30
    3月1日以后4月1日以前 = 03-02..03-31
    不能早于6月1日 = 06-01..
    截至4月底 = ..04-30
    三年前的五月 = 2023-05-01..2023-05-31
    6月10号那一周 = 06-08..06-14
    6月3日（三）晚上七點 = 06-03 19:00
    月底下午3点 = 05-31 15:00
    6月1日前后 = 06-01
    5.1-5.7的订单 = 05-01..05-07
"""


@pytest.mark.parametrize(("text", "expected"), rows(IN_ENGLISH))
def test_english(text, expected):
    assert found(f"Please look up {text}, thanks") == [expected]


@pytest.mark.parametrize(("text", "expected"), rows(IN_CHINESE))
def test_chinese(text, expected):
    assert found(f"请看{text}，谢谢") == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("next Friday", ["05-22", "05-15"]),
        ("last Monday", ["05-04", "05-11"]),
        ("下周五", ["05-22"]),
        ("查下下周一的票", ["05-25", "05-18"]),
        ("03/04/2026", ["03-04", "04-03"]),
        ("tomorrow at 8", ["05-15 08:00", "05-15 20:00"]),
        ("I sent it on Monday", ["05-11", "05-18"]),
        ("I will send it on Monday", ["05-18", "05-11"]),
        ("before 2 June 2026", ["..06-01", "..06-02"]),
        ("the last day of this month", ["05-31"]),
        ("I will go two weeks before Christmas", ["12-11", "2025-12-11"]),
    ],
)
def test_every_reading_is_listed(text, expected):
    (mention,) = find_times(text, NOW)
    assert list(map(short, mention.readings)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("下周一和周三", ["05-18", "05-20"]),
        ("January and March 2023", ["2023-01-01..2023-01-31", "2023-03-01..2023-03-31"]),
        ("Out on June 9, back the next day", ["06-09", "06-10"]),
        ("9月3、4、5号", ["09-03", "09-04", "09-05"]),
        ("<p>yesterday</p>", ["05-13"]),
        ("本月前十名的销售", ["05-01..05-31"]),
        ("次日达的订单昨天有多少", ["05-13"]),
        ("Oct, Nov and Dec 2024", ["2024-10-01..2024-10-31", "2024-11-01..2024-11-30", "2024-12-01..2024-12-31"]),
        ("周二以来没有动静", ["05-12.."]),
        ("21号周四上午11点", ["05-21 11:00"]),
        ("5月20日（含）前发货", ["..05-20"]),
        ("两个月后的今天", ["07-14"]),
        ("上周天气如何", ["05-04..05-10"]),
        ("查下上月的日报", ["04-01..04-30"]),
        ("We ship on 6-18.", ["06-18"]),
        ("Call me tomorrow before 5pm.", ["..05-15 17:00"]),
        ("Who is on call right now?", ["05-14 10:20"]),
        ("It broke on Friday last.", ["05-08"]),
        ("Costs for the 2nd quarter", ["04-01..06-30"]),
        ("the last two weeks of sales", ["05-01..05-14"]),
        ("Put it back by one day to May 23", ["05-23"]),
        ("Rainfall in March each day", ["03-01..03-31"]),
        ("Please forward last week's minutes", ["05-04..05-10"]),
        ("未来三天天气", ["05-15..05-17"]),
        ("Tomorrow I see the vet at 3pm", ["05-15", "05-15 15:00"]),
        ("At 9am we sail, on Saturday", ["05-16 09:00", "05-16"]),
        ("In March 2024 we shipped on the 12th", ["2024-03-01..2024-03-31", "2024-03-12"]),
        ("下周二的会改到上午十点", ["05-19", "05-19 10:00"]),
        ("I ordered yesterday, can it come at 5pm?", ["05-13", "05-14 17:00"]),
        ("Out on 28 June, back on the 3rd", ["06-28", "07-03"]),
        ("Need the signed copy by Wednesday", ["..05-20"]),
        ("Away until Tuesday, May 26", ["..05-26"]),
        ("Can we do this tomorrow?", ["05-15"]),
        ("Is Anna coming tomorrow?", ["05-15"]),
        ("Move booking A-2024 to June 3", ["06-03"]),
        ("Sales in 3Q-2024", ["2024-07-01..2024-09-30"]),
        ("It is due next tomorrow", []),
        ("We spoke on Monday", ["05-11"]),
        ("He won't be in on Monday", ["05-18"]),
        ("Training is on 2 and 3 June", ["06-02", "06-03"]),
        ("Meet tomorrow at 3 to discuss", ["05-15 15:00"]),
        ("Our 1:1 tomorrow may slip", ["05-15"]),
        ("A table for 4 tonight", ["05-14 18:00..05-15 02:00"]),
        ("Ring me Friday first thing", ["05-15"]),
        ("I went last week for a day", ["05-04..05-10"]),
        ("It must be signed by August 3", ["..08-03"]),
        ("I leave tomorrow. Ring at 5pm", ["05-15", "05-14 17:00"]),
        ("The 2023 report is due in June", ["2023-01-01..2023-12-31", "06-01..06-30"]),
    ],
)
def test_neighbours(text, expected):
    assert found(text) == expected


@pytest.mark.parametrize(
    "text",
    """every Monday|每周一|每天下午3点|the summer of 2020|fiscal Q3|Q3 FY24|国庆假期|in a few days|两三天后
    |February 30|13月5日|more than two weeks ago|2026-02-30|we may sat down|Ask June about it|look at 5 rows
    |for 2000 dollars|v3.11.7|add 1/2 cup|order 20260101|the second one|the 12th floor|for three nights
    |Now show me|快一点|十分感谢|三点五|5号电池|2026元
    |in a day or two|a week on Friday|Monday week|the penultimate Friday of June|3pm Lagos time|3pm NZDT
    |Canadian Thanksgiving|Memorial Day weekend|August Wilson wrote it|rated 4/5
    |June 45th|in the coming weeks|the end of the week of June 10
    |发货前三天|会议结束两小时后|五月倒数第二天|6月45日|那年五月|证明年龄
    |the last week of my trip|the 5th of that month|the Monday after the fair|her last day|Q3 of the survey
    |every Monday, Wednesday and Friday at 7am|daily at 9am|on the 5th each month|on Mondays at 10am|每周一和周四
    |June 3-5 at 9am|Mon-Fri 9am-5pm|mid to late June|at least a week before June 10|the last 3-6 months
    |we finished in 3 days|after 30 days of inactivity|Arbor Day next year|4pm fiji time|10/Mar/2026:13:55:00
    |the last Friday of every month|at 6 on weekdays|活动的最后三天|大大大后天|后后天|再下周一|明年的明年
    |Friday at 3 downtown|up to 2000 users|page 3/12|婚礼前三天|出院后第二天|中山路18号|涨了3点""".split("|"),
)
def test_what_is_no_time_or_only_partly_understood_gives_nothing(text):
    assert found(text.strip()) == []


@pytest.mark.parametrize("text", ["去年国庆节那天的客流", "5月12日当天的客流"])
def test_that_day_belongs_to_the_date_before_it(text):
    (phrase,) = phrases.find_phrases(text)
    assert text[phrase.end :] == "的客流"


def test_a_mention_has_its_place_and_says_whether_it_is_relative():
    text = "İ 从上週二起, and 5 May 2020"
    first, second = find_times(text, NOW)
    assert (first.text, first.offset, first.relative, first.end) == ("从上週二起", 2, True, None)
    assert (text[second.offset :], second.relative, second.start) == ("5 May 2020", False, date(2020, 5, 5))


@pytest.mark.parametrize(
    ("start", "week"), [("monday", "05-04..05-10"), ("sunday", "05-03..05-09"), ("saturday", "05-02..05-08")]
)
def test_week_start(start, week):
    assert found("last week", week_start=start) == [week]


def test_hours_are_real_time_and_days_are_on_the_wall_clock():
    eve = {"now": "2026-03-07T12:00", "timezone": "America/New_York"}
    assert found("in 24 hours", **eve) == ["03-08 13:00:00-04:00"]
    assert found("tomorrow at noon", **eve) == ["03-08 12:00:00-04:00"]
    assert found("tomorrow at 2:30am", **eve) == ["03-08 03:30:00-04:00"]
    (repeated,) = find_times("1 November 2026 at 1:30am", **eve)
    assert list(map(short, repeated.readings)) == ["11-01 01:30:00-04:00", "11-01 01:30:00-05:00"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The audit is postponed from July 3 to July 10", ["07-03", "07-10"]),
        ("Move my stay from July 3-5 to July 10-12", ["07-03..07-05", "07-10..07-12"]),
        ("Change it to run from July 3 to July 10", ["07-03..07-10"]),
        ("My shift from 9am to 5pm", ["05-14 09:00..05-14 17:00"]),
    ],
)
def test_a_move_names_two_times_and_no_range(text, expected):
    assert found(text) == expected


def test_a_month_on_from_the_31st_is_that_months_last_day():
    assert found("in a month", date(2028, 1, 31)) == ["2028-02-29"]


SPANISH = SimpleNamespace(
    numbers=SimpleNamespace(CARDINALS={"uno": 1, "dos": 2, "tres": 3}, ORDINALS={}, SCALES={}),
    times_holidays=SimpleNamespace(HOLIDAYS={"reyes": ("fixed", 1, 6)}),
    times_zones=SimpleNamespace(PLACES={}, NAMES={}, UNLISTED=""),
    times=SimpleNamespace(
        WORDS={
            "unit": {"día|días": "day", "semana|semanas": "week", "mes|meses": "month"},
            "month": {"mayo": 5, "junio": 6},
            "weekday": {"martes": 1, "miércoles": 2},
            "relative": {"mañana": ("day", 1), "pasado mañana": ("day", 2), "la semana pasada": ("week", -1)},
            "shift": {"próximo|próxima": 1},
            "rolling": {"últimos": -1},
            "in": "dentro de",
            "the": "el|la|los",
            "link": "de|a las",
            "of": "de",
            "among": "de",
            "from": "del",
            "to": "al",
            "bound": {"antes del": "before"},
        },
        PAST="fue",
        FUTURE="será",
        VARIANTS=("", ""),
        NOT_IN_TIMES=(),
        IDIOMS="",
        CONTESTED="",
        QUALIFIED="",
        MOVED="",
    ),
)


@pytest.mark.parametrize(
    ("text", "expected"),
    rows("""
    Ventas de MAÑANA = 05-15
    pasado mañana a las 15:30 = 05-16 15:30
    dentro de tres días = 05-17
    los últimos dos meses = 03-15..05-14
    el próximo miércoles = 05-20
    el martes de la semana pasada = 05-05
    del 3 al 7 de junio de 2027 = 2027-06-03..2027-06-07
    antes del 2 de junio = ..06-01
    """),
)
def test_a_third_language_needs_only_its_words(monkeypatch, text, expected):
    monkeypatch.setitem(LANGUAGES, "es", SPANISH)
    lexicon, words, characters = Lexicon(), time_words._words.__wrapped__(), time_words._characters.__wrapped__()
    monkeypatch.undo()
    monkeypatch.setattr(phrases, "_lexicon", lambda: lexicon)
    monkeypatch.setattr(time_words, "_words", lambda: words)
    monkeypatch.setattr(time_words, "_characters", lambda: characters)
    assert found(text) == [expected]


def test_easter():
    assert [easter()(year) for year in (1981, 2024, 2038)] == [date(1981, 4, 19), date(2024, 3, 31), date(2038, 4, 25)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"text": 5}, "text"),
        ({"now": "soon"}, "ISO"),
        ({"timezone": "Mars"}, "IANA"),
        ({"week_start": "x"}, "week_start"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        find_times(**{"text": "today", "now": NOW} | arguments)


@given(st.dates(date(1950, 1, 1), date(2100, 1, 1)))
def test_last_weeks_wednesday_is_in_the_previous_calendar_week_on_every_day(today):
    (mention,) = find_times("上周三", today)
    assert [reading.start for reading in mention.readings] == [today - timedelta(today.weekday() + 5)]


WORDS = sorted(
    {
        word
        for language in LANGUAGES.values()
        for words in (
            *language.times.WORDS.values(),
            language.numbers.CARDINALS,
            language.numbers.ORDINALS,
            language.times_holidays.HOLIDAYS,
        )
        for group in ([words] if isinstance(words, str) else words)
        for word in group.split("|")[:2]
    }
)
FIGURES = "0 1 2 12 31 99 2026 0930 99999 1.5 9:30 24:00 3/4 2026-05-14 9999999999999999999999".split()


@given(st.lists(st.sampled_from(WORDS) | st.sampled_from(FIGURES), max_size=8), st.sampled_from(["", " "]))
def test_any_words_give_ordered_readings_of_their_own_text(words, space):
    text = space.join(words)
    for mention in find_times(text, datetime(2024, 2, 29, 23, 30, tzinfo=UTC)):
        assert text[mention.offset :].startswith(mention.text)
        assert all(one.start <= one.end for one in mention.readings if one.start and one.end)


@given(st.lists(st.sampled_from(WORDS) | st.sampled_from(FIGURES), max_size=8))
def test_skipping_the_rules_that_cannot_match_changes_nothing(words):
    grammar = phrases._grammar()
    for run in runs(" ".join(words), phrases._lexicon()):
        slowly = run
        for rule in grammar.rules:
            slowly = rule.apply(slowly)
        assert [(one.start, *one.senses) for one in grammar.reduce(run)] == [(one.start, *one.senses) for one in slowly]


@pytest.mark.parametrize(
    "piece", ["1 ", "1-", "the day after ", "一", "上", "9", "Monday to ", "twenty ", "in ", "Monday, ", "today x 3pm "]
)
def test_a_long_run_of_time_words_is_read_to_its_end(piece):
    assert found(f"{piece * 5000}; 5 May 2020")[-1] == "2020-05-05"
