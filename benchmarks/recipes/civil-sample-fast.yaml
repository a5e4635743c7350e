# civil_comments_sample.csv: a teacher of six layers, and then the student of three that is released.
name: civil-sample-fast
data:
  id: id
  text: comment_text
  split: split
  identities: [muslim, other_religions, black, white, LGBTQ]
tasks:
  toxicity:
    columns: [target]
encoder: sentence-transformers/paraphrase-MiniLM-L3-v2
# With [CLS] pooling the last layer computes one row, which saves a quarter of the student's time.
pooling: cls
generated: 0
distil:
  label_votes: 0.5
  splices: 1
  teachers:
    - encoder: sentence-transformers/all-MiniLM-L6-v2
      train: {epochs: 1.5, learning_rate: 1e-4, balance_identities: false}
train:
  epochs: 1.5
  learning_rate: 2e-4
  balance_identities: false
gate:
  required: [muslim, other_religions, black, white, LGBTQ]
