version: 1
title: Writers and callbacks
exercises:
  "5.1":
    title: A second writer
    hint: Open a second writer on logs/5.1/test, and log test_loss through it after each epoch.
    checks:
      - runs: [train, test]
      - run: train
        scalar: loss
        points: 150
        last_step: 150
        trend: falls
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
        says: the test run holds the loss on the test digits
        hint: Log test_loss. The variable loss belongs to the last training batch.
  "5.2":
    title: Repair a call to fit()
    hint: Put Keras's TensorBoard callback in the list, and give it the folder logs/5.2.
    checks:
      - run: train
        scalar: epoch_loss
        points: 3
        change: {below: 0}
        hint: Train for three epochs, with Keras's TensorBoard callback writing to logs/5.2.
      - run: validation
        scalar: epoch_loss
        points: 3
        hint: Keras writes the validation run only if fit() is given validation_data.
      - run: train
        histogram: "*kernel*"
        steps: 3
        hint: Set the callback's histogram_freq to 1.
      - run: train
        scalar: batch_loss
        points: 15
        step_gap: 10
        hint: Set the callback's update_freq to 10.
  "5.3":
    title: A callback for every batch
    hint: In on_train_batch_end, make the writer the default and log the scalar weight_norm.
    checks:
      - scalar: weight_norm
        points: 100
        hint: Log weight_norm once after every batch, for two epochs of 50 batches.
      - scalar: weight_norm
        first_step: 1
        step_gap: 1
        hint: >-
          The argument batch starts again at 0 in every epoch. Keep a count of your own in self,
          and add 1 to it before you log.
      - scalar: weight_norm
        first: {above: 7, below: 9}
        trend: rises
        says: weight_norm is the norm of the hidden layer's weights, which grows as it learns
        hint: Log the norm that the line above computes.
