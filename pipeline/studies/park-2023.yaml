# Park et al. (Findings of EACL 2023): five encoders, on each task alone and with the auxiliary tasks.
# OLI is offensiveness, ALD is abuse and SA is sentiment. `--only` and `--no-grid` run a part of it.
recipe: park-2023
models:
  # The paper gives no epochs or dropout. These were chosen on validation.
  CNN:
    encoder: cnn
    train.epochs: 5
    train.dropout: 0.2
    grid: {train.learning_rate: [1e-4, 2e-4, 3e-4, 4e-4, 5e-4, 6e-4, 7e-4]}
  BiLSTM:
    encoder: bilstm
    train.epochs: 5
    train.dropout: 0.2
    grid: {train.learning_rate: [1e-4, 2e-4, 3e-4, 4e-4, 5e-4, 6e-4, 7e-4]}
  KLUE-BERT:
    encoder: klue/bert-base
    grid: &pretrained {train.learning_rate: [7e-6, 9e-6, 1e-5, 2e-5, 3e-5, 4e-5]}
  KLUE-RoBERTa: {encoder: klue/roberta-base, grid: *pretrained}
  KoELECTRA: {encoder: monologg/koelectra-base-v3-discriminator, grid: *pretrained}
variants:
  OLI: {only_tasks: [offensiveness]}
  # The paper says only that its grid for λ starts at 1. The other values are ours.
  OLI+ALD:
    only_tasks: [offensiveness, abuse]
    grid: {tasks.abuse.weight: &lambdas [1, 0.5, 0.25]}
  OLI+SA:
    only_tasks: [offensiveness, sentiment]
    grid: {tasks.sentiment.weight: *lambdas}
  OLI+ALD+SA:
    grid: {tasks.abuse.weight: *lambdas, tasks.sentiment.weight: *lambdas}
  ALD: {only_tasks: [abuse]}
  SA: {only_tasks: [sentiment]}
best: macro_f1
seeds: 1
split: test
class_tables:
  caution: The paper's figures are from one seed, on a random split that it does not publish.
  labels:
    title: "Table 1: comments by label"
    published:
      NOT: {abuse NON: 22453, abuse ABS: 2513, sentiment POS: 10548, sentiment NEU: 10865, sentiment NEG: 3553, total: 24966}
      LIKELY: {abuse NON: 2461, abuse ABS: 3122, sentiment POS: 207, sentiment NEU: 1436, sentiment NEG: 3940, total: 5583}
      OFFEN: {abuse NON: 751, abuse ABS: 6875, sentiment POS: 99, sentiment NEU: 1164, sentiment NEG: 6363, total: 7626}
      total: {abuse NON: 25665, abuse ABS: 12510, sentiment POS: 10854, sentiment NEU: 13465, sentiment NEG: 13856, total: 38175}
  scores:
    - {title: "Table 2: offensiveness alone", variants: [OLI], by_class: true}
    - {title: "Table 3: with the auxiliary tasks", variants: [OLI, OLI+ALD, OLI+SA, OLI+ALD+SA], by_class: true}
    - {title: "Table 5: abuse alone", variants: [ALD]}
    - {title: "Table 6: sentiment alone", variants: [SA]}
    - {title: "Table 7: one task against three", variants: [OLI, OLI+ALD+SA]}
  corrected:
    title: "Table 4: what the auxiliary tasks put right"
    variants: [OLI, OLI+ALD, OLI+SA, OLI+ALD+SA]
    classes: [LIKELY, OFFEN]
  errors:
    title: "Table for A.6: the LIKELY comments, by auxiliary label"
    variant: OLI+ALD+SA
    of_class: LIKELY
    published:
      NOT: {abuse NON: 136, total: 208}
      OFFEN: {total: 197}
      total: {total: 718}
  # Precision, recall and F1, in percent.
  published:
    "CNN, OLI": {NOT: [88.49, 90.58, 89.52], LIKELY: [33.87, 40.47, 36.88], OFFEN: [76.54, 62.44, 68.77], macro: [66.30, 64.50, 65.06]}
    "CNN, OLI+ALD+SA": {macro: [67.42, 67.03, 66.33]}
    "CNN, ALD": {macro: [90.53, 88.22, 89.22]}
    "CNN, SA": {macro: [74.32, 73.46, 73.81]}
    "BiLSTM, OLI": {NOT: [88.39, 90.11, 89.24], LIKELY: [33.46, 36.74, 35.02], OFFEN: [75.74, 66.99, 71.10], macro: [65.86, 64.61, 65.12]}
    "BiLSTM, OLI+ALD+SA": {macro: [66.98, 65.06, 65.91]}
    "BiLSTM, ALD": {macro: [89.03, 87.27, 88.05]}
    "BiLSTM, SA": {macro: [73.31, 72.16, 72.61]}
    "KLUE-BERT, OLI": {NOT: [91.07, 88.48, 89.75], LIKELY: [39.65, 41.44, 39.06], OFFEN: [73.55, 74.72, 74.13], macro: [67.19, 68.21, 67.65]}
    "KLUE-BERT, OLI+ALD+SA": {macro: [68.12, 69.17, 68.53]}
    "KLUE-BERT, ALD": {macro: [88.60, 88.22, 88.41]}
    "KLUE-BERT, SA": {macro: [77.02, 76.78, 76.85]}
    "KLUE-RoBERTa, OLI": {NOT: [92.34, 87.19, 89.69], LIKELY: [36.73, 43.37, 39.77], OFFEN: [71.76, 76.40, 74.01], macro: [66.94, 68.99, 67.82]}
    "KLUE-RoBERTa, OLI+ALD+SA": {macro: [68.10, 70.22, 68.67]}
    "KLUE-RoBERTa, ALD": {macro: [88.96, 88.61, 88.78]}
    "KLUE-RoBERTa, SA": {macro: [76.88, 76.51, 76.68]}
    "KoELECTRA, OLI": {NOT: [91.81, 89.90, 90.84], LIKELY: [37.90, 43.92, 40.69], OFFEN: [77.91, 75.68, 76.78], macro: [69.21, 69.83, 69.44]}
    "KoELECTRA, OLI+ALD": {NOT: [92.48, 89.64, 91.04], LIKELY: [38.50, 47.38, 42.48], OFFEN: [78.16, 75.04, 76.57], macro: [69.71, 70.68, 70.03]}
    "KoELECTRA, OLI+SA": {NOT: [92.15, 90.45, 91.29], LIKELY: [38.14, 45.30, 41.41], OFFEN: [78.62, 74.48, 76.49], macro: [69.64, 70.08, 69.73]}
    "KoELECTRA, OLI+ALD+SA": {NOT: [92.73, 89.27, 90.97], LIKELY: [38.03, 48.48, 42.62], OFFEN: [79.03, 75.44, 77.19], macro: [69.93, 71.06, 70.26]}
    "KoELECTRA, ALD": {macro: [90.96, 90.02, 90.47]}
    "KoELECTRA, SA": {macro: [77.70, 77.69, 77.64]}
