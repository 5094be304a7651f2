def calling(question, kind="tool-calls"):
    """A case whose check names the call of `act` on its own question."""
    check = {"kind": kind, "expected": [{"name": "act", "arguments": {"on": question}}]}
    return {"id": question, "input": question, "checks": [check]}


def banning(question):
    return calling(question, "forbidden-tools")


def numbered_cases(count):
    return [calling(f"q{number}") for number in range(count)]


def scores(results):
    return [getattr(result, "score", None) for result in results]
