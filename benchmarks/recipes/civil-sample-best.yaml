# civil_comments_sample.csv with the best encoder that two cores can train within 90 minutes.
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
train:
  epochs: 1
  max_length: 192
  learning_rate: 4e-5
  # In one pass no row is seen twice, so there is nothing to overfit.
  dropout: 0
gate:
  required: [muslim, other_religions, black, white, LGBTQ]
