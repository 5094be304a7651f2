"""The service that keeps every run, answers the gate and publishes the evidence."""
