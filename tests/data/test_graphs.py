import pytest

from crossrec_core.data.load import add_graphs, load
from crossrec_core.data.splits import hide_users
from crossrec_core.work.errors import InputError

LOG = "user,item,domain / b,1,A / c,2,A / d,2,B / d,3,B"


def links(log, graph=0):
    return [(log.users[a], log.users[b], w) for a, b, w in log.graphs[graph].rows.itertuples(index=False) if a < b]


def tagged(log):
    nodes = [f"{name}{item}" for name, domain in log.domains.items() for item in domain.items.index]
    graph, nodes = log.graphs[0], nodes + list(log.loose_items)
    return [(nodes[node], graph.tags[tag]) for node, tag in zip(graph.rows.node, graph.rows.other, strict=True)]


def test_untidy_links_work_and_are_counted(file, events):
    log = load(file(LOG), user_graphs=file("x,y / b,c / c,b / b,c / b,b / c,a / d,", "friends.csv"))
    assert links(log) == [("a", "c", 1), ("b", "c", 1)]
    assert (log.graphs[0].matrix != log.graphs[0].matrix.T).nnz == 0
    assert log.graphs[0].name == "friends"
    assert log.graphs[0].counts == {
        "links": 2,
        "self-links": 1,
        "repeated links": 1,
        "one-way links": 1,
        "isolated nodes": 1,
        "ids not in the log": 1,
    }
    assert events(log) == events(load(file(LOG)))
    assert log.origin.left_out[["file", "line", "reason"]].to_numpy().tolist() == [["friends.csv", 7, "no link"]]


def test_links_have_a_strength_only_where_a_column_is_named_as_one(file):
    graphs = {"plain": file("since,user,friend / 2020,b,c"), "strong": file("weight,from,to / 3,b,c / 2,c,b")}
    log = load(file(LOG), user_graphs=graphs)
    assert links(log, 0) + links(log, 1) == [("b", "c", 1), ("b", "c", 3)]


def test_a_file_with_no_header_keeps_its_first_link(file):
    assert links(load(file(LOG), user_graphs=file("b,c / c,d"))) == [("b", "c", 1), ("c", "d", 1)]


def test_an_id_with_no_domain_joins_each_domain_that_has_it(file):
    log = load(file(LOG), item_tags=file("x,y / 2,red|big / 9,red"))
    assert tagged(log) == [("A2", "big"), ("A2", "red"), ("B2", "big"), ("B2", "red"), ("9", "red")]
    assert log.graphs[0].counts["ids found in several domains"] == 1


def test_an_item_that_only_a_graph_knows_joins_its_domain_where_that_can_be_told(file):
    by_column = load(file(LOG), item_tags=file("item,domain,tag / 2,B,x / 0,A,x / 1,C,x"))
    assert tagged(by_column) == [("A0", "x"), ("B2", "x"), ("1", "x")]
    tags = file("item,tag / 1,x / 3,x")
    assert tagged(load(file("user,item / a,1", "A.csv"), item_tags=tags)) == [("A1", "x"), ("A3", "x")]
    assert tagged(load(file(LOG), domains=["A"], item_tags=tags)) == [("A1", "x"), ("3", "x")]
    listed = load(file("user,item / a,1"), items=file("item,domain,title / 1,A,One / 3,A,Three"), item_tags=tags)
    assert listed["A"].items.title.tolist() == ["One", "Three"]


def test_item_links_may_cross_domains(file):
    log = load(file(LOG), item_graphs=file("source,source_domain,target,target_domain / 2,A,3,B"))
    assert log.graphs[0].rows.node.tolist() == [1, 3]


def test_tags_serve_both_sides_and_a_split_hides_them(file):
    log = load(file(LOG), tags=file("user,item,tag / b,1,x / d,3,y"))
    assert [(graph.side, len(graph.rows)) for graph in log.graphs] == [("item", 2), ("user", 2)]
    assert [graph.rows.other.tolist() for graph in hide_users(log, "B", [2]).train.graphs] == [[0], [0]]


def test_graphs_added_later_give_the_log_read_at_once(file):
    first = {"tags": file("user,item,tag / b,1,x / e,9,y", "t.csv"), "user_graphs": file("x,y / c,d", "f.csv")}
    later = {"item_tags": file("item,domain,tag / 0,A,z / 1,A,z", "g.csv"), "user_tags": file("x,y / a,z / b,z")}
    at_once, stepwise = load(file(LOG), **first, **later), add_graphs(load(file(LOG), **first), **later)
    assert at_once.digest == stepwise.digest
    assert [graph.counts for graph in at_once.graphs] == [graph.counts for graph in stepwise.graphs]


@pytest.mark.parametrize(
    ("text", "names", "message"),
    [
        ("user,friend,weight / b,c,-1", ["f.csv"], "f.csv, line 2: the strength -1 is negative"),
        ("user,friend / p,q", ["f.csv"], 'f.csv shares no user with the log. It has "p", "q", and the log has "b"'),
        ("user,friend / b,b", ["f.csv"], "only links from a user to itself"),
        ("user,friend", ["f.csv"], "holds no links"),
        ("x,y,z / b,c,d", ["f.csv"], "must have two columns of user ids"),
        ("user,friend / b,c", ["f.csv", "f.tsv"], 'already a user graph "f"'),
        ("user,friend / b,c", ["identity.csv"], "Rename the file"),
    ],
)
def test_a_bad_graph_gets_a_message_that_names_its_file(file, text, names, message):
    with pytest.raises(InputError, match=message):
        load(file(LOG), user_graphs=[file(text, name) for name in names])
