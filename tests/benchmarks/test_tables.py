import pytest

from benchmarks import tables


@pytest.mark.parametrize("page", tables.PAGES, ids=lambda page: page.name)
def test_the_docs_show_the_recorded_results(page):
    assert page.read_text() == tables.refreshed(page.read_text()), "run `python -m benchmarks.tables`"
