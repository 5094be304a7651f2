def call_api(prompt, options, context):
    return {"output": prompt, "tokenUsage": {"prompt": 7, "completion": 3}, "cost": 0.25}
