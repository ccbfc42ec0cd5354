"""The result of a solve: its stored form, how it is derived from a design, and how it is checked."""
