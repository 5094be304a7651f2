"""A plain loop that calls the function, applies the checks and stores each result."""

import json
import re

from echo import answer
from workload import read_cases

passed = 0
with open("results.jsonl", "w", encoding="utf-8") as results:
    for case_id, given, whole, part, pattern in read_cases():
        reply = answer(given)
        checks = [reply == whole, part in reply, bool(re.search(pattern, reply))]
        passed += all(checks)
        results.write(json.dumps({"id": case_id, "input": given, "answer": reply, "checks": checks}) + "\n")
print(f"{passed} passed")
