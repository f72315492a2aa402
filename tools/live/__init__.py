"""A match in the browser, as it is played. It needs aiohttp, from the extra `live`."""

from .launch import watching

__all__ = ["watching"]
