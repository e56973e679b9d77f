"""slow_link.py HOST:PORT SECONDS: forwards connections there, each way so much later.

It prints the address at which it listens."""

from __future__ import annotations

import asyncio
import contextlib
import sys
from asyncio import StreamReader, StreamWriter

HOST, PORT = sys.argv[1].split(":")
DELAY = float(sys.argv[2])


async def carry(source: StreamReader, sink: StreamWriter) -> None:
    later = asyncio.get_running_loop().call_later
    with contextlib.suppress(ConnectionError):
        while data := await source.read(1 << 16):
            later(DELAY, sink.write, data)
    later(DELAY, sink.close)


async def link(near_in: StreamReader, near_out: StreamWriter) -> None:
    far_in, far_out = await asyncio.open_connection(HOST, int(PORT))
    await asyncio.gather(carry(near_in, far_out), carry(far_in, near_out))


async def main() -> None:
    server = await asyncio.start_server(link, "127.0.0.1", 0)
    print(f"Listening on 127.0.0.1:{server.sockets[0].getsockname()[1]}", flush=True)
    await server.serve_forever()


asyncio.run(main())
