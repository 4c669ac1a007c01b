"""The demo: MNIST with summaries. Read model.py, then train.py."""
