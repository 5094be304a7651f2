"""The layer between HTTP and the handlers. `routing` says how to write a route."""
