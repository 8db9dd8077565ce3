"""Blocks of numbers with labels beside them: in memory, spooled to disk or on a cluster."""
