# Park et al., "'Why do I feel offended?' Korean Dataset for Offensive Language Identification"
# (Findings of EACL 2023), with the paper's settings, on KODOLI. docs/papers.md says where to get it.
name: park-2023
language: ko
data:
  id: index
  text: sentences
  validation_share: 0.15
  test_share: 0.15
  identities_from: terms
  identities: [
    muslim, christian, other_beliefs, black, white, asian, lgbtq, women, men, disability, immigrants, regions, elderly,
  ]
# Each weight is a λ of Equation 1. The paper's search starts at 1, and it does not say where it ends.
tasks:
  offensiveness:
    columns: [offensiveness]
    classes: [NOT, LIKELY, OFFEN]
    toxic: [LIKELY, OFFEN]
  abuse:
    columns: [abuse]
    classes: [NON, ABS]
  sentiment:
    columns: [sentiment]
    classes: [POS, NEU, NEG]
encoder: klue/bert-base
pooling: cls
window: 128
seed: 48
train:
  # The paper gives no number of epochs, and only the grid from which it chose the learning rate.
  epochs: 3
  learning_rate: 2e-5
  batch_size: 32
  max_length: 128
  balance_identities: false
thresholds:
  decision: argmax
