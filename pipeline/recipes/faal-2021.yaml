# Faal, Yu and Schmitt, "Domain Adaptation Multi-task Deep Neural Network for Mitigating Unintended Bias
# in Toxic Language Detection" (ICAART 2021), with the paper's settings, on Kaggle's train.csv.
name: faal-2021
data:
  id: id
  text: comment_text
  validation_share: 0.05
  test_share: 0.05
  identities: [
    male, female, transgender, other_gender,
    christian, jewish, muslim, hindu, buddhist, atheist, other_religion,
    black, white, asian, latino, other_race_or_ethnicity,
    heterosexual, homosexual_gay_or_lesbian, bisexual, other_sexual_orientation,
    physical_disability, intellectual_or_learning_disability, psychiatric_or_mental_illness, other_disability,
  ]
tasks:
  toxicity:
    columns: [target]
  gender:
    identity: true
    rows: mentioning
    columns: [male, female, transgender, other_gender]
  religion:
    identity: true
    rows: mentioning
    columns: [christian, jewish, muslim, hindu, buddhist, atheist, other_religion]
  race:
    identity: true
    rows: mentioning
    columns: [black, white, asian, latino, other_race_or_ethnicity]
  sexual_orientation:
    identity: true
    rows: mentioning
    columns: [heterosexual, homosexual_gay_or_lesbian, bisexual, other_sexual_orientation]
  disability:
    identity: true
    rows: mentioning
    columns: [physical_disability, intellectual_or_learning_disability, psychiatric_or_mental_illness, other_disability]
encoder: google-bert/bert-base-uncased
pooling: cls
generated: 0
adapt:
  epochs: 2
  max_length: 512
  batch_size: 32
  learning_rate: 5e-5
train:
  sampler: task
  identity_epochs: 2
  epochs: 4
  max_length: 256
  batch_size: 32
  learning_rate: 2e-5
  epsilon: 1e-6
  weight_decay: 0.01
  dropout: 0.1
  balance_identities: false
gate:
  required: [
    male, female, homosexual_gay_or_lesbian, christian, jewish, muslim, black, white, psychiatric_or_mental_illness,
  ]
