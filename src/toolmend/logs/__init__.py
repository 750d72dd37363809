"""An application's logs as `Transcript`s, for `toolmend replay` and `toolmend init`.

    entries       files, folders and gzip, cut into one entry for each conversation or request
    exports       the records of LangSmith, LiteLLM, Bedrock and batches, restated as requests with their responses
    spans         likewise OpenTelemetry's GenAI spans
    transcripts   what one entry holds, in whichever provider's format

Nothing is skipped in silence: what cannot be read is named, and a file without a conversation is an error.
"""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from toolmend.core.errors import InputError
from toolmend.logs.entries import entries_in, log_files
from toolmend.logs.transcripts import LoggedReply, Transcript, transcript_of

__all__ = ["LoggedReply", "Transcript", "read_logs"]


def read_logs(paths: Iterable[str | Path], complain: Callable[[str], None]) -> Iterator[Transcript]:
    """`complain` is told of each bad line, and the rest go on. If no line is good, that is an `InputError`."""
    has_any = False
    for entry in entries_in(log_files(paths)):
        try:
            transcript = transcript_of(entry)
        except InputError as error:
            complain(f"{entry.place}: {error}")
        else:
            has_any = True
            yield transcript
    if not has_any:
        raise InputError("no conversation could be read from the logs")
