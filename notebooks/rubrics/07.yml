version: 2
title: Input pipelines and distribution
exercises:
  "7.1":
    title: New crops in every epoch
    checks:
      - scalar: ink
        points: 5
        all: {above: 0.1, below: 0.16}
        says: ink is logged for five passes, and lies between 0.1 and 0.16
        hint: Change only the first line, so that there are still five passes of 64 crops.
      - scalar: ink
        max: {above: {of: min, plus: 0.0002}}
        values: 5
        says: the crops change from one pass to the next
        hint: >-
          A crop stays the same if it is cached, or if it gets the same seed again. See the table
          in section 2 for where cache and enumerate belong.
    solution:
      ".": [ink]
  "7.2":
    title: A loss that doubles
    checks:
      - run: one
        scalar: loss
        points: 5
        values: {at_least: 4}
        says: the run one has the losses of five training steps
      - run: one
        scalar: loss
        first: {about: 0.137, within: 0.01}
        says: on one replica, the first loss is the batch's mean absolute error, about 0.137
        hint: See how squared_error in section 4 adds up and divides.
        mistakes:
          - when: {run: one, scalar: loss, first: {about: 0.0685, within: 0.005}}
            hint: On one replica, your loss is half the true one. It must be right for any number of replicas.
          - when: {run: one, scalar: loss, first: {above: 50}}
            hint: Your loss is far too large. Take the mean over each picture's pixels, and not their sum.
      - same: [one, two]
        tags: [loss]
        rtol: 0.001
        says: the loss is the same on one replica and on two
        mistakes:
          - when: {run: two, scalar: loss, first: {about: {run: one, of: first, times: 2}, within: 0.001}}
            hint: >-
              The replicas' losses are added up. Divide by the size of the global batch, which is
              the same however many replicas share it.
    solution:
      one: [loss]
      two: [loss]
  "7.3":
    title: Pack the data for shared storage
    checks:
      - scalar: pages
        last: 64
        says: the worker gets all 64 pages
        mistakes:
          - when: {scalar: pages, last: 0}
            hint: >-
              The worker gets no page. It can reach work/7/shared, but not the files that the paths
              lead to. So the records must hold the pages themselves.
      - image: first_page
        width: 84
        height: 84
        brightness: {above: 0.05, below: 0.17}
        pixels: {"0,0": 0}
        says: first_page is a whole page of digits, 84 pixels high and wide
    solution:
      ".": [first_page, pages]
