from toolmend.wire.chat import FUNCTIONS

__all__ = ["FUNCTIONS"]
