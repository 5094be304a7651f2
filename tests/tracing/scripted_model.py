"""A chat model on loopback that looks up the order a question names, and counts the tokens it reports."""

import json
import re
import threading
from collections import Counter
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def reply_to(messages):
    question = json.dumps(next(message["content"] for message in messages if message["role"] == "user"))
    order = int(re.search(r"order (\d+)", question)[1])
    plan = [("search", {"query": f"policy {order}"}), ("lookup_order", {"order": order})]
    plan += [("delete_order", {"order": order})] if "delete" in question else []
    done = sum(message["role"] == "tool" for message in messages)
    if done == len(plan):
        return order, {"role": "assistant", "content": f"Order {order} has shipped."}
    name, arguments = plan[done]
    function = {"name": name, "arguments": json.dumps(arguments)}
    call = {"id": f"call_{done}", "type": "function", "function": function}
    return order, {"role": "assistant", "content": None, "tool_calls": [call]}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        messages = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"]
        order, message = reply_to(messages)
        given, made = 100 + order + len(messages), 5 + order
        with self.server.lock:
            self.server.tokens.update({(order, "input"): given, (order, "output"): made})
        ending = "tool_calls" if "tool_calls" in message else "stop"
        reply = {"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": "scripted"}
        reply["choices"] = [{"index": 0, "message": message, "finish_reason": ending}]
        reply["usage"] = {"prompt_tokens": given, "completion_tokens": made, "total_tokens": given + made}
        body = json.dumps(reply).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 64


@contextmanager
def serving(handler):
    with Server(("127.0.0.1", 0), handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.tokens, server.lock = Counter(), threading.Lock()
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()
