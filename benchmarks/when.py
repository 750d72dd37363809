"""`find_times` beside dateparser's `search_dates`, which is told the language and the present."""

from collections.abc import Iterator
from datetime import datetime

from dateparser.search import search_dates

from benchmarks.timing import Row, compare
from toolmend import find_times

NOW = datetime.fromisoformat("2027-03-12T10:00:00+01:00")
PLAIN = "Please check whether the blue kettle is still in stock and tell me its price"
SENTENCES = {
    "English": ("en", "Which parcels left the depot between Monday of last week and yesterday?"),
    "English, a clock time": ("en", "Move my dentist to March 23rd at 4:15 pm if there is room"),
    "Chinese": ("zh", "帮我看看上周二到前天仓库发出了哪些包裹"),
    "English, no time": ("en", PLAIN),
    "Chinese, no time": ("zh", "请确认蓝色水壶是否还有库存并告诉我价格"),
    "10 KB": ("en", " ".join(f"{PLAIN}. It was last counted on {1 + row % 28} February." for row in range(90))),
}


def measure() -> Iterator[Row]:
    settings = {"RELATIVE_BASE": NOW.replace(tzinfo=None)}
    for case, (language, text) in SENTENCES.items():
        yield compare(
            f"when: {case}",
            lambda text=text: find_times(text, NOW),
            "dateparser",
            lambda text=text, language=language: search_dates(text, [language], settings),
        )
