// Shrinks the paper's model so that all of Table 3 trains in an afternoon on two cores.
{
  encoder:: 'sentence-transformers/all-MiniLM-L6-v2',
  class_lstm:: 128,
  transition_lstm:: 128,
  trainer+: { optimizer+: { lr: 1e-4 } },
}
