"""The `%%shader` cell magic. Registering it imports nothing more."""

from typing import Any


def register(ipython: Any) -> None:
    """Adds `%%shader` to an IPython shell."""

    def shader(line: str, cell: str) -> Any:
        """Loads the Unity shader in this cell and shows it on a ball.

        `%%shader toon` keeps it as the variable `toon`, and a bare `%%shader` as `shader`.
        Properties may follow: `%%shader toon _Steps=3, _Color="teal"`.
        """
        import lightlab as ll

        name, _, rest = line.strip().partition(" ")
        if not name.isidentifier() or rest.lstrip().startswith("="):
            name, rest = "shader", line
        properties = ipython.ev(f"(lambda **properties: properties)({rest})")
        # The blank line stands for the magic's own, so that errors count lines as the cell does.
        loaded = ll.unity.loads("\n" + cell, **properties)
        ipython.push({name: loaded})
        return ll.render(ll.Scene(ll.Object(ll.meshes.sphere(), loaded)), (256, 256))

    ipython.register_magic_function(shader, "cell")
