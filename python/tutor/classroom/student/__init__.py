"""What a student runs: getting the lessons, trying and checking an exercise, and handing in."""
