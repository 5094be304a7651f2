"""Runs the pydantic-ai agent as production would, and prints its spans as a collector's file has them."""

from google.protobuf.json_format import MessageToJson
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from with_pydantic_ai import agent

exporter, provider = InMemorySpanExporter(), TracerProvider()
provider.add_span_processor(SimpleSpanProcessor(exporter))
trace.set_tracer_provider(provider)

first = agent.run_sync("Please find order 1")
agent.run_sync("please find order 22!")
agent.run_sync("Write to ana@example.org, and find order 3")
agent.run_sync("Now delete order 1", message_history=first.all_messages())
for span in exporter.get_finished_spans():
    print(MessageToJson(encode_spans([span]), indent=None))
