"""What `hand_in()` and the grading agree on about a student's zip."""

MANIFEST = "tutor-hand-in.json"
MANIFEST_VERSION = 1
MAX_BYTES = 1 << 30  # unpacked
MAX_FILES = 20_000
