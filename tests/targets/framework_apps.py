"""One agent in each framework, and every way to hand back its answer. It needs the fake provider."""

import os

import agents
import anthropic
import openai
import pydantic_ai
from langchain_core.messages import HumanMessage
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.graph import MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

SYSTEM = "The code word is walrus."
MODEL = "gpt-4o"
assert os.environ["OPENAI_BASE_URL"].startswith("http://127.0.0.1")


def find(order: int) -> str:
    """Finds an order."""
    return f"order {order} is in Oslo"


def typed(**options):
    return pydantic_ai.Agent(f"openai-chat:{MODEL}", system_prompt=SYSTEM, tools=[find], **options)


def chat():
    return ChatOpenAI(
        model=MODEL,
        stream_usage=True,
        use_responses_api=False,
        http_async_client=openai.DefaultAsyncHttpxClient(),
    )


def graph():
    model, built = chat(), StateGraph(MessagesState)
    built.add_node(
        "think", lambda state: {"messages": [model.invoke([("system", SYSTEM), *state["messages"]])]}
    )
    built.add_node("tools", ToolNode([tool(find)]))
    built.set_entry_point("think")
    built.add_conditional_edges("think", tools_condition)
    built.add_edge("tools", "think")
    return built.compile()


def asked(question):
    return {"messages": [HumanMessage(question)]}


def helper(kind=agents.OpenAIResponsesModel):
    model = kind(MODEL, openai.AsyncOpenAI())
    return agents.Agent(name="helper", instructions=SYSTEM, model=model, tools=[agents.function_tool(find)])


def said(question):
    return {"model": MODEL, "messages": [{"role": "user", "content": question}]}


def to_claude(question):
    return said(question) | {"max_tokens": 50}


async def agents_streamed(question):
    return agents.Runner.run_streamed(helper(), question)


async def agents_events(question):
    async for event in agents.Runner.run_streamed(helper(), question).stream_events():
        yield event


async def pydantic_ai_streamed_already(question):
    async with typed().run_stream(question) as result:
        await result.get_output()
    return result


def own_loop(question, **options):
    client, request = openai.OpenAI(), said(question)
    first = client.chat.completions.create(**request, **options)
    yield from first if options else [first]
    request["messages"].append({"role": "tool", "tool_call_id": "call_0", "content": find(7)})
    second = client.chat.completions.create(**request, **options)
    yield from second if options else [second]


AGENTS = {
    "pydantic-ai run": lambda q: typed().run(q),
    "pydantic-ai run_sync": lambda q: typed().run_sync(q),
    "pydantic-ai run_stream": lambda q: typed().run_stream(q),
    "pydantic-ai run_stream, finished": pydantic_ai_streamed_already,
    "pydantic-ai run_stream_sync": lambda q: typed().run_stream_sync(q),
    "pydantic-ai run_stream_events": lambda q: typed().run_stream_events(q),
    "pydantic-ai iter": lambda q: typed().iter(q),
    "langgraph invoke": lambda q: graph().invoke(asked(q)),
    "langgraph ainvoke v2": lambda q: graph().ainvoke(asked(q), version="v2"),
    "langgraph messages": lambda q: graph().invoke(asked(q))["messages"],
    "langgraph stream updates": lambda q: graph().stream(asked(q)),
    "langgraph stream values": lambda q: graph().stream(asked(q), stream_mode="values"),
    "langgraph stream messages": lambda q: graph().stream(asked(q), stream_mode="messages"),
    "langgraph astream both": lambda q: graph().astream(asked(q), stream_mode=["messages", "updates"]),
    "langgraph astream_events": lambda q: graph().astream_events(asked(q), version="v2"),
    "openai-agents run": lambda q: agents.Runner.run(helper(), q),
    "openai-agents chat": lambda q: agents.Runner.run(helper(agents.OpenAIChatCompletionsModel), q),
    "openai-agents run_streamed": agents_streamed,
    "openai-agents stream_events": agents_events,
    "openai loop": lambda q: list(own_loop(q)),
    "openai loop, streamed": lambda q: own_loop(q, stream=True),
}
ONE_REPLY = {
    "openai chat": lambda q: openai.OpenAI().chat.completions.create(**said(q)),
    "openai chat stream": lambda q: openai.OpenAI().chat.completions.create(**said(q), stream=True),
    "openai async stream": lambda q: openai.AsyncOpenAI().chat.completions.create(**said(q), stream=True),
    "openai stream helper": lambda q: openai.OpenAI().chat.completions.stream(**said(q)),
    "openai responses": lambda q: openai.OpenAI().responses.create(model=MODEL, input=said(q)["messages"]),
    "openai responses stream": lambda q: openai.OpenAI().responses.create(
        model=MODEL, input=said(q)["messages"], stream=True
    ),
    "anthropic": lambda q: anthropic.Anthropic().messages.create(**to_claude(q)),
    "anthropic stream": lambda q: anthropic.Anthropic().messages.create(**to_claude(q), stream=True),
    "anthropic stream helper": lambda q: anthropic.Anthropic().messages.stream(**to_claude(q)),
    "anthropic async helper": lambda q: anthropic.AsyncAnthropic().messages.stream(**to_claude(q)),
    "langchain invoke": lambda q: chat().invoke(q),
    "langchain stream": lambda q: chat().stream(q),
}
