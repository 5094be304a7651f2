"""`goldgate load`: a suite under time pressure."""
