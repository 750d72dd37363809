"""Time zones."""

PLACES = {
    "檀香山|夏威夷": "Pacific/Honolulu",
    "洛杉矶|洛杉磯|旧金山|舊金山|西雅图|西雅圖|温哥华|溫哥華|美西": "America/Los_Angeles",
    "芝加哥|美中": "America/Chicago",
    "纽约|紐約|波士顿|多伦多|美东|美国东部": "America/New_York",
    "伦敦|倫敦|英国": "Europe/London",
    "巴黎|柏林|德国|法国|欧洲中部|中欧": "Europe/Paris",
    "莫斯科": "Europe/Moscow",
    "迪拜": "Asia/Dubai",
    "印度": "Asia/Kolkata",
    "曼谷|泰国|越南": "Asia/Bangkok",
    "北京|香港|台北|台湾|中国|新加坡": "Asia/Shanghai",
    "东京|東京|日本|首尔|韩国": "Asia/Tokyo",
    "悉尼|墨尔本": "Australia/Sydney",
    "奥克兰|新西兰": "Pacific/Auckland",
}
TIME_OF_PLACE = "{}时间"

NAMES = {"格林威治时间|格林尼治时间|utc时间": (0,), "太平洋时间": ("America/Los_Angeles",)}

UNLISTED = ""
