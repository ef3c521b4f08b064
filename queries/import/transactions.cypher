// How many transactions are open, this one included.
SHOW TRANSACTIONS YIELD transactionId
RETURN count(*) AS count
