// Table 3: [CLS] in place of the attribute-aware representation.
(import '../dynapro_propara.jsonnet') + { model+: { attribute_aware: { type: 'cls' } } }
