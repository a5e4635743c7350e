# kodoli.csv with XLM-R, whose labels a CNN and a BiLSTM soften first.
name: kodoli-best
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
tasks:
  offensiveness:
    columns: [offensiveness]
    classes: [NOT, LIKELY, OFFEN]
    toxic: [LIKELY, OFFEN]
  abuse: {columns: [abuse], classes: [NON, ABS], weight: 0.5}
  sentiment: {columns: [sentiment], classes: [POS, NEU, NEG], weight: 0.5}
encoder: FacebookAI/xlm-roberta-base
distil:
  label_votes: 2
  teachers:
    - encoder: cnn
      train: {epochs: 4, learning_rate: 7e-4, dropout: 0.2, balance_identities: false}
    - encoder: bilstm
      train: {epochs: 4, learning_rate: 7e-4, dropout: 0.2, balance_identities: false}
train:
  epochs: 3
  batch_size: 64
  max_length: 96
  learning_rate: 4e-5
  balance_identities: false
