"""One module a use case. The command, the library, pytest and the canary all call these, and only render."""
