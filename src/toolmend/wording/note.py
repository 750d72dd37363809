"""The note that goes beside a user's message."""

from toolmend.core.language import Phrase

WEEKDAYS = Phrase("Monday Tuesday Wednesday Thursday Friday Saturday Sunday", "周一 周二 周三 周四 周五 周六 周日")
TODAY = Phrase("Today is {day} ({weekday}), {zone}.", "今天是 {day}（{weekday}），时区 {zone}。")
CLOCK = Phrase(
    "The server's clock says {instant}; the user's time zone is not known.", "服务器时间为 {instant}，用户的时区未知。"
)
MEANS = Phrase('"{words}" = {meaning}', "“{words}” = {meaning}")
OR = Phrase(" or ", " 或 ")
RANGE = Phrase("{start} to {end}, inclusive", "{start} 至 {end}（含）")
SINCE = Phrase("{start} onwards", "{start} 起")
UNTIL = Phrase("up to and including {end}", "截至 {end}（含）")
