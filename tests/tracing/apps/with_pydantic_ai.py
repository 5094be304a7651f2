from pydantic_ai import Agent
from shop import TOOLS

Agent.instrument_all()
agent = Agent("openai-chat:scripted", tools=TOOLS)


async def answer(question):
    return (await agent.run(question)).output
