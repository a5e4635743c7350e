"""The most that a file may hold. docs/limits.md states these."""

from evenhand.spec.manifest import MAX_TEXT_BYTES

# What a release reads of a comment.
COMMENT_BYTES = MAX_TEXT_BYTES
ROW_CHARACTERS = 2_000_000
COLUMNS = 2_000
# These two formats are read whole.
JSON_ARRAY_CHARACTERS = 50_000_000
WORKBOOK_BYTES = 300_000_000
SHEET_CELLS = 20_000_000
