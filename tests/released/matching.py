"""Whether today's JSON still says what the release's said. It may say more."""

# Sentences may be reworded, and a digest covers them.
PROSE = {"cause", "causes", "caveats", "digest", "reason", "reasons", "text_diff", "message", "rerun"}


def differences(then, now, free=PROSE, path=""):
    """The values of `free` keys may change, but the keys must stay."""
    if isinstance(then, dict) and isinstance(now, dict):
        found = [f"{path}.{key} is gone" for key in then if key not in now]
        for key in (then.keys() & now.keys()) - set(free):
            found += differences(then[key], now[key], free, f"{path}.{key}")
        return found
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        pairs = enumerate(zip(then, now, strict=True))
        return [one for n, pair in pairs for one in differences(*pair, free, f"{path}[{n}]")]
    if ".check_versions." in path:  # A check's version rises when it is corrected.
        return [] if now >= then else [f"{path} fell from {then} to {now}"]
    is_same = then == now and isinstance(then, bool) == isinstance(now, bool)
    return [] if is_same else [f"{path} was {then!r:.200} and is {now!r:.200}"]


def field_paths(value, path=""):
    if isinstance(value, dict):
        return {path}.union(*(field_paths(item, f"{path}.{key}") for key, item in value.items()))
    if isinstance(value, list):
        return {path}.union(*(field_paths(item, f"{path}[]") for item in value))
    # A list that is empty today lacks no field.
    return set() if path.endswith("[]") else {path}
