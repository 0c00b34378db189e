// Shrinks a run to a tiny random encoder on the fixtures. It validates on what it trains on: a smoke test, no more.
local fixtures = std.strReplace(std.thisFile, 'tiny.libsonnet', '../fixtures/');

{
  encoder:: fixtures + 'tiny_encoder',
  train_data_path: fixtures + 'procedures.jsonl',
  validation_data_path: self.train_data_path,
  model+: { embedder+: { weights: 'random' } },
  trainer+: {
    optimizer: { type: 'fused_adamw', lr: 3e-3 },
    learning_rate_scheduler+: { warmup_steps: 20 },
    enable_default_callbacks: false,
  },
}
