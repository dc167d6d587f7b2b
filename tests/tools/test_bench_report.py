from tracker.tools.bench.report import print_table


def test_a_part_that_only_one_back_end_has_stands_under_its_own_heading(capsys):
    card = {"device_ms": {"upload": 1}, "against_chain": {"chain_ms": 2}}
    processor = {"device_ms": {"all_stages": 3}, "against_chain": {"chain_ms": 4}}
    print_table("Speed", {"card": card, "processor": processor})
    table = capsys.readouterr().out
    places = [
        table.index(each) for each in ("On the device", "upload", "all_stages", "Against", "the chain, ms")
    ]
    assert places == sorted(places)
