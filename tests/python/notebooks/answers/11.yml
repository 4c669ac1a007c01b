"11.1":
  - wrong: tanh cannot give these labels either
    python: {'"linear"': '"tanh"'}
  - wrong: the mass is among the inputs
    python: {'[["bill_len", "bill_dep", "flipper_len"]]': "[measures]"}
  - right: the labels are standardized too
    r: {"penguins$body_mass / 1000": "as.vector(scale(penguins$body_mass))"}
"11.2":
  - wrong: the year goes, and the label stays
    python: {"birds[measures]": 'birds[[*measures, "code"]]'}
  - wrong: it predicts something easier
    python: {'class_numbers(penguins["sex"])': '(penguins["species"] == "Gentoo").astype(int)'}
  - right: only the label goes, and the model has two units
    r:
      "birds[measures]": 'birds[c(measures, "year")]'
      'outputs = 1, last = "sigmoid", loss = "binary_crossentropy"': "outputs = 2"
"11.3":
  - wrong: the rows are still sorted
    python: {"birds = penguins": 'birds = penguins.sort_values("species")'}
  - wrong: the rate is still too low
    python: {"0.01": "0.00001"}
  - wrong: the validation split is gone
    r: {'"logs/11.3")': '"logs/11.3", validation_split = 0)'}
  - right: the rate that inspect_log() gives, and another shuffle
    python:
      "0.01": "0.001"
      "birds = penguins": "birds = penguins.sample(frac=1, random_state=1)"
