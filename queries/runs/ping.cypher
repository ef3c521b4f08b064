// Fails once the transaction is gone.
RETURN 1 AS alive
