"""Replays a plan request by request. It shares the planner's step time, and none of its queueing."""
