"""One module a rule. Each reads its inputs, calls the computation, and writes the result."""
