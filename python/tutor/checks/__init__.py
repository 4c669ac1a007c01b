"""Compare two logs, or diagnose one. These modules return values and print nothing."""
