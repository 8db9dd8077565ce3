"""Helpers that know nothing of studies: arrays, text, threads and safe writing."""
