// The fast model with a large encoder, for a GPU. Its rates are the base model's, a little lowered, and not tuned.
(import 'dynapro_propara_fast.jsonnet') + {
  encoder:: 'deepset/roberta-large-squad2',
  dim:: 256,
  trainer+: { optimizer+: { parameter_groups: [[['^embedder'], { lr: 4e-4 }]] } },
}
