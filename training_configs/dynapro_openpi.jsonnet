// The fast model on five attributes of OpenPI.
local common = import 'common.libsonnet';

(import 'dynapro_fast.libsonnet') + {
  attributes:: [common.location] + common.conditions,
  train_data_path: 'openpi:train',
  validation_data_path: 'openpi:dev',
  model+: { value_head+: { eagerness: 6 } },  // The labels miss many changes. Chosen on dev.
  trainer+: { num_epochs: 8, validation_metric: '+mean_change_f1' },
}
