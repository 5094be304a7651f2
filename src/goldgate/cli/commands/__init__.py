"""One module a command, each exposing `command`. A module is imported only when its command runs."""
