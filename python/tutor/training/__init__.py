"""The plumbing that both demos use: flags, data, the run folder, checkpoints, strategies."""
