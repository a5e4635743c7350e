# kodoli.csv with the CNN: the whole pipeline in a few minutes, with nothing to download.
name: kodoli-quick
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
encoder: cnn
disguised: 0.3
train:
  epochs: 4
  learning_rate: 7e-4
  dropout: 0.2
