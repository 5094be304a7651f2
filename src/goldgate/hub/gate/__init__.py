"""The gate on the hub: policies, baselines, assessed runs and the checks that it answers."""
