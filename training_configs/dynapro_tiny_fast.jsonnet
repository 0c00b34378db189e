// The fast model at toy size. Trains in seconds, with no network.
(import 'dynapro_fast.libsonnet') + (import 'tiny.libsonnet') + {
  dim:: 48,
  dropout:: 0,
  model+: { embedder+: { lora_rank: 4 }, entity_finder: { dropout: 0 } },
  trainer+: { num_epochs: 60, validation_metric: '-loss' },
}
