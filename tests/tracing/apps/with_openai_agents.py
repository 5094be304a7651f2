from agents import Agent, Runner, function_tool, set_default_openai_api, set_trace_processors
from openinference.instrumentation.openai_agents import OpenAIAgentsInstrumentor
from shop import TOOLS

set_trace_processors([])  # Its own exporter sends to OpenAI.
set_default_openai_api("chat_completions")
OpenAIAgentsInstrumentor().instrument()
agent = Agent(name="shop", model="scripted", tools=[function_tool(tool) for tool in TOOLS])


async def answer(question):
    return (await Runner.run(agent, question)).final_output
