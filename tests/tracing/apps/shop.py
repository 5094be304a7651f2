"""The tools that every agent here has."""


def search(query: str) -> list[dict]:
    """Searches the help pages."""
    return [{"id": query.replace(" ", "-"), "text": "Orders ship in two days."}]


def lookup_order(order: int) -> dict:
    """Gives an order's state."""
    return {"order": order, "state": "shipped"}


def delete_order(order: int) -> str:
    """Deletes an order."""
    return "deleted"


TOOLS = [search, lookup_order, delete_order]
