"""The note of facts that goes beside a user's message."""

WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
TODAY = "Today is {day} ({weekday}), {zone}."
CLOCK = "The server's clock says {instant}; the user's time zone is not known."
MEANS = '"{words}" = {meaning}'
