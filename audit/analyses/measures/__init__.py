"""The descriptive measures: customary figures that an expert expects, and that make no finding."""
