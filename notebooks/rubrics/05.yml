version: 2
title: Writers and callbacks
exercises:
  "5.1":
    title: A second writer
    checks:
      - runs: [train, test]
        says: there are the runs train and test
        hint: A run needs a writer of its own, which is the default writer while you log.
      - run: train
        scalar: loss
        points: 150
        step_gap: 1
        trend: falls
        turns: {at_least: 20}
        says: the run train still has the loss of each of the 150 batches
        hint: Leave the training run as it was, with one point for each of its 150 steps.
      - run: test
        scalar: loss
        points: {one_of: [3, 4]} # the untrained model may have a point too
        says: the run test has the tag loss, with one point for each epoch
      - run: test
        scalar: loss
        last_step: {run: train, of: last_step}
        step_gap: 50
        says: each test point lies at the step where its epoch ended
        mistakes:
          - when: {run: test, scalar: loss, step_gap: 1}
            hint: The training curve counts batches, so the test curve must count batches too.
      - run: test
        scalar: loss
        last: {not: {run: train, of: last}, above: 0.35, below: 0.8}
        ratio: {below: 0.95}
        says: the test run's loss falls as that on the test digits does
        mistakes:
          - when: {run: test, scalar: loss, last: {run: train, of: last}}
            hint: Log test_loss. The variable loss belongs to the last training batch.
          - when: {run: test, scalar: loss, last: {about: 0.3043, within: 0.002}}
            hint: That is the loss on the training digits. Measure on other digits.
    solution:
      test: [loss]
      train: [loss]
  "5.2":
    title: Repair a call to fit()
    checks:
      - run: train
        scalar: epoch_loss
        points: 3
        change: {below: 0}
        all: {above: 0, below: 3}
        says: the run train has a falling epoch_loss for three epochs
        hint: Section 3 shows the callback that writes this run.
      - run: validation
        scalar: epoch_loss
        points: 3
        values: 3
        says: the run validation has epoch_loss for three epochs
        hint: Keras writes that run in the epochs in which fit() measures validation data.
      - run: validation
        scalar: epoch_loss
        last: {not: {about: 0.3043, within: 0.002}}
        says: it is not the loss on the training digits
        hint: Validation data are digits that the model does not train on.
      - run: train
        histogram: "*kernel*"
        steps: 3
        says: there are histograms of the weights at every epoch
        hint: Keras's callback writes histograms every histogram_freq epochs.
      - either:
          - {run: train, scalar: batch_loss, step_gap: 10, values: {at_least: 10}}
          # Keras 3.13 logs every batch, whatever the number is.
          - {run: train, scalar: batch_loss, points: {at_least: 100}, step_gap: 1, values: {at_least: 10}}
        says: batch_loss is logged at every tenth batch
        hint: Keras's callback writes batch_loss every update_freq batches.
    solution:
      train:
        [batch_accuracy, batch_loss, epoch_accuracy, epoch_learning_rate, epoch_loss,
         model/hidden/bias/histogram, model/hidden/kernel/histogram, model/logits/bias/histogram,
         model/logits/kernel/histogram]
      validation: [epoch_accuracy, epoch_loss]
  "5.3":
    title: A callback for every batch
    checks:
      - scalar: weight_norm
        points: 100
        says: weight_norm has 100 points, one for each batch
      - scalar: weight_norm
        first_step: 1
        step_gap: 1
        says: its steps are 1 to 100
        mistakes:
          - when: {scalar: weight_norm, steps: 50}
            hint: The argument batch starts again at 0 in every epoch. Keep a count of your own in self.
          - when: {scalar: weight_norm, first_step: 0, step_gap: 1}
            hint: Your steps begin at 0. Add 1 to your count before you log.
      - scalar: weight_norm
        first: {above: 7, below: 9}
        trend: rises
        values: {at_least: 90}
        says: it starts between 7 and 9 and grows, as the norm of the hidden layer's weights does
    solution:
      ".": [weight_norm]
