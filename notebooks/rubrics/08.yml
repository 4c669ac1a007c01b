version: 2
title: Diagnose this dashboard
exercises:
  "8.1":
    title: Two trainings in one
    hint: Give each learning rate a folder of its own.
    checks:
      - runs: [slow, fast]
        hint: One folder is one run. Put the name into the folder that the writer is given.
      - run: slow
        scalar: loss
        points: 100
        last: {above: {run: fast, of: last, times: 2}}
        turns: {at_least: 10}
        says: slow holds the 100 steps of the slow training
        hint: &both Keep both trainings as they were, each in the folder of its own name.
      - run: fast
        scalar: loss
        points: 100
        trend: falls
        turns: {at_least: 10}
        says: fast holds the 100 steps of the fast training
        hint: *both
      - &healthy
        inspect: healthy
        hint: Run inspect_log on the exercise's folder, and fix what it finds.
      - &chosen
        run: diagnosis
        text: cause
        last:
          one_of: [default-writer, fixed-step, folder-reused, high-rate, low-rate,
                   missing-value, mixed-labels, no-flush, seen-data, small-model, two-writers]
        says: a cause from the table is chosen
        hint: Copy the name of one cause from the table into the empty quotes of log_cause.
      - run: diagnosis
        text: cause
        last: folder-reused
        says: it is the right cause
        hint: >-
          Your repair works, but the cause is another one. How many writers were open at the same
          time, and where did each one write?
    solution:
      diagnosis: [cause]
      fast: [loss]
      slow: [loss]
  "8.2":
    title: No curve
    hint: Log loss at each of the steps 1 to 100.
    checks:
      - scalar: loss
        points: 100
        first_step: 1
        step_gap: 1
        says: loss has one point at each of the steps 1 to 100
        hint: At what moment is the variable step read, and how often?
      - &learns
        scalar: loss
        steps: {at_least: 2}
        trend: falls
        min: {above: 0}
        turns: {at_least: 10}
        says: the loss falls from step to step, with the noise of a real training
        hint: Leave the training as it was.
      - *healthy
      - *chosen
      - run: diagnosis
        text: cause
        last: fixed-step
        says: it is the right cause
        hint: >-
          Your repair works, but the cause is another one. All 100 values were in the log. Where on
          the horizontal axis did they lie?
    solution:
      ".": [loss]
      diagnosis: [cause]
  "8.3":
    title: The curve that stops
    hint: Log loss at each of the steps 1 to 100.
    checks:
      - scalar: loss
        finite: true
        says: the loss is never NaN
        hint: >-
          Look at the images of the step where it stops, with tf.math.is_nan. tf.where can replace
          what you find.
      - scalar: loss
        points: 100
        says: loss has 100 points
        hint: Do not skip the bad batch, and do not stop early. Repair the batch, and train on it.
      - scalar: loss
        last: {above: 0, below: 0.7}
        trend: falls
        turns: {at_least: 10}
        says: the loss falls, and ends below 0.7
        hint: Keep the learning rate as it was.
      - *healthy
      - *chosen
      - run: diagnosis
        text: cause
        last: missing-value
        says: it is the right cause
        hint: >-
          Your repair works, but the cause is another one. Did the loss grow before it stopped, or
          did it stop with no warning?
    solution:
      ".": [loss]
      diagnosis: [cause]
  "8.4":
    title: The model that will not learn
    hint: Log loss at each of the steps 1 to 100.
    checks:
      - scalar: loss
        points: 100
        says: loss has 100 points
        hint: Train for all 100 steps.
      - scalar: loss
        last: {above: 0, below: 0.7}
        trend: falls
        turns: {at_least: 10}
        says: the loss falls, and ends below 0.7
        hint: After the shuffle, does the first label still belong to the first image?
      - *healthy
      - *chosen
      - run: diagnosis
        text: cause
        last: mixed-labels
        says: it is the right cause
        hint: >-
          Your repair works, but the cause is another one. The same model now learns at the same
          rate. What did you change?
    solution:
      ".": [loss]
      diagnosis: [cause]
  "8.5":
    title: The run with nothing in it
    hint: &default A summary goes to the default writer. Is there one?
    checks:
      - scalar: loss
        points: 100
        says: loss has 100 points
        hint: *default
      - *learns
      - *chosen
      - run: diagnosis
        text: cause
        last: default-writer
        says: it is the right cause
        hint: >-
          Your repair works, but the cause is another one. The old code did close its writer. Did
          that writer ever receive a summary?
    solution:
      ".": [loss]
      diagnosis: [cause]
  "8.6":
    title: Two curves in one
    hint: Give each writer a folder of its own.
    checks:
      - runs: [train, test]
        hint: TensorBoard tells runs apart by their folders. Give each writer its own.
      - run: train
        scalar: accuracy
        points: 100
        last: {above: 0.95, at_most: 1}
        values: {at_least: 3}
        says: train holds the accuracy on the training digits, at every step
        hint: The run train gets the accuracy on the training digits, at every step.
      - run: test
        scalar: accuracy
        points: 10
        last: {above: 0.5, below: 0.8}
        values: {at_least: 2}
        says: test holds the accuracy on the test digits, at every tenth step
        hint: Keep the tag accuracy in both runs, so that they share a chart.
      - *healthy
      - *chosen
      - run: diagnosis
        text: cause
        last: two-writers
        says: it is the right cause
        hint: >-
          Your repair works, but the cause is another one. There was only one training. How many
          writers were open during it?
    solution:
      diagnosis: [cause]
      test: [accuracy]
      train: [accuracy]
  "8.7":
    title: Too good to be true
    hint: &tenth Log test_accuracy at every tenth step.
    checks:
      - scalar: test_accuracy
        points: 10
        step_gap: 10
        says: test_accuracy is logged at every tenth step
        hint: *tenth
      - scalar: test_accuracy
        last: {below: 0.999}
        says: test_accuracy is no longer 100%
        hint: Which digits is the accuracy measured on? Use digits that the model has not seen.
      - scalar: test_accuracy
        last: {above: 0.5, below: 0.75}
        values: {at_least: 2}
        says: test_accuracy is what 100 training digits can achieve on unseen ones
        hint: Train on the same 100 digits as before, and use the test digits only for measuring.
      - *healthy
      - *chosen
      - run: diagnosis
        text: cause
        last: seen-data
        says: it is the right cause
        hint: >-
          Your repair works, but the cause is another one. The training did not change. What was
          wrong with the measurement?
    solution:
      ".": [test_accuracy]
      diagnosis: [cause]
