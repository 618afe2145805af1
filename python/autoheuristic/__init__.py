"""Learns compiler decisions from timing logs."""

__version__ = "0.1.0"


class Error(Exception):
    """Bad input. The message is for the user."""
