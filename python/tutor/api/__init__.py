"""The public functions on logs: each loads, calls a check, and returns what a view can show."""
