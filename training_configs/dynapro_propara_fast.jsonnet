// The fast model on ProPara.
(import 'dynapro_fast.libsonnet') + (import 'common.libsonnet').propara
