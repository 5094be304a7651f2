"""Sizes beyond which goldgate refuses input instead of cutting it. docs/suites.md lists them."""

MIB = 1024 * 1024

MAX_LINE_BYTES = 16 * MIB
"""One line of a suite or of recorded answers."""
MAX_DOCUMENT_BYTES = 256 * MIB
"""A file that must be parsed whole: JSON, YAML, xlsx."""
MAX_RESPONSE_BYTES = 16 * MIB
MAX_TRACE_BYTES = 20 * MIB
"""The spans received for one call, and one request that brings them, once decompressed."""
MAX_NESTING = 100
MAX_AMOUNT = 1e15
"""Of dollars, tokens or milliseconds. Totals are floats, which a far larger one would overflow."""
PATTERN_SECONDS = 1.0
