// The paper's model on ProPara.
(import 'dynapro.libsonnet') + (import 'common.libsonnet').propara
