// Table 3: no sequential modelling in the transition module.
(import '../dynapro_propara.jsonnet') + { model+: { transition_head+: { encoder: { type: 'pass_through' } } } }
