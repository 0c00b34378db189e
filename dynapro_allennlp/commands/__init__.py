"""AllenNLP's train, evaluate and predict, with the defaults and messages that our users need.

Each subclasses AllenNLP's own command and takes its name. The import hook loads this with `allennlp.commands`.
"""

from dynapro_allennlp.commands import evaluate, predict, train

__all__ = ["evaluate", "predict", "train"]
