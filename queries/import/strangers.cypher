// How many connections other programs, or other `Database` objects, have logged in on.
CALL dbms.listConnections() YIELD username, userAgent
WHERE username IS NOT NULL AND coalesce(userAgent, '') <> $agent
RETURN count(*) AS count
