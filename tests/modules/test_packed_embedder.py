import pytest
import torch
from transformers import AutoConfig

from dynapro_allennlp.errors import InputError
from dynapro_allennlp.modules.packed_embedder import ARCHITECTURES, PackedTransformerEmbedder

SIZES = {"vocab_size": 30, "hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 16}


def embedder(folder, architecture, **options):
    torch.manual_seed(0)
    AutoConfig.for_model(architecture, **SIZES, initializer_range=0.5).save_pretrained(folder)
    return PackedTransformerEmbedder(model_name=str(folder), weights="random", **options).eval()


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_packed_inputs_give_what_each_gives_alone_in_the_stock_encoder(tmp_path, architecture):
    packed = embedder(tmp_path, architecture)
    ids, types, lengths = torch.randint(3, 30, (12,)), torch.randint(2, (12,)), [4, 7, 1]
    together = packed(ids, types, lengths)
    packed.encoder.set_attn_implementation("eager")
    inputs = zip(ids.split(lengths), types.split(lengths), strict=True)
    alone = [packed.encoder(one[None], token_type_ids=kinds[None]).last_hidden_state[0] for one, kinds in inputs]
    torch.testing.assert_close(together, torch.cat(alone), atol=1e-4, rtol=1e-4)


def test_only_adapters_train_and_merging_them_changes_nothing(tmp_path):
    packed = embedder(tmp_path, "roberta", lora_rank=2)
    inputs = torch.randint(3, 30, (5,)), torch.zeros(5, dtype=torch.long), [5]
    untouched = packed(*inputs)
    trained = {name: weight for name, weight in packed.named_parameters() if weight.requires_grad}
    assert len(trained) == 2 * 6 * 2
    for weight in trained.values():
        weight.data.normal_(std=0.2)
    adapted = packed(*inputs)
    packed.merge_adapters()
    assert not trained.keys() & packed.state_dict().keys()
    assert not torch.allclose(adapted, untouched, atol=0.01)
    torch.testing.assert_close(packed(*inputs), adapted, atol=1e-4, rtol=1e-4)


def test_an_encoder_that_cannot_be_packed_is_refused(tmp_path):
    with pytest.raises(InputError, match="'mpnet'; choose one of bert"):
        embedder(tmp_path, "mpnet")
