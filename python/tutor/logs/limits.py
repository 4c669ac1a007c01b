"""How much the reader accepts. docs/reading-logs.md states the same figures."""

RECORD_BYTES = 512 << 20
UNZIPPED_BYTES = 4 << 30
EVENT_FILES = 20_000
FOLDER_ENTRIES = 1_000_000  # files and folders of any kind, also in a zip
SERIES = 500_000  # tags, added up over all runs
MANIFEST_BYTES = 1 << 20
REPEATED_ELEMENTS = 1 << 16  # of a tensor that is stored as one value to repeat
PIXELS = 25_000_000  # of a picture that is to be decoded
PROJECTOR_LINE = 1 << 24  # characters
PROJECTOR_INDEX_BYTES = 4 << 20  # of a checkpoint's list of variables
