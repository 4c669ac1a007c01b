from tutor.checkup import doctor  # noqa: F401
