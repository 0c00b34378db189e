// The paper's model on npn-Cooking, with location as a classifier.
(import 'dynapro.libsonnet') + {
  local run = self,
  // A folder of the corpus's JSON files, or one JSON list of them.
  corpus:: 'data/npn-cooking',
  // For another attribute, add it here, as { name: 'shape', question: 'What shape is {entity}?', classes: ... }.
  attributes:: [(import 'common.libsonnet').location { classes: 'from_training_data' }],

  train_data_path: run.corpus + ':train',
  validation_data_path: run.corpus + ':dev',
  reader+:: { class_tokens: false },  // The names of 242 places would fill half of the encoder.
  // The paper does not give the size of its sample.
  dataset_reader+: { selection: { changing: run.attributes[0].name, sample: 2000, max_words: 300 } },
  validation_dataset_reader+: { open_classes: true },
  model+: { attribute_aware: { type: 'class_vectors', dim: 128 } },
  trainer+: { validation_metric: '+mean_change_f1' },
}
