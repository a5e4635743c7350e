# civil_comments_sample.csv with MPNet, whose labels a MiniLM softens first.
name: civil-sample-best
data:
  id: id
  text: comment_text
  split: split
  identities: [muslim, other_religions, black, white, LGBTQ]
tasks:
  toxicity:
    columns: [target]
encoder: sentence-transformers/all-mpnet-base-v2
generated: 0.3
distil:
  teachers:
    - encoder: sentence-transformers/all-MiniLM-L6-v2
      train: {epochs: 1.25, max_length: 192, learning_rate: 1e-4, balance_identities: false}
train:
  epochs: 1
  max_length: 192
  learning_rate: 4e-5
  # In one pass no row is seen twice, so there is nothing to overfit.
  dropout: 0
gate:
  required: [muslim, other_religions, black, white, LGBTQ]
