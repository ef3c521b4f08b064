"""Under a stated zone, whatever names no offset is in that zone."""

import json
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl
import pytest

import netcd
from netcd import centrality, over_time
from netcd.decomposition._tensor_modes import cells_of
from netcd.errors import UsageError
from netcd.links._holdout import Splitter

ZONE = "America/New_York"
FIRST = datetime(2024, 3, 9, 5, tzinfo=UTC)  # midnight there, a day before clocks go forward
HOURS = [FIRST + timedelta(hours=hour) for hour in range(24 + 23 + 24)]
TWO_DAYS = {"2024-03-09": 24, "2024-03-10": 23}


def on_the_clock(moment):
    return moment.astimezone(ZoneInfo(ZONE)).replace(tzinfo=None)


SPELLINGS = {
    "with an offset": HOURS,
    "without": [on_the_clock(hour) for hour in HOURS],
    "seconds": [int(hour.timestamp()) for hour in HOURS],
    "text": [str(on_the_clock(hour) if hour.hour % 2 else hour) for hour in HOURS],
}


def frame_of(times):
    return pl.DataFrame(
        {"source": "a", "target": [f"{i:02}" for i in range(len(times))], "t": times}
    )


def star(times, zone=ZONE, **options):
    return netcd.from_frames(frame_of(times), directed=True, time="t", time_zone=zone, **options)


def sizes(network, every="day"):
    windows = over_time(network, centrality.degree, every=every).windows
    return dict(windows.select("window", "edges").rows())


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_bounds_windows_decay_and_reach_agree_on_the_zone(spelling):
    times = SPELLINGS[spelling]
    for since in ("2024-03-09", 20240309, "2024-03-09T05:00Z", int(FIRST.timestamp())):
        assert sizes(star(times, since=since, until=date(2024, 3, 11))) == TWO_DAYS
    decayed = star(times, until="2024-03-11", half_life="1h")
    assert decayed.weights == pytest.approx(0.5 ** np.arange(47, 0, -1), rel=1e-9, abs=0)
    assert netcd.paths.temporal_reach(star(times), start_time="2024-03-10T22:00")["a"] == 26
    motifs = netcd.structure.temporal_motifs(
        netcd.from_frames(
            frame_of(times).with_columns(target=pl.lit("b")), time="t", time_zone=ZONE
        ),
        delta="2h",
    )
    assert motifs.details["motifs"] == len(times) - 2


@pytest.mark.parametrize("zone", [ZONE, "Asia/Tokyo", None])
@pytest.mark.parametrize(
    "days",
    [[date(2024, 3, day) for day in (9, 10, 11)], [20240309, 20240310, 20240311]],
)
def test_a_date_is_the_same_day_in_every_zone(days, zone):
    assert sizes(star(days, zone, since="2024-03-10"), 1) == {"2024-03-10": 1, "2024-03-11": 1}


@pytest.mark.parametrize(
    ("shown", "meant"),
    [(datetime(2024, 11, 3, 1, 30), "05:30Z"), (datetime(2024, 3, 10, 2, 30), "07:30Z")],
)
def test_times_that_clocks_repeat_or_skip_are_kept(shown, meant):
    start = datetime.fromisoformat(f"{shown.date()}T{meant}")
    for since in (start, shown):
        assert star([shown], since=since, until=start + timedelta(seconds=1)).edge_count == 1


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_conditions_splits_tracking_and_tensors_follow_the_zone(spelling):
    network = star(SPELLINGS[spelling])
    if spelling != "text":  # which a condition compares letter for letter
        assert star(SPELLINGS[spelling], where_edge="t < '2024-03-11'").edge_count == 47
    assert Splitter(network).by_time(0.5, "2024-03-11").training.edge_count == 47
    assert netcd.communities.track(network, every="day").windows["edges"].to_list() == [24, 23, 24]
    assert np.bincount(cells_of(network, "day").places[2]).tolist() == [24, 23, 24]
    assert cells_of(network, "hour").slices[0] == "2024-03-09 00:00:00-05:00"


def test_an_unknown_zone_is_refused():
    with pytest.raises(UsageError, match="Europe/Paris'"):
        star(HOURS, "Europe/Pariss")


def test_commands_and_studies_cut_whole_days(cli, tmp_path):
    frame_of(HOURS).write_csv(path := tmp_path / "mail.csv")
    words = f"--time t --time-zone {ZONE} --since 2024-03-09 --until 2024-03-11 --every day --json"
    printed = json.loads(cli("centrality", "degree", "--file", str(path), *words.split()).out)
    assert {row["window"]: row["edges"] for row in printed["summary"]["by_window"]} == TWO_DAYS
    (study := tmp_path / "study.toml").write_text(f"""format = 2
        steps.daily = {{method = "centrality.degree", every = "day"}}
        [projections.mail]
        file = "mail.csv"
        time = "t"
        time-zone = "{ZONE}"
        since = 2024-03-09
        until = 2024-03-11T00:00:00""")
    windows = netcd.study.run(study).results["daily"].windows
    assert dict(windows.select("window", "edges").rows()) == TWO_DAYS


def test_the_database_keeps_times_with_and_without_an_offset_apart(db, tmp_path):
    edges = frame_of(HOURS).with_columns(clock=pl.Series(SPELLINGS["without"]))
    edges.write_csv(path := tmp_path / "mail.csv")
    db.import_file(path)
    for time in ("t", "clock"):
        network = db.project(time=time, time_zone=ZONE, since="2024-03-09", until="2024-03-11")
        assert sizes(network) == TWO_DAYS
