"""Text that stands where a value should be. Each pattern is for folded text."""

import re

from toolmend.core.patterns import LazyPattern

LONGEST = 200
"""Longer text is prose or code, and is neither a placeholder nor looked for in the conversation."""

NOTHINGS = frozenset({"null", "None", "undefined", "N/A"})
"""What a model writes in place of leaving a value out."""

_FIELD = r"(?:id|key|token|name|email|address|number|password|url|path|value|city|location|code|date|text|here)"
_UNMISTAKABLE = rf"""
      [<\[](?:[a-z']{{1,20}}[\ _-]){{1,6}}{_FIELD}[>\]] | [<\[](?:your|insert|enter)[\ _][\w\ ,'-]{{1,60}}[>\]]
    | (?:your|insert|enter|replace)_\w{{0,40}}{_FIELD} | (?:your|insert|enter)[\ -][\w\ '-]{{1,40}}[\ -]here
    | (?:[a-z]:)?[/\\]?path[/\\]to[/\\]\S* | \[object\ object\]
    | [<\[【](?:请|請|你的|您的)\w{{1,16}}[>\]】]
"""
_BLANK = r"""
      <[^\W\d][\w\ ,'-]{1,60}> | \{\{?\ ?[^\W\d][\w\ .-]{1,60}\}\}?
    | \[\w{0,10}(?:号|號|名|称|址|箱|码|id|name|city|email|address|phone)\]
    | 【\w{0,10}(?:号|號|名|称|址|箱|码|id)】 | https?://\S*?(?:\{\w+\}|<\w+>|your[_-]\w+)\S*
    | y{2,4}[-/]mm[-/]dd.{0,12} | (?:mm|dd)[-/](?:mm|dd)[-/]y{2,4} | hh:mm(?::ss)? | [\w#-]{0,12}x{4,}[\dx-]*
    | your[_-]\w+ | \w+_here | placeholder(?:[\ _-]\w+)? | \w+_placeholder | please\ (?:provide|specify|enter)\ .*
    | (?:请|請)(?:填写|填寫|输入|輸入|提供|替换|替換).{0,20}
    | [你您]的\w{0,10}(?:号|號|名|名字|名称|址|邮箱|密码|密钥|位置|城市|id)
"""
_FOR_WANT = rf"""
      unknown | not[\ _](?:specified|provided|available|given) | unspecified | tbd | undefined | string | \?+ | \.\.\.
    | xxx | lorem\ ipsum.* | (?:john|jane)[\ ._]?(?:doe|smith)\d* | 123\ main\ st.* | foo | foobar
    | (?:example|sample|dummy|some|my|your|user|user's|current|the)[\ _-]?(?:\w+[\ _])?{_FIELD}\d*(?:,[\w\ ]{{1,20}})?
    | example(?:[\ _-]\w+)? | city,\ ?(?:state|country) | [^@\s]+@(?:example|domain|yourdomain)\.\w+
    | (?:https?://)?(?:[\w-]+\.){{0,3}}(?:example|yourdomain)\.(?:com|org|net)(?:/\S*)?
    | 未知 | 待定 | 待填写? | 待补充 | 未提供 | 未指定 | .{{0,16}}某某.{{0,12}}
    | (?:用户|客户|收件人)的?(?:姓名|名字?|地址|邮箱|电话|手机号) | 某(?:人|公司|城市|地|用户) | 示例.{{0,10}}
    | 张三 | 張三 | 李四 | 王五 | x{{2,3}}[\u3400-\u9fff].{{0,12}} | 13800138000
"""

GAP = LazyPattern(_UNMISTAKABLE, re.VERBOSE)
"""Unmistakable even among values that are the model's to write, where `<br>` or `{name}` may be meant."""

TEMPLATE = LazyPattern(f"{_UNMISTAKABLE}|{_BLANK}", re.VERBOSE)
"""A blank to fill in, such as `<order>` or `YYYY-MM-DD`."""

STAND_IN = LazyPattern(_FOR_WANT, re.VERBOSE)
"""What people write for want of a real value, such as John Doe. It could be real, if the conversation has it."""
