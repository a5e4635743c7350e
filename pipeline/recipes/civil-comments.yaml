# Kaggle's "Jigsaw Unintended Bias in Toxicity Classification" train.csv, as it is.
# Toxicity, its subtypes, and five identity tasks over the 24 identities of Faal et al. 2021, Table 1.
name: civil-comments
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
  subtypes:
    weight: 0.5
    columns: [severe_toxicity, obscene, identity_attack, insult, threat, sexual_explicit]
  gender:
    identity: true
    weight: 0.1
    columns: [male, female, transgender, other_gender]
  religion:
    identity: true
    weight: 0.1
    columns: [christian, jewish, muslim, hindu, buddhist, atheist, other_religion]
  race:
    identity: true
    weight: 0.1
    columns: [black, white, asian, latino, other_race_or_ethnicity]
  sexual_orientation:
    identity: true
    weight: 0.1
    columns: [heterosexual, homosexual_gay_or_lesbian, bisexual, other_sexual_orientation]
  disability:
    identity: true
    weight: 0.1
    columns: [physical_disability, intellectual_or_learning_disability, psychiatric_or_mental_illness, other_disability]
# With the defaults, which balance the identities and add generated sentences. docs/training.md has the evidence.
encoder: sentence-transformers/all-mpnet-base-v2
train:
  epochs: 2
  learning_rate: 3e-5
  lowest_rate: 0.5
gate:
  # The nine that Kaggle scored.
  required: [
    male, female, homosexual_gay_or_lesbian, christian, jewish, muslim, black, white, psychiatric_or_mental_illness,
  ]
