"""Clients that are not ours, for checking what Tidemark reads and writes."""
