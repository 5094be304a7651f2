"""The client side of a hub. It imports none of the server."""
