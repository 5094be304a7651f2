"""`goldgate verify`: a fixed set of questions about everything that changed."""
