import pytest

from toolmend.testing import ScriptedModel

QUIET = {
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "LANGSMITH_TRACING": "false",
    "LANGCHAIN_TRACING_V2": "false",
    "AZURE_TELEMETRY_DISABLED": "true",
    "OTEL_SDK_DISABLED": "true",
}


@pytest.fixture(scope="module")
def model():
    with pytest.MonkeyPatch.context() as patch, ScriptedModel() as model:
        for name, value in QUIET.items():
            patch.setenv(name, value)
        yield model
