"""Reads what agent frameworks and model SDKs return, for its answer, tool calls and usage.

None of them is imported: an object is known by the package that defines its class.
"""
