// Table 3: no attribute-aware representation.
(import '../dynapro_propara.jsonnet') + { model+: { attribute_aware: { type: 'none' } } }
