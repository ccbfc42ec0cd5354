"""Questions that take many solves: sweeps, reasons, sensitivity and scenarios."""
