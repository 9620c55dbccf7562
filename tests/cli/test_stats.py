import json
from xml.etree import ElementTree

from textseg_core.cli import main


def test_stats_and_plots(tmp_path, capsys):
    records = [
        {"title": "Kite", "sentences": ["The kite flew.", "The kite fell."]},
        {"title": "A kite", "sentences": ["The wind blew, hard.", "It fell."]},
    ]
    (tmp_path / "train.jsonl").write_text("\n".join(map(json.dumps, records)))
    command = ["stats", str(tmp_path), "--rare", "1", "--plots", str(tmp_path / "plots")]
    assert main([*command, "--format", "json"]) == 0
    stats = json.loads(capsys.readouterr().out)
    assert (stats["words"], stats["vocabulary"], stats["rare_share_of_words"]) == (15, 9, 40)
    assert list(stats["commonest"].items())[:2] == [("kite", 4), ("the", 3)]
    assert stats["lengths"]["sentence 1"]["histogram"] == {"3": 1, "4": 1}
    assert stats["overlap"]["sentence 2"]["sentence 1"] == 50
    drawn = {p.stem: ElementTree.parse(p).getroot() for p in (tmp_path / "plots").iterdir()}
    assert set(drawn) == {"commonest", "frequencies", "lengths", "overlap"}
    assert "50%" in drawn["overlap"].itertext()
    assert main(command) == 1
    assert "already holds" in capsys.readouterr().err
    assert main(command[:2]) == 0
    assert "2 records, 15 words, 9 different" in capsys.readouterr().out
