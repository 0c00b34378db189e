// The paper's model, with the sizes and rates of its section 5.3.
local common = import 'common.libsonnet';

common.run {
  local run = self,
  encoder:: 'google-bert/bert-base-uncased',
  class_lstm:: 1000,
  transition_lstm:: 200,

  reader+:: { type: 'dynapro' },
  dataset_reader+: { single_contexts: true },  // Equation 2
  validation_dataset_reader: run.reader,
  model+: {
    type: 'dynapro',
    class_head: { type: 'pooled', encoder: { type: 'bilstm', hidden_size: run.class_lstm } },  // Equation 3
    span_head: { type: 'start_end' },  // Equation 4
    attribute_aware: { type: 'weighted' },  // Equations 5 and 6
    transition_head: { type: 'pooled', encoder: { type: 'bilstm', hidden_size: run.transition_lstm } },  // Equation 7
    decoder: { type: 'transitions_first' },  // Or 'attributes_only'.
    metrics+: [{ type: 'inconsistency' }],
  },
  data_loader: { batch_sampler: { type: 'bucket', batch_size: 8, sorting_keys: ['token_ids'] } },
  trainer+: {
    num_epochs: 3,
    optimizer: { type: 'fused_adamw', lr: 3e-5 },
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 200 },
    checkpointer+: { save_every_num_batches: 250 },
  },
}
