"""The ways into toolmend. Each is a thin driver of the same state machine."""
