# civil_comments_sample.csv with tiny BERT: the whole pipeline in a few minutes on two cores.
name: civil-sample
data:
  id: id
  text: comment_text
  split: split
  identities: [muslim, other_religions, black, white, LGBTQ]
tasks:
  toxicity:
    columns: [target]
  religion: {identity: true, weight: 0.25, columns: [muslim, other_religions]}
  race: {identity: true, weight: 0.25, columns: [black, white]}
  LGBTQ: {identity: true, weight: 0.25, columns: [LGBTQ]}
encoder: google/bert_uncased_L-2_H-128_A-2
train:
  identity_epochs: 0.25
  epochs: 3
  learning_rate: 3e-4
  averaging: 0.5
gate:
  required: [muslim, other_religions, black, white, LGBTQ]
