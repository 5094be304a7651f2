import { readFileSync } from "node:fs";
import { createOpenAI } from "@ai-sdk/openai";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { BatchSpanProcessor, NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import { generateText, stepCountIs, tool } from "ai";
import { z } from "zod";

const provider = new NodeTracerProvider({ spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())] });
provider.register();

const byOrder = z.object({ order: z.number() });
const { text } = await generateText({
  model: createOpenAI().chat("scripted"),
  prompt: readFileSync(0, "utf8"),
  stopWhen: stepCountIs(5),
  experimental_telemetry: { isEnabled: true },
  tools: {
    search: tool({
      inputSchema: z.object({ query: z.string() }),
      execute: ({ query }) => [{ id: query.replace(" ", "-"), text: "Orders ship in two days." }],
    }),
    lookup_order: tool({ inputSchema: byOrder, execute: ({ order }) => ({ order, state: "shipped" }) }),
    delete_order: tool({ inputSchema: byOrder, execute: () => "deleted" }),
  },
});
console.log(text);
await provider.shutdown();
