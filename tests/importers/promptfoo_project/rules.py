def get_assert(output, context):
    fits = len(output) <= context["config"]["limit"]
    return {"pass": fits, "score": 0.5, "reason": f"{len(output)} characters"}


def is_loud(output, context):
    return output.isupper()
