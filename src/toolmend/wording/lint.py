"""For each of lint's codes: what is wrong, and how to fix it."""

from toolmend.core.language import Phrase

TROUBLES = {
    "name_collision": (
        Phrase(
            "Another tool is also called {other}, case and separators aside.", "不计大小写和分隔符，与 {other} 同名。"
        ),
        Phrase("Rename one of them, or put each in its own Plugin.", "请重命名其中一个，或把它们放进不同的 Plugin。"),
    ),
    "name_confusable": (
        Phrase("The name is easily taken for {other}.", "名称容易与 {other} 混淆。"),
        Phrase("Merge the two, or name each for what sets it apart.", "请合并两者，或让名称体现各自的区别。"),
    ),
    "key_collision": (
        Phrase("The keys {one} and {other} differ only in spelling.", "参数 {one} 与 {other} 只有写法不同。"),
        Phrase("Remove or rename one of them.", "请删除或重命名其中一个。"),
    ),
    "description_missing": (
        Phrase("The tool has no description.", "工具没有描述。"),
        Phrase("Say in a sentence what it does and when to use it.", "请用一句话说明它的作用和适用场合。"),
    ),
    "description_repeated": (
        Phrase("The description is the same as that of {other}.", "描述与 {other} 完全相同。"),
        Phrase("Say when to use this tool and not the other.", "请说明何时该用这个工具而不是另一个。"),
    ),
    "parameter_undescribed": (
        Phrase("Neither a description nor its name says what it is.", "没有描述，从名称也看不出含义。"),
        Phrase("Describe it, or give it a telling name or an enum.", "请添加描述、enum，或换一个明确的名称。"),
    ),
    "enum_in_description": (
        Phrase("Its values are listed only in the description, so none is checked.", "取值只写在描述里，无法校验。"),
        Phrase(
            'Add "enum": {values}, or use a Literal in Python.', '请添加 "enum": {values}，或在 Python 中使用 Literal。'
        ),
    ),
    "date_without_format": (
        Phrase("It looks like a date, but the schema takes any text.", "看起来是日期，但 schema 接受任意文本。"),
        Phrase(
            'Add "format": "date" or "date-time", or use date or datetime in Python.',
            '请添加 "format": "date" 或 "date-time"，或在 Python 中使用 date 或 datetime。',
        ),
    ),
    "effect_undeclared": (
        Phrase(
            'The name says "{word}", but with no declared effect it runs unconfirmed.',
            "名称含有“{word}”，但没有声明 effect，因此不经确认就会执行。",
        ),
        Phrase(
            'Set effect = "irreversible" (or "write", if it can be undone) in the policy or in @tool.',
            '请在策略或 @tool 中设置 effect = "irreversible"（可撤销则设为 "write"）。',
        ),
    ),
    "schema_invalid": (
        Phrase("The schema cannot be compiled: {error}", "schema 无法编译：{error}"),
        Phrase("Make it valid JSON Schema, with references only to itself.", "请改为合法且只引用自身的 JSON Schema。"),
    ),
    "schema_unsatisfiable": (
        Phrase("No value can be valid here ({keywords}).", "此处没有任何值能通过校验（{keywords}）。"),
        Phrase("Make these keywords agree with the type and with each other.", "请让这些关键字与类型一致且互不矛盾。"),
    ),
    "policy_unknown_tool": (
        Phrase(
            "The policy names it under {section}, but there is no such tool.",
            "策略的 {section} 提到了它，但该工具不存在。",
        ),
        Phrase(
            "Remove the entry or correct the name. Closest: {closest}.", "请删除该项或改正名称。最接近的有：{closest}。"
        ),
    ),
    "policy_invalid": (
        Phrase("What is declared does not fit the tool: {error}", "声明的内容与工具不符：{error}"),
        Phrase("Correct the entry in the policy or in @tool.", "请改正策略或 @tool 中的相应内容。"),
    ),
    "name_refused": (
        Phrase("The name is refused by {providers}.", "{providers} 不接受这个名称。"),
        Phrase("Rename it, for example to {detail}.", "请重命名，例如改为 {detail}。"),
    ),
    "key_refused": (
        Phrase("The parameter's name is refused by {providers}.", "{providers} 不接受这个参数名。"),
        Phrase("Use up to 64 ASCII letters, digits and underscores.", "请只用英文字母、数字和下划线，最多 64 个。"),
    ),
    "root_refused": (
        Phrase(
            "At the top of a schema, {detail} is refused by {providers}.", "{providers} 不接受 schema 顶层的 {detail}。"
        ),
        Phrase(
            "Make the top a plain object, and move this into a property.", "请把顶层改为普通对象，并把它移入某个属性。"
        ),
    ),
    "dialect_refused": (
        Phrase(
            "{detail} is not JSON Schema, and is refused by {providers}.",
            "{detail} 不是 JSON Schema，{providers} 不接受。",
        ),
        Phrase(
            "Use the standard type names, and list required keys on their object. Mender.definitions() does both.",
            "请使用标准类型名，并在所属对象上列出必填项。Mender.definitions() 会自动转换。",
        ),
    ),
    "items_missing": (
        Phrase('An array without "items" is refused by {providers}.', '{providers} 不接受没有 "items" 的数组。'),
        Phrase('Give every array "items", if only {{}}.', '请为每个数组添加 "items"，哪怕只是 {{}}。'),
    ),
    "strict_refused": (
        Phrase(
            "In strict mode, this use of {detail} is refused by {providers}.",
            "严格模式下，{providers} 不接受这样的 {detail}。",
        ),
        Phrase(
            'Drop "strict", or close every object, require all its keys, and remove unsupported keywords.',
            '请去掉 "strict"，或者封闭每个对象、把所有键设为必填，并删除不支持的关键字。',
        ),
    ),
    "too_many_tools": (
        Phrase(
            "A request with {count} tools is refused by {providers}.", "{providers} 不接受带有 {count} 个工具的请求。"
        ),
        Phrase(
            "Send at most {limit}, or set shortlist = true under [routing].",
            "请最多发送 {limit} 个，或在 [routing] 下设置 shortlist = true。",
        ),
    ),
}
