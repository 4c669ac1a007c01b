"10.1":
  - right: the scaled columns are the inputs
    python:
      "with_ones(train[lengths])": "with_ones(x_train[:, [0, 2]])"
      "with_ones(validation[lengths])": "with_ones(x_val[:, [0, 2]])"
  - right: glm fits both models
    r:
      "lm(": "glm("
      "mean(train$bill_dep)": "predict(glm(bill_dep ~ 1, data = train), validation)"
  - wrong: it measures on the training set
    python: {"validation[": "train["}
  - wrong: it measures on the test set
    python: {"validation[": "test["}
  - wrong: the mean comes from the validation set
    python: {'train["bill_dep"].mean()': 'validation["bill_dep"].mean()'}
  - wrong: only the linear model is measured on the training set
    python: {'validation[lengths]) @ slopes, validation[': 'train[lengths]) @ slopes, train['}
  - wrong: only the linear model is measured on the test set
    python: {'validation[lengths]) @ slopes, validation[': 'test[lengths]) @ slopes, test['}
  - wrong: the linear model's errors are squared
    python:
      "mae(with_ones(validation[lengths]) @ slopes, ": "np.mean((with_ones(validation[lengths]) @ slopes - "
      'slopes - validation["bill_dep"])': 'slopes - validation["bill_dep"]) ** 2)'
  - wrong: the linear model is fitted on the validation set
    r: {"data = train": "data = validation"}
  - wrong: the linear model is fitted on all the rows
    r: {"data = train": "data = complete"}
  - wrong: the linear model has every input
    r: {"bill_len + flipper_len": "."}
"10.2":
  - right: the columns are filled in by name, and stay a data frame
    python:
      "prepare(new_birds)": >-
        (pd.get_dummies(new_birds, dtype=float).reindex(columns=center.index) - center) / spread
  - right: the standard deviation divides by n
    python:
      "prepare(new_birds)": "((encode(new_birds) - center) / encode(train).std(ddof=0)).to_numpy()"
  - right: the birds are prepared below the training set
    r: {"prepare(new_birds)": "tail(prepare(rbind(train[names(new_birds)], new_birds)), 3)"}
  - wrong: the birds are not scaled
    python: {"prepare(new_birds)": "encode(new_birds).to_numpy()"}
  - wrong: the birds are scaled by their own mean
    r: {"prepare(new_birds)": "scale(encode(new_birds))"}
  - wrong: the birds are scaled by the whole table
    python:
      "prepare(new_birds)": "(encode(new_birds) - encode(complete).mean()) / encode(complete).std()"
  - wrong: the species lack a level
    python: {'["species", "sex"]': '["sex"]'}
  - wrong: the sexes are in the other order
    r: {"levels(train$sex)": 'c("male", "female")'}
"10.3":
  - right: it watches the validation loss, as Keras does by default
    python: {'monitor="val_mae", ': ""}
  - wrong: the last weights are kept
    python: {", restore_best_weights=True": ""}
  - wrong: it watches the training loss
    python: {'"val_mae"': '"loss"'}
  - wrong: the patience is left at 0
    python: {"patience=3, ": ""}
