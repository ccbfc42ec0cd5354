"""Checks a design against its case with the exact performance model. Shares no code with the formulation."""
