"""What differs between model providers: wire protocols, addresses, model names and prices."""
