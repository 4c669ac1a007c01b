"""What the author of an assignment runs: `tutor assign`."""
