from concurrent.futures import ThreadPoolExecutor
from itertools import count

import httpx

from tests.support.hub import Api, eventually, hub_in_process, hub_server

CLIENTS = 8
BATCH = 20


def batch(number):
    return [{"id": f"case-{number}-{n}", "passed": True} for n in range(BATCH)]


def stored_ids(shop, run):
    ids, offset = [], 0
    while offset is not None:
        page = shop.ok("GET", f"runs/{run}/results", offset=offset)
        ids, offset = ids + [record["id"] for record in page["records"]], page["next_offset"]
    return ids


def test_kill_9_under_eight_clients_loses_and_repeats_nothing(new_database):
    location, acknowledged = new_database(), [0] * CLIENTS

    def push(client):
        # Clients share runs in pairs and send the same batches, as a retry that overtakes its original does.
        run = f"run-{client // 2}"
        shop.ok("POST", "runs", {"id": run, "suite": "support", "case_count": 10**6})
        for number in count():
            try:
                shop.ok("POST", f"runs/{run}/results", {"results": batch(number)})
            except httpx.TransportError:
                return
            acknowledged[client] = number + 1

    with ThreadPoolExecutor(CLIENTS) as pool, hub_server(location) as hub:
        shop = hub.api("shop")
        pushing = [pool.submit(push, client) for client in range(CLIENTS)]
        eventually(lambda: min(acknowledged) >= 5, seconds=120)
        hub.process.kill()
        for client in pushing:
            client.result()

    with hub_in_process(location) as hub:
        shop = Api(hub.http, "shop", shop.token)
        for pair in range(CLIENTS // 2):
            run, done = f"run-{pair}", max(acknowledged[pair * 2 : pair * 2 + 2])
            expected = [result["id"] for number in range(done + 1) for result in batch(number)]
            # The batch in flight is there whole or not at all, and sending it again settles which.
            assert stored_ids(shop, run) in (expected[:-BATCH], expected)
            shop.ok("POST", f"runs/{run}/results", {"results": batch(done)})
            assert stored_ids(shop, run) == expected
