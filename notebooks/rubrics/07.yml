version: 2
title: Input pipelines and distribution
exercises:
  "7.1":
    title: New crops in every epoch
    hint: Log the scalar ink in logs/7.1, once for each of five passes.
    checks:
      - scalar: ink
        points: 5
        all: {above: 0.1, below: 0.16}
        says: ink is the mean brightness of the crops, for five passes
        hint: Change only the first line, so that there are still five passes of 64 crops.
      - scalar: ink
        max: {above: {of: min, plus: 0.0002}}
        says: the crops change from one pass to the next
        hint: >-
          A crop stays the same if it is cached, or if it gets the same seed again. See the table
          in section 2 for where cache and enumerate belong.
    solution:
      ".": [ink]
  "7.2":
    title: A loss that doubles
    hint: Train for five steps into logs/7.2/one and logs/7.2/two.
    checks:
      - run: "*"
        scalar: loss
        points: 5
        values: {at_least: 4}
        says: every run has the losses of five training steps
        hint: Train each run for five steps.
      - run: one
        scalar: loss
        first: {at_least: 0.127}
        says: on one replica, the loss is not too small
        hint: >-
          The loss must be right for any number of replicas, so do not divide it by 2. Keep the
          absolute error, and see how squared_error in section 4 divides.
      - run: one
        scalar: loss
        first: {at_most: 0.147}
        says: on one replica, the loss is not too large
        hint: Take the mean over each picture's pixels, add those up, and divide by batch_size.
      - same: [one, two]
        tags: [loss]
        rtol: 0.001
        says: the loss is the same on one replica and on two
        hint: >-
          The replicas' losses are added up. Divide by the size of the global batch, which is the
          same however many replicas share it.
    solution:
      one: [loss]
      two: [loss]
  "7.3":
    title: Pack the data for shared storage
    hint: Log the scalar pages and the image first_page in logs/7.3.
    checks:
      - scalar: pages
        last: {above: 0}
        says: the worker can read the data
        hint: The records hold paths. Write each file's contents, and drop the stage that reads files.
      - scalar: pages
        last: 64
        hint: Write all 64 pages into the one file, and open it only once, before the loop.
      - image: first_page
        width: 84
        height: 84
        brightness: {above: 0.05, below: 0.3}
        pixels: {"0,0": 0}
        says: first_page is a whole page of digits
        hint: Keep the stage that decodes each record.
    solution:
      ".": [first_page, pages]
