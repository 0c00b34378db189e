// Table 3: no sequential modelling in attribute classification.
(import '../dynapro_propara.jsonnet') + { model+: { class_head+: { encoder: { type: 'pass_through' } } } }
