import torch
from allennlp.modules.seq2seq_encoders import LstmSeq2SeqEncoder

from dynapro_allennlp.modules.bilstm import BiLstm


def test_it_equals_a_packed_bidirectional_lstm():
    torch.manual_seed(0)
    ours, theirs = BiLstm(5, 3), LstmSeq2SeqEncoder(5, 3, bidirectional=True)
    reverse = {f"{name}_reverse": weight for name, weight in ours.backward.state_dict().items()}
    theirs._module.load_state_dict(ours.onward.state_dict() | reverse)
    inputs, mask = torch.randn(3, 6, 5), torch.arange(6) < torch.tensor([[2], [6], [1]])
    torch.testing.assert_close(ours(inputs, mask)[mask], theirs(inputs, mask)[mask])
