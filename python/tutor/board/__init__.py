"""The TensorBoard launcher."""
