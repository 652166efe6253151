from grantline.local.properties import broker_properties


def test_a_lone_broker_does_not_give_up_its_partitions_before_it_stops():
    """Kafka 4.4.0 would drop the markers of the transactions that end meanwhile (docs/chaos.md)."""
    assert broker_properties(1, {1: "a:1"})["controlled.shutdown.enable"] == "false"
    assert broker_properties(1, {1: "a:1", 2: "b:1", 3: "c:1"})["controlled.shutdown.enable"] == "true"
