"""Named pipes that can be read once, as a shell's process substitution can."""

import os
import threading


def pipe_of(path, content):
    """A reader that opens it again finds it empty."""
    os.mkfifo(path)

    def feed():
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        # Opening waits for a reader, so that a second one fails and does not hang.
        path.write_bytes(b"")

    threading.Thread(target=feed, daemon=True).start()
    return path
