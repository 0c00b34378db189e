"""A CRF over an entity's transitions, in which only consistent timelines have a score."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from allennlp.common import FromParams
from overrides import overrides
from torch.nn.functional import one_hot, pad

from dynapro_allennlp.procedure import CREATE, DESTROY, MOVE, NONE
from dynapro_allennlp.procedure.labels import IGNORED

KINDS = (NONE, CREATE, MOVE, DESTROY)
# The phases of an entity's life, and where each transition leads from each. A timeline starts in one of the first
# two. The phases remember its history, so that the CRF learns how often, say, a created entity is destroyed again.
_PHASES = {
    "not yet": {CREATE: "created"},
    "given": {MOVE: "given and moved", DESTROY: "gone"},
    "given and moved": {MOVE: "given and moved", DESTROY: "gone"},
    "created": {MOVE: "created and moved", DESTROY: "gone"},
    "created and moved": {MOVE: "created and moved", DESTROY: "gone"},
    "gone": {CREATE: "created"},
}
_ABSENT = [CREATE in exits for exits in _PHASES.values()]
_IMPOSSIBLE = -1e9
_PRIOR_SCALE = 3  # So few weights would otherwise learn too slowly beside the rest.

Reduce = Callable[[torch.Tensor], torch.Tensor]


class TransitionScores(NamedTuple):
    start: torch.Tensor  # (rows, absent and present)
    steps: torch.Tensor  # (rows, steps, kinds)

    def only(self, exists: torch.Tensor, kinds: torch.Tensor) -> "TransitionScores":
        """Rules out whatever contradicts the labels of the start's existence and of the transitions."""
        return TransitionScores(*map(_only, self, (exists, kinds)))


def _only(scores: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    wrong = ~one_hot(labels.clamp(min=0), scores.size(-1)).bool() & (labels != IGNORED)[..., None]
    return scores.masked_fill(wrong, _IMPOSSIBLE)


def _log_sum(options: torch.Tensor) -> torch.Tensor:
    return options.logsumexp(-1)


class TransitionCrf(torch.nn.Module, FromParams):
    incoming: torch.Tensor

    def __init__(self, dim: int, dropout: float) -> None:
        super().__init__()
        self.dropout = torch.nn.Dropout(dropout)
        self.start = torch.nn.Linear(dim, 2)
        self.step = torch.nn.Sequential(
            torch.nn.Linear(dim, dim), torch.nn.GELU(), torch.nn.Dropout(dropout), torch.nn.Linear(dim, len(KINDS))
        )
        # `none` has no prior, so steps in which nothing happens cost nothing, however many there are.
        self.change_priors = torch.nn.Parameter(torch.zeros(len(_PHASES), len(KINDS) - 1))
        self.end_priors = torch.nn.Parameter(torch.zeros(len(_PHASES)))
        # An arc is a phase and a kind. For each phase, the arcs that lead to it, padded with an impossible one.
        targets = [(exits | {NONE: phase}).get(kind) for phase, exits in _PHASES.items() for kind in KINDS]
        arcs = [torch.tensor([arc for arc, target in enumerate(targets) if target == phase]) for phase in _PHASES]
        self.register_buffer("incoming", torch.nn.utils.rnn.pad_sequence(arcs, True, len(targets)), persistent=False)

    @overrides(check_signature=False)
    def forward(self, states: torch.Tensor) -> TransitionScores:
        states = self.dropout(states)
        return TransitionScores(self.start(states[:, 0]).float(), self.step(states[:, 1:]).float())

    def loss(
        self, scores: TransitionScores, mask: torch.Tensor, exists: torch.Tensor, kinds: torch.Tensor
    ) -> torch.Tensor:
        """Minus the log-probability of all timelines that agree with the labels, summed over rows."""
        both = TransitionScores(*map(torch.cat, zip(scores, scores.only(exists[:, 0], kinds), strict=True)))
        # (rows, steps, phases): a state beside an unlabelled one has no transition to say whether the entity exists.
        clashes = exists[:, 1:, None] == torch.tensor(_ABSENT, device=exists.device)
        penalties = _IMPOSSIBLE * pad(clashes.double(), (0, 0, 0, 0, len(clashes), 0))
        every, agreeing = self._total(both, mask.repeat(2, 1), _log_sum, penalties).chunk(2)
        return (every - agreeing).sum().float()

    def marginals(self, scores: TransitionScores, mask: torch.Tensor) -> TransitionScores:
        """The probability of each start and each transition."""
        return self._gradient(scores, mask, _log_sum)

    def best(self, scores: TransitionScores, mask: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """The likeliest timeline: whether it starts present (rows,), and its kinds (rows, steps)."""
        start, steps = self._gradient(scores, mask, lambda options: options.max(-1).values)
        return start.argmax(-1), steps.argmax(-1)

    def _gradient(self, scores: TransitionScores, mask: torch.Tensor, reduce: Reduce) -> TransitionScores:
        """The gradient of a log-sum over timelines is their marginals, and that of a maximum marks the best one."""
        with torch.enable_grad():
            leaves = TransitionScores(*(tensor.detach().requires_grad_() for tensor in scores))
            return TransitionScores(*torch.autograd.grad(self._total(leaves, mask, reduce).sum(), leaves))

    def _total(
        self, scores: TransitionScores, mask: torch.Tensor, reduce: Reduce, penalties: torch.Tensor | None = None
    ) -> torch.Tensor:
        """(rows,): the scores of all consistent timelines, reduced to one."""
        priors = pad(_PRIOR_SCALE * self.change_priors, (1, 0))
        # (rows, phases)
        reached = pad(scores.start.double(), (0, len(_PHASES) - 2), value=_IMPOSSIBLE)
        for index, (step, real) in enumerate(zip(scores.steps.double().unbind(1), mask.unbind(1), strict=True)):
            # (rows, arcs + 1)
            arcs = pad((reached[:, :, None] + priors + step[:, None]).flatten(1), (0, 1), value=2 * _IMPOSSIBLE)
            options = arcs.index_select(1, self.incoming.flatten()).unflatten(1, self.incoming.shape)
            reached = torch.where(real[:, None], reduce(options), reached)
            if penalties is not None:
                reached = reached + penalties[:, index]
        return reduce(reached + _PRIOR_SCALE * self.end_priors)
