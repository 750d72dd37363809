"""What to change, for the findings that a change can prevent. Reports are for operators, and in English."""

from collections.abc import Mapping

from toolmend.core.policy import Policy, ToolPolicy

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
    "date_words date_unit date_ambiguous date_layout": "Show the form that {place} takes in its description.",
    "unit_mismatch": "Name the unit in the name of {place}.",
    "placeholder identifier_ text_unsourced number_unsourced": "Describe where the value of {place} comes from.",
    "reference_resolved reference_uns reference_unr": "Say that {place} takes an id, and which tool looks one up.",
    "choice_unasked value_empty optionals_blank": "Models fill in {place} unasked. Say when to leave it out.",
    "value_backslashes value_escaped value_markup value_encoded": "Say that {place} takes unescaped text.",
    "content_": "Models damage files that they write whole. Offer a tool that edits a part of one.",
    "context_mismatch": "Models send a {place} other than the one in `context`. Say that it should be left out.",
    "context_absent": "Requests come without the `context` that fills {place}. Send it with each one.",
    "rule_failed": "One of the tool's rules raises an error. Check it against missing and null arguments.",
    "schema_mismatch": "No alternative of {place} fits. Use one plain schema, or a tool for each alternative.",
    "call_duplicated calls_joined": "Models garble parallel calls. Let the tool take a list, or turn them off.",
    "example_copied": "Models copy the example for {place}. Describe the form in its place.",
    "tool_ambiguous": "Say in the description when to use this tool, and when another.",
    "call_cut": "Calls are cut off. Raise the limit on output tokens, or let the tool take its input in parts.",
    "call_repeated calls_alternating refusal_repeated": "Models repeat this call. Let its result say what to do next.",
    "write_repeated": "Models repeat this write. Let its result say plainly that it has taken effect.",
    "record_state record_unseen amount_over_balance": "Say in the description what to look up and check first.",
    "call_in_text call_in_name": "Calls arrive as text. Turn on the server's tool-call parser for this model.",
    "json_ arguments_ call_broken key_repeated value_wrapped": _MALFORMED,
}


def advice_for(code: str, path: str, policy: Policy, declared: ToolPolicy) -> str:
    """`declared` is the tool's part of `policy`. Nothing is advised that they already say."""
    steps = path.replace("[]", "")

    def covers(table: Mapping[str, object]) -> bool:
        return any(name.replace("[]", "") in (steps, steps.rpartition(".")[2]) for name in table)

    settings = [
        ("date_mismatch time_mismatch", policy.timezone, "Set `timezone` in the policy."),
        ("date_mismatch", policy.loop.hints, "Tell the model today's date, as `loop.hints` does."),
        ("identifier_ reference_", covers(declared.sources), "Under `sources`, declare the result that holds {place}."),
        ("enum_typo not_allowed", covers(declared.vocabulary), "Declare users' words for them as `vocabulary`."),
        ("missing_value", covers(declared.context), "If the application knows it, fill it from `context`."),
        ("record_state amount_over_balance", declared.rules, "To stop such calls for good, add `rules`."),
        ("call_unmarked", policy.prompted_calls, "If your prompt asks for calls as text, set `prompted_calls`."),
    ]
    sentences = [text for starts, text in _ADVICE.items() if _fits(code, starts)][:1]
    sentences += [text for starts, is_set, text in settings if _fits(code, starts) and not is_set]
    return " ".join(sentences).format(place=f"`{path}`" if path else "the parameter")


def _fits(code: str, starts: str) -> bool:
    return code.startswith(tuple(starts.split()))
