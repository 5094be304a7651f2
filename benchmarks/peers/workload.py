"""The cases that every contender runs. Importing this also takes the network away from a peer."""

import json
import socket


def read_cases():
    """Each case's id and input, and what its equals, contains and regex checks expect."""
    with open("cases.jsonl", encoding="utf-8") as file:
        for line in file:
            case = json.loads(line)
            yield case["id"], case["input"], *(check["expected"] for check in case["checks"])


def _refuse(*arguments, **keywords):
    raise OSError("the network is turned off for this run")


socket.getaddrinfo = socket.socket.connect = _refuse
