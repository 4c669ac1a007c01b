"""What people look at: terminal text, HTML pages and TensorBoard itself."""
