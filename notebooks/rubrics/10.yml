version: 2
title: From a table to a network
exercises:
  "10.1":
    title: Baselines for another question
    checks:
      - run: .
        scalar: constant
        last: {about: 1.69667, within: 0.0003}
        says: constant is the validation MAE of the training set's mean bill_dep
        hint: Section 4 measures a constant model for body_mass.
        mistakes:
          - when: {scalar: constant, last: {about: 1.6342, within: 0.0003}}
            hint: This is the MAE on the training set. Measure on validation.
          - when: {scalar: constant, last: {about: 1.6919, within: 0.0003}}
            hint: This is the MAE on the test set. Measure on validation.
          - when: {scalar: constant, last: {about: 1.6973, within: 0.0002}}
            hint: This model answers with the mean of validation. Take the mean from train.
      - run: .
        scalar: linear
        last: {about: 1.2285, within: 0.0003}
        says: linear is the validation MAE of a linear model with the two lengths as inputs
        hint: Section 4 fits a linear model for body_mass.
        mistakes:
          - when: {scalar: linear, last: {about: 1.2376, within: 0.0002}}
            hint: This is the linear model's MAE on the training set. Measure on validation.
          - when: {scalar: linear, last: {about: 1.4103, within: 0.0003}}
            hint: This is the linear model's MAE on the test set. Measure on validation.
          - when: {scalar: linear, last: {about: 1.1772, within: 0.0003}}
            hint: This linear model was fitted on validation. Fit it on train.
          - when: {scalar: linear, last: {about: 1.2240, within: 0.0003}}
            hint: This linear model was fitted on all the rows. Fit it on train alone.
          - when: {scalar: linear, last: {about: 2.2570, within: 0.0003}}
            hint: This is the mean squared error. Use the function mae from section 4.
    solution:
      ".": [constant, linear]
  "10.2":
    title: Three new birds
    checks:
      # The room allows a standard deviation that divides by n, where the lesson's divides by n - 1.
      - run: .
        scalar: flipper
        at:
          1: {about: 1.445, within: 0.008}
          2: {about: 0.758, within: 0.008}
          3: {about: -0.753, within: 0.008}
        says: the third column of x_new is the flipper's length, scaled as in x_train
        hint: Section 3 shows how x_train was made.
        mistakes:
          - when: {scalar: flipper, at: {1: 222, 2: 212, 3: 190}}
            hint: The flippers are still in millimetres. Scale the columns with center and spread.
          - when:
              scalar: flipper
              mean: {about: 0, within: 0.001}
              first: {above: 0.5}
            hint: >-
              The three birds were scaled by their own mean. Use center and spread, which come from
              the training set.
          - when: {scalar: flipper, at: {1: {about: 1.5, within: 0.005}}}
            hint: >-
              The birds were scaled by the whole table. Use center and spread, which come from the
              training set alone.
      # Another processor or version of Keras trains a slightly different network.
      - run: .
        scalar: mass
        at:
          1: {about: 5440, within: 200}
          2: {about: 4656, within: 200}
          3: {about: 3427, within: 200}
        says: mass is what the network of section 5 predicts for the three birds
        hint: Print x_new, and compare its six columns with those of x_train in section 3.
        mistakes:
          - when: {scalar: mass, finite: false}
            hint: >-
              A prediction is not a number. Look for missing values in x_new. They appear when a
              factor does not have the levels that it has in train.
    solution:
      ".": [flipper, mass]
  "10.3":
    title: Stop early, and keep the best
    checks:
      # With this seed, the validation loss and the validation MAE stop at the same epoch.
      - run: validation
        scalar: mae
        last_step: {about: {of: step_of_min, plus: 3}, within: 0}
        says: the training ends 3 epochs after the lowest validation MAE
        hint: Section 5 explains monitor and patience.
        mistakes:
          - when: {run: validation, scalar: mae, points: 15}
            hint: >-
              The training used all 15 epochs, so nothing stopped it. Section 5 explains
              EarlyStopping.
          - when:
              run: train
              scalar: loss
              last_step: {about: {of: step_of_min, plus: 3}, within: 0}
            hint: >-
              The training ended 3 epochs after the lowest training loss. Watch the validation set,
              whose measures have names that start with val_.
      - run: final
        scalar: mae
        last: {about: {run: validation, of: min}, within: 0.0001}
        says: the finished model has the validation MAE of its best epoch
        hint: Section 5 shows how a model goes back to its best epoch.
        mistakes:
          - when:
              run: final
              scalar: mae
              last: {about: {run: validation, of: last}, within: 0.0001}
            hint: >-
              The model kept the weights of its last epoch. Give EarlyStopping the argument
              restore_best_weights.
      - run: final
        scalar: mae
        last: {above: 0, below: 1.23}
        says: the finished model's validation MAE is below 1.23 mm
        hint: The network of the exercise reaches this with the settings that it came with.
    solution:
      final: [mae]
      train:
        [answer/activations/summaries/histogram, answer/activations/summaries/max,
         answer/activations/summaries/mean, answer/activations/summaries/min,
         answer/activations/summaries/stddev, answer/gradients/bias/summaries/histogram,
         answer/gradients/bias/summaries/max, answer/gradients/bias/summaries/mean,
         answer/gradients/bias/summaries/min, answer/gradients/bias/summaries/stddev,
         answer/gradients/kernel/summaries/histogram, answer/gradients/kernel/summaries/max,
         answer/gradients/kernel/summaries/mean, answer/gradients/kernel/summaries/min,
         answer/gradients/kernel/summaries/stddev, answer/weights/bias/summaries/histogram,
         answer/weights/bias/summaries/max, answer/weights/bias/summaries/mean,
         answer/weights/bias/summaries/min, answer/weights/bias/summaries/stddev,
         answer/weights/kernel/summaries/histogram, answer/weights/kernel/summaries/max,
         answer/weights/kernel/summaries/mean, answer/weights/kernel/summaries/min,
         answer/weights/kernel/summaries/stddev, hidden/activations/dead_units,
         hidden/activations/summaries/histogram, hidden/activations/summaries/max,
         hidden/activations/summaries/mean, hidden/activations/summaries/min,
         hidden/activations/summaries/stddev, hidden/gradients/bias/summaries/histogram,
         hidden/gradients/bias/summaries/max, hidden/gradients/bias/summaries/mean,
         hidden/gradients/bias/summaries/min, hidden/gradients/bias/summaries/stddev,
         hidden/gradients/kernel/summaries/histogram, hidden/gradients/kernel/summaries/max,
         hidden/gradients/kernel/summaries/mean, hidden/gradients/kernel/summaries/min,
         hidden/gradients/kernel/summaries/stddev, hidden/weights/bias/summaries/histogram,
         hidden/weights/bias/summaries/max, hidden/weights/bias/summaries/mean,
         hidden/weights/bias/summaries/min, hidden/weights/bias/summaries/stddev,
         hidden/weights/kernel/summaries/histogram, hidden/weights/kernel/summaries/max,
         hidden/weights/kernel/summaries/mean, hidden/weights/kernel/summaries/min,
         hidden/weights/kernel/summaries/stddev, loss, mae, progress/error_ratio,
         progress/prediction_spread, progress/weights_moved,
         rescale/activations/summaries/histogram, rescale/activations/summaries/max,
         rescale/activations/summaries/mean, rescale/activations/summaries/min,
         rescale/activations/summaries/stddev, "set-up"]
      validation: [loss, mae]
