version: 1
title: Input pipelines and distribution
exercises:
  "7.1":
    title: New crops in every epoch
    hint: Log the scalar ink in logs/7.1, once for each of five passes.
    checks:
      - scalar: ink
        points: 5
        all: {above: 0.1, below: 0.16}
        hint: Change only the first line, so that there are still five passes of 64 crops.
      - scalar: ink
        max: {above: {of: min, plus: 0.0002}}
        says: the crops change from one pass to the next
        hint: >-
          A crop stays the same if it is cached, or if it gets the same seed again. See the table
          in section 2 for where cache and enumerate belong.
  "7.2":
    title: A loss that doubles
    hint: Train for five steps into logs/7.2/one and logs/7.2/two.
    checks:
      - runs: [one, two]
      - run: "*"
        scalar: loss
        points: 5
        hint: Train each run for five steps.
      - same: [one, two]
        tags: [loss]
        rtol: 0.001
        hint: >-
          The replicas' losses are added up. Divide by the size of the global batch, which is the
          same however many replicas share it.
      - run: "*"
        scalar: loss
        first: {about: 0.137, within: 0.01}
        says: loss is the mean absolute error of a pixel
        hint: Take the mean over each picture's pixels, add those up, and divide by batch_size.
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
        says: first_page is a whole page of digits
        hint: Keep the stage that decodes each record.
