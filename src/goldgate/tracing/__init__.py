"""Turns OpenTelemetry spans into a case's steps.

Spans come from `otlp` (a request's body or a file), `receiver` (over HTTP) or `recorder` (this process).
`conventions` says what one span is, and `steps` what a whole trace is. Those two and `otlp` are pure.
"""
