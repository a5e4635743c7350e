# Faal, Yu and Schmitt (ICAART 2021): their three models, and the last without its anti-curriculum.
# Their own protocol is `--folds 6x0.1 --seeds 1 --split validation`.
recipe: faal-2021
# For a --recipe that leaves the paper's methods off.
switch_on:
  adapt: {epochs: 2}
  train.identity_epochs: 2
variants:
  plain: {adapt: null, identity_tasks: false}
  adapted: {identity_tasks: false}
  multi-task: {}
  no-anti-curriculum: {train.identity_epochs: 0}
seeds: 3
split: test
group_tables:
  # The paper does not say. Its counts seem to take any rater's word for a mention.
  mention_from: 0
  figures: {2: multi-task, 3: plain}
  published:
    caution: >-
      The paper's figures are for BERT-base on all 1.8 million Civil Comments,
      and are not comparable with results on other data.
    identities:
      female: [63264, 10426]
      male: [68382, 11797]
      transgender: [5038, 1082]
      other_gender: [2296, 427]
      christian: [55915, 5445]
      jewish: [9290, 1615]
      muslim: [21007, 5643]
      hindu: [1361, 196]
      buddhist: [1204, 162]
      atheist: [1974, 279]
      other_religion: [14710, 2022]
      asian: [9746, 1229]
      black: [14097, 5466]
      white: [22135, 7813]
      latino: [5813, 1123]
      other_race_or_ethnicity: [16169, 2698]
      heterosexual: [2735, 718]
      homosexual_gay_or_lesbian: [11459, 3848]
      bisexual: [2800, 530]
      other_sexual_orientation: [3697, 811]
      physical_disability: [2779, 448]
      intellectual_or_learning_disability: [1823, 825]
      psychiatric_or_mental_illness: [8253, 2412]
      other_disability: [3088, 457]
    groups:
      gender: [106526, 18060]
      religion: [80145, 11340]
      race: [51555, 13199]
      sexual_orientation: [15890, 4644]
      disability: [13243, 3582]
    # The paper does not pin GMB-AUC down, so it stands beside the final score and all three power means.
    overall:
      plain: {precision: 0.8533, recall: 0.7293, f1: 0.7864, GMB-AUC: 0.9499}
      adapted: {precision: 0.8586, recall: 0.7622, f1: 0.8075, GMB-AUC: 0.9508}
      multi-task: {precision: 0.8708, recall: 0.8995, f1: 0.8849, GMB-AUC: 0.9567}
    subgroup_auc:
      plain: {gender: 0.938, religion: 0.939, race: 0.924, sexual_orientation: 0.924, disability: 0.947}
      multi-task: {gender: 0.947, religion: 0.946, race: 0.935, sexual_orientation: 0.93, disability: 0.947}
    bpsn_auc:
      plain: {gender: 0.94, religion: 0.946, race: 0.933, sexual_orientation: 0.926, disability: 0.944}
      multi-task: {gender: 0.959, religion: 0.958, race: 0.948, sexual_orientation: 0.952, disability: 0.954}
