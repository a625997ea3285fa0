"""A slow network on loopback: a TCP relay that holds everything back for a while."""

import socket
import threading
import time
from contextlib import contextmanager, suppress
from queue import SimpleQueue


@contextmanager
def slow_link(port, round_trip):
    """Yield a loopback port that leads to `port`, with `round_trip` seconds of delay added."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        _in_background(_accept, listener, port, round_trip / 2)
        yield listener.getsockname()[1]


def _accept(listener, port, delay):
    with suppress(OSError):
        while True:
            near, far = listener.accept()[0], socket.create_connection(("127.0.0.1", port))
            for source, target in [(near, far), (far, near)]:
                target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                on_the_way = SimpleQueue()
                _in_background(_receive, source, on_the_way, delay)
                _in_background(_deliver, target, on_the_way)


def _receive(source, on_the_way, delay):
    with suppress(OSError):
        while data := source.recv(2**20):
            on_the_way.put((time.monotonic() + delay, data))
    on_the_way.put(None)


def _deliver(target, on_the_way):
    with suppress(OSError):
        for due, data in iter(on_the_way.get, None):
            time.sleep(max(0, due - time.monotonic()))
            target.sendall(data)
        target.shutdown(socket.SHUT_WR)


def _in_background(work, *arguments):
    threading.Thread(target=work, args=arguments, daemon=True).start()
