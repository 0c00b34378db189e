// The paper's model at toy size. Trains in seconds, with no network.
(import 'dynapro.libsonnet') + (import 'tiny.libsonnet') + {
  class_lstm:: 32,
  transition_lstm:: 32,
  trainer+: { num_epochs: 40 },
}
