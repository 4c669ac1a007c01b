version: 2
title: One model, two languages
exercises:
  "4.1":
    title: Make it repeat
    hint: Run the exercise's cell first. It writes the log.
    checks:
      - same: [first, again]
        says: first and again are identical
        hint: Draw the rows with the stateless version of that op, as section 1 does.
      - different: [first, seed_1]
        tags: [input]
        says: another seed gets other batches
        hint: Use the function's argument seed in the seed of the draw.
      - run: first
        scalar: train/loss
        points: 20
        last: {above: 0.45, below: 1.2}
        first: {above: 2}
        turns: {at_least: 2}
        says: the loss falls as it does when every step gets a new batch
        hint: The loss falls too well, because every step gets the same batch. Put the step in the seed.
    solution:
      again: [input, train/loss]
      first: [input, train/loss]
      seed_1: [input, train/loss]
  "4.2":
    title: One bug for each level
    hint: Run the exercise's cell first. It writes the log.
    checks:
      - run: original
        scalar: train/loss
        first_step: 1
        first: {about: 2.6881, within: 0.002}
        last: {about: 0.6423, within: 0.02}
        turns: {at_least: 4}
        says: the original is unchanged
        hint: Fix the port, and leave the functions of section 3 as they were.
      - same: [original, port]
        level: tags
        hint: A name scope goes into the tag of every summary inside it.
      - same: [original, port]
        level: steps
        hint: Compare the first step of each tag in the two runs.
      - same: [original, port]
        hint: >-
          Look at the port's digits in TensorBoard. Pixels are stored row by row, so reshape in
          that order: NumPy's default, or array_reshape() in R.
    solution:
      original: [input, train/loss]
      port: [input, train/loss]
  "4.3":
    title: Two bugs in the arithmetic
    hint: Run the exercise's cell first. It writes the log.
    checks:
      - run: original
        scalar: train/loss
        first_step: 1
        first: {about: 2.6881, within: 0.002}
        last: {about: 0.6423, within: 0.02}
        turns: {at_least: 4}
        says: the original is unchanged
        hint: Fix the port, and leave the functions of section 3 as they were.
      - same: [original, port]
        tags: [input]
        hint: The first step is step 1. Which images should it get?
      - same: [original, port]
        rtol: 0.0001
        hint: >-
          Divide one loss by the other at step 1. The cross entropy adds up each image's ten terms,
          which lie along axis 1, and then takes the mean over the images.
    solution:
      original: [input, train/loss]
      port: [input, train/loss]
  "4.4":
    title: Translate a blog post
    hint: Run the exercise's cell first. It writes the log.
    checks:
      - scalar: train/loss
        at: {1: {above: 2.85}}
        says: the loss at step 1 is large enough to hold the cross entropy and the penalty
        hint: >-
          A part of the loss is missing. Translate every line, and look up in section 7 what tf.div
          did with floats.
      - scalar: train/loss
        at: {1: {about: 3.0835, within: 0.002}}
        says: the loss at step 1 is exactly that of the blog post
        hint: >-
          In the old code, dropout's second argument was the share to keep. Which rate does that
          give today? If your rate is right, compare the other lines once more.
      - scalar: train/loss
        at: {20: {about: 1.0976, within: 0.005}}
        turns: {at_least: 4}
        says: the loss then falls as that of the blog post does
        hint: >-
          Step 1 is right, so the gradient differs. Compute the penalty with TensorFlow's ops, so
          that the tape sees it.
    solution:
      ".": [input, train/loss]
