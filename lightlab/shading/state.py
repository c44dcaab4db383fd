"""What the running thread is tracing."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lightlab.shading.graph import Value
    from lightlab.shading.trace import Trace


class _State(threading.local):
    trace: Trace | None = None
    gamma = False  # colour strings and 8-bit images are taken as they are, not decoded
    on_node: Callable[[Value], None] | None = None  # sees each node asked for: finds source lines


state = _State()
