"""Equations 5 and 6: the tokens, weighted by how likely each is to be the attribute's value."""

import torch
from allennlp.common import Registrable
from overrides import overrides


class AttributeAwareRepresentation(torch.nn.Module, Registrable):
    default_implementation = "weighted"

    def __init__(self, input_dim: int) -> None:
        super().__init__()
        self.output_dim = 4 * input_dim

    @overrides(check_signature=False)
    def forward(
        self, tokens: torch.Tensor, token_classes: torch.Tensor, classes: torch.Tensor, spans: torch.Tensor
    ) -> torch.Tensor:
        """`classes` and `spans` are the heads' log-probabilities. A token of no class has a negative one."""
        # Σ_class P_class · m_class. A token has one class at most, so the sum picks out that class's probability.
        index = token_classes[:, None].expand(-1, 2, -1)
        # (batch, k-1 and k, tokens)
        class_weights = classes.exp().gather(-1, index.clamp(min=0)) * (index >= 0)
        # Equation 5 for the start and the end. (batch, tokens, 4)
        weights = (class_weights[:, :, None] * spans.exp()).flatten(1, 2).transpose(1, 2)
        # Equation 6. (batch, tokens, 4 * dim)
        return (weights[..., None].to(tokens.dtype) * tokens[:, :, None]).flatten(2)


AttributeAwareRepresentation.register("weighted")(AttributeAwareRepresentation)


@AttributeAwareRepresentation.register("class_vectors")
class ExpectedClassVector(AttributeAwareRepresentation):
    """For classes that have no tokens to weight: each has a vector, and every token gets their expectation."""

    def __init__(self, classes: int, dim: int) -> None:
        super().__init__(dim)
        self.output_dim = 2 * dim
        self.vectors = torch.nn.Parameter(torch.randn(classes, dim))

    @overrides
    def forward(
        self, tokens: torch.Tensor, token_classes: torch.Tensor, classes: torch.Tensor, spans: torch.Tensor
    ) -> torch.Tensor:
        return (classes.exp() @ self.vectors).flatten(1)[:, None].expand(-1, tokens.size(1), -1).to(tokens.dtype)


@AttributeAwareRepresentation.register("cls")
class ClsVector(AttributeAwareRepresentation):
    """Every token gets the first token's vector, whatever the heads predict."""

    def __init__(self, input_dim: int) -> None:
        super().__init__(input_dim)
        self.output_dim = input_dim

    @overrides
    def forward(
        self, tokens: torch.Tensor, token_classes: torch.Tensor, classes: torch.Tensor, spans: torch.Tensor
    ) -> torch.Tensor:
        return tokens[:, :1, : self.output_dim].expand(-1, tokens.size(1), -1)


@AttributeAwareRepresentation.register("none")
class NoRepresentation(ClsVector):
    def __init__(self) -> None:
        super().__init__(input_dim=0)
