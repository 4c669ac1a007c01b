version: 1
title: Diagnose this dashboard
exercises:
  "8.1":
    title: The run that vanished
    hint: Give each learning rate a folder of its own.
    checks:
      - runs: [slow, fast]
        hint: One folder is one run. Put the name into the folder that the writer is given.
      - run: slow
        scalar: loss
        points: 100
        last: {above: {run: fast, of: last, times: 2}}
        says: slow holds the 100 steps of the slow training
        hint: Keep both trainings as they were, each in the folder of its own name.
      - run: fast
        scalar: loss
        points: 100
        trend: falls
        hint: Keep both trainings as they were, each in the folder of its own name.
      - &healthy
        inspect: healthy
        hint: Run inspect_log on the exercise's folder, and mend what it finds.
      - &explained
        run: diagnosis
        text: diagnosis
        words: {at_least: 6}
        says: there is a diagnosis of six words or more
        hint: Say what was wrong, between the empty quotes of the call to explain.
  "8.2":
    title: The single dot
    hint: Log loss at each of the steps 1 to 100.
    checks:
      - scalar: loss
        points: 100
        first_step: 1
        step_gap: 1
        hint: At what moment is the variable step read, and how often?
      - scalar: loss
        trend: falls
        hint: Leave the training as it was.
      - *healthy
      - *explained
  "8.3":
    title: The curve that stops
    hint: Log loss at each of the steps 1 to 100.
    checks:
      - scalar: loss
        finite: true
        hint: >-
          Look at the images of the step where it stops, with tf.math.is_nan. tf.where can replace
          what you find.
      - scalar: loss
        points: 100
        last: {below: 0.7}
        hint: Train for all 100 steps, at the same learning rate as before.
      - *healthy
      - *explained
  "8.4":
    title: The model that will not learn
    hint: Log loss at each of the steps 1 to 100.
    checks:
      - scalar: loss
        points: 100
        hint: Train for all 100 steps.
      - scalar: loss
        last: {below: 0.7}
        hint: After the shuffle, does the first label still belong to the first image?
      - *healthy
      - *explained
  "8.5":
    title: The run with nothing in it
    hint: A summary goes to the default writer. Is there one?
    checks:
      - scalar: loss
        points: 100
        hint: A summary goes to the default writer. Is there one?
      - scalar: loss
        trend: falls
        hint: Leave the training as it was.
      - *explained
  "8.6":
    title: Two curves in one
    hint: Give each writer a folder of its own.
    checks:
      - runs: [train, test]
        hint: TensorBoard tells runs apart by their folders. Give each writer its own.
      - run: train
        scalar: accuracy
        points: 100
        last: {above: 0.95}
        hint: The run train gets the accuracy on the training digits, at every step.
      - run: test
        scalar: accuracy
        points: 10
        last: {above: 0.5, below: 0.8}
        says: test holds the accuracy on the test digits, at every tenth step
        hint: Keep the tag accuracy in both runs, so that they share a chart.
      - *healthy
      - *explained
  "8.7":
    title: Too good to be true
    hint: Log test_accuracy at every tenth step.
    checks:
      - scalar: test_accuracy
        points: 10
        step_gap: 10
        hint: Log test_accuracy at every tenth step.
      - scalar: test_accuracy
        last: {above: 0.5, below: 0.75}
        says: test_accuracy is what 100 training digits can achieve on unseen ones
        hint: Train on the same 100 digits as before, and measure on digits that were not trained on.
      - *healthy
      - *explained
