from dynapro_allennlp.views.table import table
from tests.helpers import grid


def test_text_stays_text():
    shown = table(grid({"[red]e[/]": "-,cup"}, ["Clear \x1b[2J it."]))
    assert "[red]e[/]" in shown
    assert "+ cup" in shown
    assert "\x1b" not in shown


def test_many_entities_fit_a_narrow_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "70")
    shown = table(grid({f"entity{index}": "-,cup" for index in range(9)}))
    assert max(map(len, shown.splitlines())) <= 70
    assert shown.count("+ cup") == 9
