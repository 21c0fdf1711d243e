"""The simulated demo audit."""
