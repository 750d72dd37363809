"""Words for credentials. The audit hides what is named by one, or mentions one."""

SECRET = (
    r"pass(?:word|wd|phrase|code)|pwd|secret|token|credential|auth(?!ors?\b|ors?_)|bearer|cookie|session|signature"
    r"|(?:api|access|private|license|ssh).?key|(?<![a-z])(?:pass|key|pin|otp|cv[vc]|dsn|jwt)(?![a-z])"
)
