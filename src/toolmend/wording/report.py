"""What to change, for the findings that a change can prevent. Reports are for operators, and in English."""

from toolmend.core.policy import Policy, ToolPolicy

_DATES = "Tell the model today's date, and describe the form that {place} takes."
_SOURCE = "Say in the description of {place} where its value comes from."
_MALFORMED = "The arguments are malformed. Use strict schemas, or fewer levels of nesting."

# A code takes the advice of the first entry that it starts with.
_ADVICE = {
    "name_unknown": "Models call tools that do not exist. Check the prompt for old or unadvertised tool names.",
    "name_ambiguous": "A bare name fits several tools. Give the tools names that differ without their prefix.",
    "name_form name_guess": "Models misspell this name. Use a short snake_case one, without a prefix if it is unique.",
    "key_form": "Models spell {place} another way. Rename it to the convention of your other parameters.",
    "key_undeclared": "Models send a key that the tool lacks. Add it, or say what the tool cannot do.",
    "null_omitted": "Models send null for {place}. Allow null, or say that it should be left out.",
    "missing_value": "Models leave out {place}. Give it a default, or describe how to find it.",
    "enum_ not_allowed": "Name the values of {place} in its description.",
    "vocabulary_": "Say in the description of {place} which of your users' words means which value.",
    "value_for_list": "Models send one value for {place}. Give it a plural name, and show a list in its description.",
    "value_type wrong_type value_numeral": "Models send {place} as another type. Name the type in its description.",
    "out_of_range": "State the limits of {place} in its description, which models heed more than the schema's.",
    "wrong_pattern wrong_format value_incomplete": "Show the form that {place} takes in its description.",
    "rule_broken": "State the tool's rules in its description, so that models know them before they call.",
    "fraction_as percentage_as scale_": "Say in the description of {place} whether 25% is 25 or 0.25.",
    "date_ time_": _DATES,
    "placeholder identifier_ reference_ text_unsourced number_unsourced value_reused": _SOURCE,
    "choice_ value_empty": "Models fill in {place} unasked. Make it optional, and say when to leave it out.",
    "value_not_ value_is_request text_reworded": "Say in the description of {place} exactly what text it takes.",
    "value_backslashes value_escaped value_markup": "Say in the description of {place} that it takes unescaped text.",
    "context_mismatch": "Models send a {place} other than the one in `context`. Say that it should be left out.",
    "context_absent": "Requests come without the `context` that fills {place}. Send it with each one.",
    "rule_failed": "One of the tool's rules raises an error. Check it against missing and null arguments.",
    "schema_mismatch": "No alternative of {place} fits. Use one plain schema, or a tool for each alternative.",
    "call_duplicated calls_": "Models garble parallel calls. Let the tool take a list, or turn parallel calls off.",
    "example_copied": "Models copy the example for {place}. Describe the form in its place.",
    "tool_unfit tool_outranked tool_ambiguous": "Say in the description when to use this tool, and when another.",
    "call_cut": "Calls are cut off. Raise the limit on output tokens, or let the tool take its input in parts.",
    "call_repeated": "Models repeat this call. Make its result say what to do next, above all when it is empty.",
    "call_in_": "The model's calls arrive as text. Turn on the server's tool-call parser for this model.",
    "json_ arguments_ call_broken key_repeated value_wrapped": _MALFORMED,
}

# What the policy could declare besides: the key, the codes that it helps with, and the sentence.
_DECLARATIONS = [
    ("timezone", "date_ time_", "Set `timezone` in the policy."),
    ("sources", "identifier_ reference_", "Declare the result that holds it under `sources`."),
    ("vocabulary", "enum_typo not_allowed", "Declare users' words for them as `vocabulary`."),
    ("context", "missing_value", "If the application knows it, fill it from `context`."),
    ("prompted_calls", "call_unmarked", "If your prompt asks for that, set `prompted_calls`."),
]


def advice_for(code: str, path: str, policy: Policy, declared: ToolPolicy) -> str:
    """`declared` is the tool's part of `policy`. Nothing is advised that they already say."""
    sentences = [next((text for starts, text in _ADVICE.items() if _fits(code, starts)), "")]
    for key, starts, text in _DECLARATIONS:
        if _fits(code, starts) and not _is_declared(key, path, policy, declared):
            sentences.append(text)
    return " ".join(sentences).strip().format(place=f"`{path}`" if path else "the parameter")


def _fits(code: str, starts: str) -> bool:
    return code.startswith(tuple(starts.split()))


def _is_declared(key: str, path: str, policy: Policy, declared: ToolPolicy) -> bool:
    if hasattr(policy, key):
        return bool(getattr(policy, key))
    steps = path.replace("[]", "")
    return any(name.replace("[]", "") in (steps, steps.rpartition(".")[2]) for name in getattr(declared, key))
