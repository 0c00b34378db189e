// Table 3: no class prediction. Nowhere and unknown are spans that point at their tokens.
(import '../dynapro_propara.jsonnet') + { model+: { class_head: { type: 'from_spans' } } }
