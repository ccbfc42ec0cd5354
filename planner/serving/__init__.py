"""Replicas and APIs under random arrivals: cache reuse, queueing and latency percentiles."""
