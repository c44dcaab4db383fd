"""A bounded store for compiled things."""

import threading
from collections.abc import Hashable


class Cache[T]:
    """Keeps the `size` entries that were added last. Looking one up costs one dict lookup."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._entries: dict[Hashable, T] = {}
        self._lock = threading.Lock()
        self.get = self._entries.get

    def add(self, key: Hashable, entry: T) -> T:
        """Stores `entry` and returns it."""
        with self._lock:
            if len(self._entries) >= self._size:
                del self._entries[next(iter(self._entries))]
            self._entries[key] = entry
        return entry
