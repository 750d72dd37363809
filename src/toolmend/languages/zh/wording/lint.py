"""For each of lint's codes: what is wrong, and how to fix it."""

TROUBLES = {
    "name_collision": ("不计大小写和分隔符，与 {other} 同名。", "请重命名其中一个，或把它们放进不同的 Plugin。"),
    "name_confusable": ("名称容易与 {other} 混淆。", "请合并两者，或让名称体现各自的区别。"),
    "key_collision": ("参数 {one} 与 {other} 只有写法不同。", "请删除或重命名其中一个。"),
    "description_missing": ("工具没有描述。", "请用一句话说明它的作用和适用场合。"),
    "description_repeated": ("描述与 {other} 完全相同。", "请说明何时该用这个工具而不是另一个。"),
    "parameter_undescribed": ("没有描述，从名称也看不出含义。", "请添加描述、enum，或换一个明确的名称。"),
    "enum_in_description": (
        "取值只写在描述里，无法校验。",
        '请添加 "enum": {values}，或在 Python 中使用 Literal。',
    ),
    "date_without_format": (
        "看起来是日期，但 schema 接受任意文本。",
        '请添加 "format": "date" 或 "date-time"，或在 Python 中使用 date 或 datetime。',
    ),
    "effect_undeclared": (
        "定义中含有“{word}”，但没有声明 effect，因此不经确认就会执行。",
        '请在策略或 @tool 中设置 effect = "irreversible"（可撤销则设为 "write"）。',
    ),
    "schema_invalid": ("schema 无法编译：{error}", "请改为合法且只引用自身的 JSON Schema。"),
    "schema_unsatisfiable": ("此处没有任何值能通过校验（{keywords}）。", "请让这些关键字与类型一致且互不矛盾。"),
    "policy_unknown_tool": (
        "策略的 {section} 提到了它，但该工具不存在。",
        "请删除该项或改正名称。最接近的有：{closest}。",
    ),
    "policy_invalid": ("声明的内容与工具不符：{error}", "请改正策略或 @tool 中的相应内容。"),
    "name_refused": ("{providers} 不接受这个名称。", "请重命名，例如改为 {detail}。"),
    "key_refused": ("{providers} 不接受这个参数名。", "请只用英文字母、数字和下划线，最多 64 个。"),
    "root_refused": ("{providers} 不接受 schema 顶层的 {detail}。", "请把顶层改为普通对象，并把它移入某个属性。"),
    "dialect_refused": (
        "{detail} 不是 JSON Schema，{providers} 不接受。",
        "请使用标准类型名，并在所属对象上列出必填项。Mender.definitions() 会自动转换。",
    ),
    "items_missing": ('{providers} 不接受没有 "items" 的数组。', '请为每个数组添加 "items"，哪怕只是 {{}}。'),
    "strict_refused": (
        "严格模式下，{providers} 不接受这样的 {detail}。",
        '请去掉 "strict"，或者封闭每个对象、把所有键设为必填，并删除不支持的关键字。',
    ),
    "too_many_tools": (
        "{providers} 不接受带有 {count} 个工具的请求。",
        "请最多发送 {limit} 个，或在 [routing] 下设置 shortlist = true。",
    ),
}
