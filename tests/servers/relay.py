"""A loopback relay that delays traffic as a VPN does, and can lose a reply."""

import asyncio
import contextlib
import threading
import time

from servers.process import HOST, free_port


class Relay:
    def __init__(self, target_port, round_trip=0.0):
        self.target_port, self.round_trip = target_port, round_trip
        self.port = free_port()
        self.address = f"{HOST}:{self.port}"
        self.trigger = None
        self.deliver = True
        listening = threading.Event()
        threading.Thread(target=asyncio.run, args=[self._serve(listening)], daemon=True).start()
        listening.wait()

    def cut_at(self, trigger, deliver):
        """Drops the next connection to send `trigger`, after or before the server gets it."""
        self.trigger, self.deliver = trigger, deliver

    async def _serve(self, listening):
        server = await asyncio.start_server(self._link, HOST, self.port, limit=1 << 22)
        listening.set()
        await server.serve_forever()

    async def _link(self, client_reader, client_writer):
        with contextlib.suppress(OSError), contextlib.closing(client_writer):
            await asyncio.sleep(self.round_trip)  # TCP's handshake
            reader, writer = await asyncio.open_connection(HOST, self.target_port, limit=1 << 22)
            await asyncio.gather(
                self._carry(client_reader, writer, client_writer), self._carry(reader, client_writer)
            )

    async def _carry(self, reader, writer, client=None):
        in_flight = asyncio.Queue(maxsize=4096)

        async def deliver():
            with contextlib.closing(writer):
                while item := await in_flight.get():
                    if (wait := item[0] - time.monotonic()) > 0:
                        await asyncio.sleep(wait)
                    with contextlib.suppress(OSError):
                        writer.write(item[1])
                        await writer.drain()
                await asyncio.sleep(0.2)  # lets the server act on the last bytes

        delivery = asyncio.create_task(deliver())
        with contextlib.suppress(OSError):
            while data := await reader.read(1 << 22):
                if client and self.trigger and self.trigger in data:
                    self.trigger = None
                    if self.deliver:
                        writer.transport.pause_reading()
                        writer.write(data)
                        await asyncio.sleep(0.3)
                    client.transport.abort()
                    break
                await in_flight.put((time.monotonic() + self.round_trip / 2, data))
        await in_flight.put(None)
        await delivery
