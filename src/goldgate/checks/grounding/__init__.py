"""What `grounded` is made of: claims, the source's index, hard faults, wording and entailment."""
