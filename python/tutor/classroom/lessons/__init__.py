"""A lesson's source, its translations, and the notebooks that are made from it."""
