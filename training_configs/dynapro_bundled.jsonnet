// The model that ships with the package: five attributes, on ProPara and our own procedures. `make bundle` packs it.
local common = import 'common.libsonnet';
local data = std.strReplace(std.thisFile, 'dynapro_bundled.jsonnet', '../data/');

(import 'dynapro_fast.libsonnet') + {
  attributes:: [common.location] + common.conditions,
  train_data_path: ['propara:train', data + 'train'],
  validation_data_path: data + 'dev.jsonl',
  model+: {
    entity_finder: { dropout: 0.2 },
    follow_existence: [condition.name for condition in common.conditions],
  },
  trainer+: {
    num_epochs: 8,
    validation_metric: ['+events_location_f1', '+events_other_f1'],
    moving_average+: { decay: 0.998 },
  },
}
