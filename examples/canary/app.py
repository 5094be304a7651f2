"""A tiny app to try the canary with: python app.py NAME PORT [--fail-after SECONDS]."""

import argparse
import json
import math
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("name")
parser.add_argument("port", type=int)
parser.add_argument("--fail-after", type=float, default=math.inf, help="Answer 500 from then on.")
arguments = parser.parse_args()
fails_from = time.monotonic() + arguments.fail_after


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = json.dumps({"answer": f"Hello from {arguments.name}."}).encode() + b"\n"
        self.send_response(500 if time.monotonic() > fails_from else 200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_POST(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.do_GET()

    def log_message(self, *_):
        pass


ThreadingHTTPServer(("127.0.0.1", arguments.port), Handler).serve_forever()
