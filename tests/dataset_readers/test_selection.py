from dynapro_allennlp.dataset_readers.selection import Selection
from tests.helpers import grid


def test_it_samples_evenly_among_short_procedures_with_a_change():
    kinds = [("a,b", "Stir."), ("a,a", "Stir."), ("a,b", "Stir " * 9)]
    corpus = [grid({"e": kinds[i % 3][0]}, [kinds[i % 3][1]], str(i)) for i in range(900)]
    chosen = [int(procedure.id) for procedure in Selection("location", 100, 8)(corpus)]
    assert len(set(chosen)) == 100
    assert all(index % 3 == 0 for index in chosen)
    assert 35 < sum(index < 450 for index in chosen) < 65
