"""What is added to the reason of a rule."""

ALREADY_TAKEN = "此前对该工具的调用已占用 {taken}。"
