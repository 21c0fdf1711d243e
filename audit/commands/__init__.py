"""One module a command. Each has `run`, which takes the parsed arguments by name."""
