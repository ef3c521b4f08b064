"""The Neo4j that netcd runs itself when it is given no other."""

from netcd.server.local import Credentials, LocalServer, Status

__all__ = ["Credentials", "LocalServer", "Status"]
