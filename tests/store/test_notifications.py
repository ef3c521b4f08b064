import logging


def test_a_notification_is_logged_once_and_in_netcds_words(db, caplog):
    with caplog.at_level(logging.WARNING):
        db.query("MATCH (n:NeverStored) RETURN id(n)")
    assert [record.name.split(".")[0] for record in caplog.records] == ["netcd"]
    assert "NeverStored" in caplog.text


def test_the_drivers_logger_still_serves_the_rest_of_the_program(db, caplog):
    db.query("RETURN 1")
    logging.getLogger("neo4j.notifications").warning("from another driver")
    assert "from another driver" in caplog.text
