"""The most that a file may hold. docs/your-data.md states these."""

from evenhand.spec.manifest import MAX_TEXT_BYTES

# What a release reads of a comment.
COMMENT_BYTES = MAX_TEXT_BYTES
ROW_CHARACTERS = 2_000_000
COLUMNS = 2_000
# A sheet is the one format that is read whole.
WORKBOOK_BYTES = 300_000_000
SHEET_CELLS = 20_000_000
