def call_api(prompt, options, context):
    output = f"{options['config']['greeting']} ({context['vars']['tone']}): {prompt}"
    return {"output": output, "cost": len(context["vars"]["question"]) / 1000}
