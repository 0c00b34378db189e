// Table 3: full procedural input.
(import '../dynapro_propara.jsonnet') + { reader+:: { context: { type: 'whole' } } }
