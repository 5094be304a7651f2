"""One run over several machines: a Dask cluster, or the shards of a CI matrix."""
