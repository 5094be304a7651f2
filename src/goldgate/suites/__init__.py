"""Reading suites from the files that people save."""
