# The demo's naive model. The mitigated one turns on train.balance_identities and train.pairing.
name: demo (synthetic data)
data:
  test_share: 0.35
  identities: [gay, muslim, black]
tasks:
  toxicity:
    columns: [toxic]
encoder: google/bert_uncased_L-2_H-128_A-2
generated: 0
train:
  epochs: 2
  learning_rate: 3e-4
  balance_identities: false
  averaging: 0.5
  lowest_rate: 0.5
gate:
  floors: {auc: 0.75, identity_bpsn_auc: 0.9}
