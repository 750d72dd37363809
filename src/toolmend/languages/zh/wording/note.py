"""The note of facts that goes beside a user's message."""

WEEKDAYS = "周一 周二 周三 周四 周五 周六 周日"
TODAY = "今天是 {day}（{weekday}），时区 {zone}。"
CLOCK = "服务器时间为 {instant}，用户的时区未知。"
MEANS = "“{words}” = {meaning}"
