from tests.support.network import deaf_url, no_proxies, private_tls  # noqa: F401
