import torch

from dynapro_allennlp.modules.attribute_aware import AttributeAwareRepresentation


def test_it_equals_equation_5_written_out():
    torch.manual_seed(0)
    tokens, token_classes = torch.randn(1, 6, 4), torch.tensor([[-1, 0, 1, 2, 2, -2]])
    classes, spans = torch.randn(1, 2, 3).softmax(-1), torch.randn(1, 2, 2, 6).softmax(-1)
    expected = [
        sum(tokens[0] * classes[0, k, c] * (token_classes[0] == c)[:, None] for c in range(3))
        * spans[0, k, end, :, None]
        for k in (0, 1)
        for end in (0, 1)
    ]
    found = AttributeAwareRepresentation(4)(tokens, token_classes, classes.log(), spans.log())
    torch.testing.assert_close(found[0], torch.cat(expected, -1))
