// What the configs of all models share.
{
  location: { name: 'location', question: 'Where is {entity}?' },
  conditions: [
    { name: 'temperature', question: 'How hot is {entity}?', classes: ['hot', 'warm', 'cool', 'cold'] },
    { name: 'cleanness', question: 'How clean is {entity}?', classes: ['clean', 'dirty'] },
    { name: 'wetness', question: 'How wet is {entity}?', classes: ['wet', 'dry'] },
    { name: 'fullness', question: 'How full is {entity}?', classes: ['full', 'empty'] },
  ],

  propara: { train_data_path: 'propara:train', validation_data_path: 'propara:dev' },

  // Extend this, and set `encoder` and `model`. Fields with two colons are settings of this file, not of AllenNLP.
  run: {
    local run = self,
    encoder:: error 'Set `encoder` to a hub name or a folder.',
    attributes:: [$.location],
    reader:: { tokenizer: { type: 'word_pieces', model_name: run.encoder }, attributes: run.attributes },

    random_seed: 1,
    numpy_seed: self.random_seed,
    pytorch_seed: self.random_seed,
    dataset_reader: run.reader,
    vocabulary: { type: 'empty' },  // The encoder brings its own.
    model: {
      attributes: run.attributes,
      embedder: { type: 'transformer_encoder', model_name: run.encoder },
      metrics: [{ type: 'propara_scores' }],
    },
    validation_data_loader: { batch_size: 32 },
    trainer: {
      validation_metric: '+document_f1',
      grad_norm: 1.0,
      checkpointer: { type: 'atomic', keep_most_recent_by_count: 1 },
      run_confidence_checks: false,
    },
  },
}
