// The one-pass model.
local common = import 'common.libsonnet';

common.run {
  local run = self,
  encoder:: 'deepset/roberta-base-squad2',
  dim:: 192,
  dropout:: 0.2,
  local part = { dropout: run.dropout },

  reader+:: { type: 'dynapro_fast', window: 192 },
  model+: {
    type: 'dynapro_fast',
    embedder+: { type: 'packed_transformer_encoder', lora_rank: 16, config: { attention_probs_dropout_prob: 0 } },
    masking: { entities: 0.2, words: 0.05 },
    word_encoder: part { dim: run.dim },
    entity_aware: {},
    state_encoder: part { encoder: { type: 'bilstm', hidden_size: run.dim / 2 } },
    transition_crf: part,
    place_head: part { key_dim: 64 },
    value_head: part,
  },
  data_loader: { batch_sampler: { type: 'bucket', batch_size: 4, sorting_keys: ['readings'], padding_noise: 0.15 } },
  trainer+: {
    num_epochs: 10,
    optimizer: { type: 'fused_adamw', lr: 1e-3, parameter_groups: [[['^embedder'], { lr: 6e-4 }]] },
    // The rate stays constant after the warm-up: averaging the weights does what decay would.
    learning_rate_scheduler: { type: 'polynomial_decay', power: 0, warmup_steps: 60 },
    moving_average: { type: 'recoverable_exponential', decay: 0.996, denominator: 4 },
  },
}
