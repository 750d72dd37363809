"""Words for credentials. The audit hides what is named by one, or mentions one."""

SECRET = r"密[码碼钥鑰]|口令|令牌|私[钥鑰]|[验驗][证證][码碼]|[凭憑][证證据據]"
