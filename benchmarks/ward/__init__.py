"""Small networks, healthy or with a planted fault, for benchmarks/diagnosis.py to train."""
