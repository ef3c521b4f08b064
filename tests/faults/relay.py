"""A relay on loopback in front of the tests' own server, which cuts connections on cue."""

import socket
from contextlib import suppress
from select import select
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Thread

_COMMIT = b"\x00\x02\xb0\x12\x00\x00"  # the Bolt message, in its chunk


class Relay(ThreadingTCPServer):
    def __init__(self, uri):
        super().__init__(("127.0.0.1", 0), _Pipe)
        self.target = ("127.0.0.1", int(uri.rpartition(":")[2]))
        self.uri = f"bolt://127.0.0.1:{self.server_address[1]}"
        self.clients = set()
        self.cue = None
        Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def cut_at_commit(self, of, *, delivered, action=None):
        """Cut the next transaction that holds these bytes: before its commit, or its reply."""
        self.cue, self.delivered, self.action = of, delivered, action

    def cut_all(self):
        for client in list(self.clients):
            with suppress(OSError):
                client.shutdown(socket.SHUT_RDWR)

    def server_close(self):
        self.shutdown()
        self.cut_all()
        super().server_close()


class _Pipe(BaseRequestHandler):
    def handle(self):
        relay, client = self.server, self.request
        relay.clients.add(client)
        with suppress(OSError), socket.create_connection(relay.target) as server:
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            sent = b""
            while data := (end := select([client, server], [], [])[0][0]).recv(2**16):
                sent += data if end is client else b""
                if sent.endswith(_COMMIT):
                    if relay.cue and relay.cue in sent:
                        self._cut(server, data)
                        return
                    sent = b""
                (server if end is client else client).sendall(data)

    def _cut(self, server, commit):
        relay = self.server
        relay.cue = None
        if relay.delivered:
            server.sendall(commit)
            server.recv(2**16)
        server.close()
        if relay.action:
            relay.clients.remove(self.request)  # the client hears nothing until the action is done
            relay.action()
