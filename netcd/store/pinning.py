"""Keeping the internal ids of nodes without a key from passing to other nodes."""

from contextlib import ExitStack, suppress

from netcd.errors import ConflictError, DatabaseError
from netcd.network import Network
from netcd.store import cypher
from netcd.store.connection import Connection, Transaction


class Pin:
    """The transaction that read nodes without a key, left open so that a write finds them by id."""

    def __init__(self, connection: Connection) -> None:
        self.transaction: Transaction | None = None
        self._connection, self._held = connection, ExitStack()

    def keep(self, transaction: Transaction, stack: ExitStack) -> None:
        """Take over the stack that would close this transaction, unless an earlier one holds."""
        if not self._holds():
            self.release()
            self.transaction, self._held = transaction, stack.pop_all()

    def check(self, network: Network) -> None:
        pin = network.origin and network.origin.pin
        if pin is not None and not (pin is self.transaction and self._holds()):
            raise ConflictError(
                "These nodes have no key, and the connection that read them has ended, so their "
                "ids may have passed to other nodes.",
                "Project and write on one connection, or name a key with --key.",
            )

    def release(self) -> None:
        self.transaction = None
        with suppress(DatabaseError):
            self._held.close()

    def _holds(self) -> bool:
        if self.transaction is None:
            return False
        with suppress(DatabaseError), self._connection.translating():
            return bool(self.transaction.run(cypher.statement("runs/ping")).value())
        return False
