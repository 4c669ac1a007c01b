version: 2
title: Diagnose this dashboard
exercises:
  "8.1":
    title: Two trainings in one
    checks:
      - runs: [slow, fast]
        says: there are the runs slow and fast
        hint: One folder is one run.
      - run: slow
        scalar: loss
        points: 100
        last: {about: 1.1, within: 0.1}
        turns: {at_least: 10}
        says: slow holds the 100 steps of the slow training
        hint: &both Keep both trainings as they were, each in the folder of its own name.
      - run: fast
        scalar: loss
        points: 100
        first: {above: 2}
        last: {about: 0.27, within: 0.05}
        turns: {at_least: 10}
        says: fast holds the 100 steps of the fast training
        hint: *both
      - &healthy
        inspect: healthy
        says: inspect_log() finds no error or warning
        hint: Run inspect_log on the exercise's folder, and fix what it finds.
      - &chosen
        run: diagnosis
        text: cause
        last:
          one_of: [default-writer, fixed-step, folder-reused, high-rate, low-rate,
                   missing-value, mixed-labels, no-flush, seen-data, small-model, two-writers]
        says: a cause from the table is chosen
        hint: log_cause takes the name of one cause, spelled as in the table.
      - run: diagnosis
        text: cause
        last: folder-reused
        says: it is the right cause
        hint: In run a, how many writers were open at the same time, and where did each one write?
    solution:
      diagnosis: [cause]
      fast: [loss]
      slow: [loss]
  "8.2":
    title: No curve
    checks:
      - scalar: loss
        points: 100
        first_step: 1
        step_gap: 1
        says: loss has one point at each of the steps 1 to 100
        mistakes:
          - when: {scalar: loss, points: 100, steps: 1}
            hint: All 100 points have one step. At what moment is the step read, and how often?
      - &learns
        scalar: loss
        steps: {at_least: 2}
        trend: falls
        min: {above: 0}
        turns: {at_least: 10}
        says: the loss falls from step to step, with the noise of a real training
      - *healthy
      - *chosen
      - run: diagnosis
        text: cause
        last: fixed-step
        says: it is the right cause
        hint: In run b, all 100 values were in the log. Where on the horizontal axis did they lie?
    solution:
      ".": [loss]
      diagnosis: [cause]
  "8.3":
    title: The curve that stops
    checks:
      - scalar: loss
        finite: true
        says: the loss is never NaN
        mistakes:
          - when: {scalar: loss, finite: false, at: {59: {above: 0}}}
            hint: >-
              Look at the images of the step where it stops, with tf.math.is_nan. tf.where can
              replace what you find.
      - scalar: loss
        points: 100
        first_step: 1
        step_gap: 1
        says: loss has one point at each of the steps 1 to 100
        mistakes:
          - when: {scalar: loss, points: 99, first_step: 1, last_step: 100}
            hint: One step has no point. Repair the bad batch, and train on it.
      - scalar: loss
        last: {above: 0, below: 0.7}
        trend: falls
        turns: {at_least: 10}
        says: the loss falls, and ends below 0.7
      - *healthy
      - *chosen
      - run: diagnosis
        text: cause
        last: missing-value
        says: it is the right cause
        hint: In run c, did the loss grow before it stopped, or did it stop with no warning?
    solution:
      ".": [loss]
      diagnosis: [cause]
  "8.4":
    title: The model that will not learn
    checks:
      - scalar: loss
        points: 100
        says: loss has 100 points
      - scalar: loss
        last: {above: 0, below: 0.7}
        trend: falls
        turns: {at_least: 10}
        says: the loss falls, and ends below 0.7
        mistakes:
          - when: {scalar: loss, min: {above: 2}, max: {below: 3}}
            hint: >-
              The loss stays at that of a guess. After the shuffle, does the first label still
              belong to the first image?
      - *healthy
      - *chosen
      - run: diagnosis
        text: cause
        last: mixed-labels
        says: it is the right cause
        hint: The model of run d can learn at the rate that it had. What kept it from learning?
    solution:
      ".": [loss]
      diagnosis: [cause]
  "8.5":
    title: The run with nothing in it
    checks:
      - scalar: loss
        points: 100
        steps: 100
        says: loss has 100 points, each at a step of its own
        mistakes:
          - when: {runs: ., count: 0}
            hint: A summary goes to the default writer. Is there one for this folder?
      - *learns
      - *chosen
      - run: diagnosis
        text: cause
        last: default-writer
        says: it is the right cause
        hint: The code of run e did close its writer. Did that writer ever receive a summary?
    solution:
      ".": [loss]
      diagnosis: [cause]
  "8.6":
    title: Two curves in one
    checks:
      - runs: [train, test]
        says: there are the runs train and test
        hint: TensorBoard tells runs apart by their folders.
      - run: train
        scalar: accuracy
        points: {at_least: 10}
        step_gap: {above: 0}
        last: {above: 0.95, at_most: 1}
        values: {at_least: 2}
        says: the run train has the tag accuracy, and ends above 95%
      - run: test
        scalar: accuracy
        points: {at_least: 10}
        step_gap: {above: 0}
        last: {above: 0.5, below: 0.8}
        values: {at_least: 2}
        says: the run test has the tag accuracy, and ends between 50% and 80%
        mistakes:
          - when: [{run: test, scalar: accuracy, tags: 0}, {run: test, scalar: "*"}]
            hint: Two runs share a chart only if they use the same tag.
      - *chosen
      - run: diagnosis
        text: cause
        last: two-writers
        says: it is the right cause
        hint: In run f, there was only one training. How many writers were open during it?
    solution:
      diagnosis: [cause]
      test: [accuracy]
      train: [accuracy]
  "8.7":
    title: Too good to be true
    checks:
      - scalar: test_accuracy
        points: {at_least: 10}
        step_gap: 10
        last_step: 100
        says: test_accuracy is logged at every tenth step, up to step 100
      - scalar: test_accuracy
        last: {above: 0.5, below: 0.8}
        values: {at_least: 2}
        says: it ends between 50% and 80%, as it does on unseen digits after training on those 100
        hint: Train on the same 100 digits as before, and use other digits only for measuring.
        mistakes:
          - when: {scalar: test_accuracy, last: 1}
            hint: Which digits is the accuracy measured on? Use digits that the model has not seen.
      - *chosen
      - run: diagnosis
        text: cause
        last: seen-data
        says: it is the right cause
        hint: In run g, the training was sound. What was wrong with the measurement?
    solution:
      ".": [test_accuracy]
      diagnosis: [cause]
