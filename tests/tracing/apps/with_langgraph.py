"""Instrumented twice over, as apps often are: the framework, and the SDK beneath it."""

from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from openinference.instrumentation.langchain import LangChainInstrumentor
from opentelemetry.instrumentation.openai import OpenAIInstrumentor
from shop import delete_order, lookup_order

LangChainInstrumentor().instrument()
OpenAIInstrumentor().instrument()


class HelpPages(BaseRetriever):
    def _get_relevant_documents(self, query, *, run_manager):
        return [Document("Orders ship in two days.", metadata={"source": query.replace(" ", "-")})]


def search(query: str) -> str:
    """Searches the help pages."""
    return HelpPages().invoke(query)[0].page_content


TOOLS = [search, lookup_order, delete_order]
model = ChatOpenAI(model="scripted").bind_tools(TOOLS)
graph = StateGraph(MessagesState)
graph.add_node("model", lambda state: {"messages": [model.invoke(state["messages"])]})
graph.add_node("tools", ToolNode(TOOLS))
graph.add_edge(START, "model").add_conditional_edges("model", tools_condition).add_edge("tools", "model")
agent = graph.compile()


def answer(question):
    return agent.invoke({"messages": [("user", question)]})["messages"][-1].content
