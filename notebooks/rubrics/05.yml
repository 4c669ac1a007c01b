version: 2
title: Writers and callbacks
exercises:
  "5.1":
    title: A second writer
    hint: Open a second writer on logs/5.1/test, and log test_loss through it after each epoch.
    checks:
      - runs: [train, test]
        hint: Open a second writer on logs/5.1/test, and make it the default when you log test_loss.
      - run: train
        scalar: loss
        points: 150
        last_step: 150
        trend: falls
        turns: {at_least: 20}
        says: the run train still has the loss of each of the 150 batches
        hint: Leave the training run as it was, with one point for each of its 150 steps.
      - run: test
        scalar: loss
        points: 3
        hint: Log once in each epoch, after the loop over its batches, with the tag "loss".
      - run: test
        scalar: loss
        first_step: 50
        step_gap: 50
        says: each test point lies at the step where its epoch ended
        hint: The training curve counts batches, so the test curve must count batches too.
      - run: test
        scalar: loss
        last: {not: {run: train, of: last}, above: 0.2, below: 0.8}
        ratio: {below: 0.95}
        says: the test run holds the loss on the test digits
        hint: Log test_loss. The variable loss belongs to the last training batch.
    solution:
      test: [loss]
      train: [loss]
  "5.2":
    title: Repair a call to fit()
    hint: Put Keras's TensorBoard callback in the list, and give it the folder logs/5.2.
    checks:
      - run: train
        scalar: epoch_loss
        points: 3
        change: {below: 0}
        all: {above: 0, below: 3}
        says: the run train has a falling epoch_loss for three epochs
        hint: Train for three epochs, with Keras's TensorBoard callback writing to logs/5.2.
      - run: validation
        scalar: epoch_loss
        points: 3
        values: 3
        says: the run validation has epoch_loss for three epochs
        hint: Keras writes the validation run only if fit() is given validation_data.
      - run: train
        histogram: "*kernel*"
        steps: 3
        says: there are histograms of the weights at every epoch
        hint: Set the callback's histogram_freq to 1.
      - either:
          - {run: train, scalar: batch_loss, points: 15, step_gap: 10, values: {at_least: 10}}
          # Keras 3.13 logs every batch, whatever the number is.
          - {run: train, scalar: batch_loss, points: 150, step_gap: 1, values: {at_least: 10}}
        says: batch_loss is logged at every tenth batch
        hint: Set the callback's update_freq to 10.
    solution:
      train:
        [batch_accuracy, batch_loss, epoch_accuracy, epoch_learning_rate, epoch_loss,
         model/hidden/bias/histogram, model/hidden/kernel/histogram, model/logits/bias/histogram,
         model/logits/kernel/histogram]
      validation: [epoch_accuracy, epoch_loss]
  "5.3":
    title: A callback for every batch
    hint: In on_train_batch_end, make the writer the default and log the scalar weight_norm.
    checks:
      - scalar: weight_norm
        points: 100
        hint: Log weight_norm once after every batch, for two epochs of 50 batches.
      - scalar: weight_norm
        steps: 100
        step_gap: 1
        says: the step grows by 1 with every batch
        hint: The argument batch starts again at 0 in every epoch. Keep a count of your own in self.
      - scalar: weight_norm
        first_step: 1
        hint: The first step must be 1. Start your count at 0, and add 1 to it before you log.
      - scalar: weight_norm
        first: {above: 7, below: 9}
        trend: rises
        values: {at_least: 90}
        says: weight_norm is the norm of the hidden layer's weights, which grows as it learns
        hint: Log the norm that the line above computes.
    solution:
      ".": [weight_norm]
