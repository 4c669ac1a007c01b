version: 2
title: When it does not learn
exercises:
  "11.1":
    title: Weigh a penguin
    checks:
      - inspect: healthy
        says: inspect_log() finds no error or warning
        hint: Give this folder to inspect_log(), and read its first finding.
        mistakes:
          - when: {inspect: [output-mismatch]}
            hint: The last layer cannot give these labels. See the table in section 3.
          - when: {inspect: [leak]}
            hint: One column of the inputs gives the label away. See section 6.
      - run: train
        scalar: progress/error_ratio
        last: {below: 0.5}
        says: progress/error_ratio in the run train ends below 0.5
        hint: Ask the questions of this lesson in order. Then ask try_fixes().
      - &trained
        run: train
        scalar: loss
        values: {at_least: 2}
        says: the training loss changes from epoch to epoch
        hint: Section 1 shows how train() writes the log of a training.
    solution:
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
         answer/weights/kernel/summaries/stddev, hidden1/activations/dead_units,
         hidden1/activations/summaries/histogram, hidden1/activations/summaries/max,
         hidden1/activations/summaries/mean, hidden1/activations/summaries/min,
         hidden1/activations/summaries/stddev, hidden1/gradients/bias/summaries/histogram,
         hidden1/gradients/bias/summaries/max, hidden1/gradients/bias/summaries/mean,
         hidden1/gradients/bias/summaries/min, hidden1/gradients/bias/summaries/stddev,
         hidden1/gradients/kernel/summaries/histogram, hidden1/gradients/kernel/summaries/max,
         hidden1/gradients/kernel/summaries/mean, hidden1/gradients/kernel/summaries/min,
         hidden1/gradients/kernel/summaries/stddev, hidden1/weights/bias/summaries/histogram,
         hidden1/weights/bias/summaries/max, hidden1/weights/bias/summaries/mean,
         hidden1/weights/bias/summaries/min, hidden1/weights/bias/summaries/stddev,
         hidden1/weights/kernel/summaries/histogram, hidden1/weights/kernel/summaries/max,
         hidden1/weights/kernel/summaries/mean, hidden1/weights/kernel/summaries/min,
         hidden1/weights/kernel/summaries/stddev, hidden2/activations/dead_units,
         hidden2/activations/summaries/histogram, hidden2/activations/summaries/max,
         hidden2/activations/summaries/mean, hidden2/activations/summaries/min,
         hidden2/activations/summaries/stddev, hidden2/gradients/bias/summaries/histogram,
         hidden2/gradients/bias/summaries/max, hidden2/gradients/bias/summaries/mean,
         hidden2/gradients/bias/summaries/min, hidden2/gradients/bias/summaries/stddev,
         hidden2/gradients/kernel/summaries/histogram, hidden2/gradients/kernel/summaries/max,
         hidden2/gradients/kernel/summaries/mean, hidden2/gradients/kernel/summaries/min,
         hidden2/gradients/kernel/summaries/stddev, hidden2/weights/bias/summaries/histogram,
         hidden2/weights/bias/summaries/max, hidden2/weights/bias/summaries/mean,
         hidden2/weights/bias/summaries/min, hidden2/weights/bias/summaries/stddev,
         hidden2/weights/kernel/summaries/histogram, hidden2/weights/kernel/summaries/max,
         hidden2/weights/kernel/summaries/mean, hidden2/weights/kernel/summaries/min,
         hidden2/weights/kernel/summaries/stddev, loss, mae, progress/error_ratio,
         progress/prediction_spread, progress/weights_moved, "set-up"]
      validation: [loss, mae]
  "11.2":
    title: Too good to be true
    checks:
      - &validated
        runs: [train, validation]
        says: the log has the runs train and validation
        hint: Section 1 shows how train() writes both runs, with a validation split.
      - inspect: healthy
        says: inspect_log() finds no error or warning
        hint: Give this folder to inspect_log(), and read its first finding.
        mistakes:
          - when: {inspect: [leak]}
            hint: One column of the inputs gives the label away. See section 6.
      - run: validation
        scalar: accuracy
        last: {at_least: 0.75, below: 0.98}
        says: the validation accuracy ends at 0.75 or more, and below 0.98
        hint: Print the names of the input columns. Section 6 says what to ask of each.
        mistakes:
          - when: {run: validation, scalar: accuracy, last: {at_least: 0.98}}
            hint: This score is too good for a bird's sex. Check the label, and each input column.
      - *trained
    solution:
      train: &train_11_2
        [accuracy, answer/activations/summaries/histogram, answer/activations/summaries/max,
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
         answer/weights/kernel/summaries/stddev, hidden1/activations/dead_units,
         hidden1/activations/summaries/histogram, hidden1/activations/summaries/max,
         hidden1/activations/summaries/mean, hidden1/activations/summaries/min,
         hidden1/activations/summaries/stddev, hidden1/gradients/bias/summaries/histogram,
         hidden1/gradients/bias/summaries/max, hidden1/gradients/bias/summaries/mean,
         hidden1/gradients/bias/summaries/min, hidden1/gradients/bias/summaries/stddev,
         hidden1/gradients/kernel/summaries/histogram, hidden1/gradients/kernel/summaries/max,
         hidden1/gradients/kernel/summaries/mean, hidden1/gradients/kernel/summaries/min,
         hidden1/gradients/kernel/summaries/stddev, hidden1/weights/bias/summaries/histogram,
         hidden1/weights/bias/summaries/max, hidden1/weights/bias/summaries/mean,
         hidden1/weights/bias/summaries/min, hidden1/weights/bias/summaries/stddev,
         hidden1/weights/kernel/summaries/histogram, hidden1/weights/kernel/summaries/max,
         hidden1/weights/kernel/summaries/mean, hidden1/weights/kernel/summaries/min,
         hidden1/weights/kernel/summaries/stddev, hidden2/activations/dead_units,
         hidden2/activations/summaries/histogram, hidden2/activations/summaries/max,
         hidden2/activations/summaries/mean, hidden2/activations/summaries/min,
         hidden2/activations/summaries/stddev, hidden2/gradients/bias/summaries/histogram,
         hidden2/gradients/bias/summaries/max, hidden2/gradients/bias/summaries/mean,
         hidden2/gradients/bias/summaries/min, hidden2/gradients/bias/summaries/stddev,
         hidden2/gradients/kernel/summaries/histogram, hidden2/gradients/kernel/summaries/max,
         hidden2/gradients/kernel/summaries/mean, hidden2/gradients/kernel/summaries/min,
         hidden2/gradients/kernel/summaries/stddev, hidden2/weights/bias/summaries/histogram,
         hidden2/weights/bias/summaries/max, hidden2/weights/bias/summaries/mean,
         hidden2/weights/bias/summaries/min, hidden2/weights/bias/summaries/stddev,
         hidden2/weights/kernel/summaries/histogram, hidden2/weights/kernel/summaries/max,
         hidden2/weights/kernel/summaries/mean, hidden2/weights/kernel/summaries/min,
         hidden2/weights/kernel/summaries/stddev, loss, progress/error_ratio,
         progress/prediction_spread, progress/weights_moved, "set-up"]
      validation: [accuracy, loss]
  "11.3":
    title: Two mistakes at once
    checks:
      - *validated
      - inspect: healthy
        says: inspect_log() finds no error or warning
        hint: Give this folder to inspect_log(), and read its first finding.
        mistakes:
          - when: {inspect: [held-out-differs]}
            hint: The validation rows are unlike the training rows. See section 6.
          - when: {inspect: [rate-too-low]}
            hint: The weights do not move far enough. See section 5.
      - run: validation
        scalar: accuracy
        last: {at_least: 0.7}
        says: the validation accuracy ends at 0.7 or more
        hint: Ask the questions of this lesson in order. Then ask try_fixes().
      - *trained
    solution:
      train: *train_11_2
      validation: [accuracy, loss]
