import random

import pytest

import netcd
from netcd.errors import InputError

COLLIDING = "\n1,2\n2,3\n"


def table(edges, spell=str):
    return "buyer_id,shop_id\n" + "".join(f"{spell(a)},{spell(b)}\n" for a, b in edges)


def drawn(sources, targets, count=600):
    draw = random.Random(1)
    return [(draw.choice(sources), draw.choice(targets)) for _ in range(count)]


@pytest.mark.parametrize(
    "header",
    ["from,to", "follower,followee", "citing,cited", "rater,ratee", "sender,recipient", "a,b",
     "node1,node2", "id_1,id_2", "gene_a,gene_b", "GENEA,GENEB", "FROMNODEID,TONODEID", "u,v",
     "Trustor,Trustee", "retweeter,retweeted", "user_id,friend_id", "id,parent_id", "x,y",
     "product,similar_product", "home_team,away_team", "winner,loser", "paper,paper_cited",
     "employee_id,manager_id", "FromUser,ToUser", "node,neighbours", "userid1,userid2",
     "person,knows", "task,depends_on", "id,connected_to", "course,prerequisite", "page,link",
     "employee,reports_to", "team,opponent", "start,finish"],
)  # fmt: skip
def test_columns_named_for_roles_are_one_kind(read, caplog, header):
    assert read(header + COLLIDING, header=True).summary["labels"] == {"Node": 3}
    assert not caplog.records


@pytest.mark.parametrize(
    "header",
    ["drug,disease", "drug,target", "doctor_ref,hospital_ref", "node,group", "from_drug,to_gene",
     "employer,employee", "student,subject", "user,author", "Kunde,Artikel", "store,manager"],
)  # fmt: skip
def test_other_columns_whose_ids_collide_are_refused_with_both_ways_on(read, header):
    text = header + COLLIDING
    with pytest.raises(InputError, match=r"id '2'.*`source_label=.*`target_label=.*`label="):
        read(text)
    assert read(text, label="Node").summary["labels"] == {"Node": 3}
    assert read(text, source_label="A", target_label="B").summary["labels"] == {"A": 2, "B": 2}
    assert read(header + "\n1,2\n").summary["labels"] == {"Node": 2}


@pytest.mark.parametrize("header", ["userId,movieId", "USERID,MOVIEID", "user_id,Movie ID"])
def test_people_and_things_whose_ids_collide_are_two_kinds(file, header):
    ratings = file(f"{header},rating\n1,1,4.0\n1,2,3.5\n2,1,5.0\n")
    assert netcd.read(ratings).ids.to_list() == ["Movie:1", "Movie:2", "User:1", "User:2"]
    assert netcd.read(ratings, label="Node").node_count == 2


@pytest.mark.parametrize(
    ("header", "labels"),
    [("person,company", ("Person", "Company")), ("from_user,to_group", ("User", "Group")),
     ("user,user_group", ("User", "UserGroup"))],
)  # fmt: skip
def test_the_last_noun_of_a_name_tells_its_kind(read, header, labels):
    assert read(header + COLLIDING).summary["labels"] == dict.fromkeys(labels, 2)


def test_one_collision_in_a_long_file_counts(read):
    rows = "".join(f"{user},{-user if user != 501 else 1}\n" for user in range(1, 6000))
    assert read("user,film\n" + rows).summary["labels"] == {"Film": 5999, "User": 5999}


@pytest.mark.parametrize("spell", [str, "ID{:04}".format, lambda number: 10 * number])
def test_numbers_that_meet_by_chance_do_not_show_one_kind(read, spell):
    for targets in (range(5), range(40), range(30, 900)):
        with pytest.raises(InputError, match="one node or two"):
            read(table(drawn(range(40), targets), spell))


def test_ids_can_show_one_kind(read):
    without_loops = [(a, b) for a, b in drawn(range(30), range(30)) if a != b]
    scattered = random.Random(2).sample(range(10**6), 200)
    pairs = drawn(range(300), range(300))
    mutual = pairs + [(b, a) for a, b in pairs[:40]]
    names = [("fox", "hare"), ("hare", "grass"), ("wolf", "fox")]
    for edges in (without_loops, drawn(scattered, scattered, 100), mutual, names):
        assert read(table(edges)).summary["labels"] == {"Node": len(set(sum(edges, ())))}


def test_a_few_equal_names_do_not_show_one_kind(read):
    with pytest.raises(InputError, match="'Monaco'"):
        read("country,capital\nPeru,Lima\nMonaco,Monaco\nMali,Bamako\nCuba,Havana\n")
    with pytest.raises(InputError, match="'Blur'"):
        read("band,record\nBlur,Blur\nBlur,Parklife\nQueen,Queen\n", header=True)
