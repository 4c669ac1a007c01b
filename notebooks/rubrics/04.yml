version: 2
title: One model, two languages
exercises:
  "4.1":
    title: Make it repeat
    checks:
      - same: [first, again]
        says: first and again are identical
        mistakes:
          - when: {different: [first, again], tags: input}
            hint: The two runs get different batches. Section 1 shows a random op that repeats.
      - different: [first, seed_1]
        tags: [input]
        says: another seed gets other batches
        mistakes:
          - when: {same: [first, seed_1], tags: input}
            hint: Both seeds get the same batches. Use the function's argument seed in the draw.
      - run: first
        image: input
        values: {at_least: 18}
        says: each step gets a batch of its own
        mistakes:
          - when: {run: first, image: input, values: 1}
            hint: Every step gets the same batch. Put the step in the seed.
      - run: first
        scalar: train/loss
        points: 20
        first: {above: 2}
        last: {above: 0.3, below: 1.2}
        turns: {at_least: 2}
        says: the loss falls from above 2 to between 0.3 and 1.2, in 20 steps
        hint: Each batch is 100 of the 60,000 training images, with their own labels.
    solution:
      again: [input, train/loss]
      first: [input, train/loss]
      seed_1: [input, train/loss]
  "4.2":
    title: One bug for each level
    checks:
      - &original
        run: original
        scalar: train/loss
        first_step: 1
        first: {about: 2.6881, within: 0.002}
        last: {about: 0.6423, within: 0.02}
        turns: {at_least: 4}
        says: the original's loss is unchanged
        hint: Fix the port, and leave the functions of section 3 as they were.
      - run: original
        image: input
        pixels: {"12,18": {above: 0.9}, "18,12": 0}
        says: the original's last digit is unchanged
        hint: Fix the port, and leave the functions of section 3 as they were.
      - same: [original, port]
        level: tags
        says: port has the same tags as original
        mistakes:
          - when: {run: port, tag: train/input}
            hint: The port has the tag train/input. A name scope goes into the tag of every summary inside it.
      - same: [original, port]
        level: steps
        says: port has the same steps as original
        hint: Compare the first step of each tag in the two runs.
      - same: [original, port]
        says: port has the same values as original
        mistakes:
          - when: {different: [original, port], tags: input}
            hint: >-
              The port's pictures differ. Look at them in TensorBoard. The original reshapes the
              pixels row by row, which is NumPy's default, and array_reshape() in R.
    solution:
      original: [input, train/loss]
      port: [input, train/loss]
  "4.3":
    title: Two bugs in the arithmetic
    checks:
      - *original
      - same: [original, port]
        tags: [input]
        says: port gets the same images as original
        hint: The first step is step 1. Which images should it get?
      - same: [original, port]
        rtol: 0.0001
        says: port has the same loss as original
        hint: Divide one loss by the other at step 1. What does that number tell you?
        mistakes:
          - when: {run: port, scalar: train/loss, first: {about: 0.2688, within: 0.0003}}
            hint: >-
              Your loss is a tenth of the original's. The cross entropy adds up each image's ten
              terms, and then takes the mean over the images.
          - when: {run: port, scalar: train/loss, first: {about: 26.88, within: 0.03}}
            hint: >-
              Your loss is ten times the original's. Each image's ten terms lie along axis 1, and
              the 100 images lie along axis 0.
    solution:
      original: [input, train/loss]
      port: [input, train/loss]
  "4.4":
    title: Translate a blog post
    checks:
      - scalar: train/loss
        at: {1: {about: 3.0835, within: 0.002}}
        says: the loss at step 1 is 3.08, as that of the blog post is
        hint: Compare each line with the blog post, and with the table in section 7.
        mistakes:
          - when: {scalar: train/loss, first: {about: 4.2473, within: 0.002}}
            hint: >-
              In the old code, dropout's second argument was the share to keep. Which rate does
              that give today?
          - when: {scalar: train/loss, first: {about: 2.6868, within: 0.002}}
            hint: Your loss is the cross entropy alone. The penalty is missing, or it is 0.
      - scalar: train/loss
        at: {20: {about: 1.0976, within: 0.005}}
        turns: {at_least: 4}
        says: the loss falls to 1.10 at step 20, as that of the blog post does
        mistakes:
          - when: {scalar: train/loss, at: {20: {about: 1.1588, within: 0.002}}}
            hint: >-
              The penalty has no gradient. Compute it from the weights with TensorFlow's ops, so
              that the tape sees it.
    solution:
      ".": [input, train/loss]
