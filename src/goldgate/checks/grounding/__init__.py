"""What `grounded` is made of: claims, the source's index, and the two ways to weigh one against the other."""
