"""Scores pasted cases and answers with the real engine. It stores nothing and reads no file of anyone's."""
