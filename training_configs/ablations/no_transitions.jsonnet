// Table 3: no transition prediction.
(import '../dynapro_propara.jsonnet') + {
  model+: {
    attribute_aware: { type: 'none' },  // Only the transition head reads it.
    transition_head: { type: 'none' },
    decoder: { type: 'attributes_only' },
    metrics: [{ type: 'propara_scores' }],
  },
}
