"""The JSON API. Each module holds the handlers of one subject; `hub.app` lists them."""
