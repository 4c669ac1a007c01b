version: 2
title: Checkpoints
exercises:
  "6.1":
    title: Only the missing digits
    checks:
      - scalar: missing
        last: 336
        says: missing is the number of erased digits
        mistakes:
          - when: {scalar: missing, last: 1100}
            hint: Padding is blank too. Which tensor tells it from an erased digit?
          - when: {scalar: missing, last: 301}
            hint: A real digit can be labelled 0, just as padding is. Use test_mask.
      - scalar: accuracy
        last: {above: 0.6, below: 0.87}
        multiple_of: 0.002976190476 # one of the 336 digits
        says: accuracy is a share of those digits, between 60% and 87%
        hint: It is the masked mean of correct, with only the erased digits in the mask.
    solution:
      ".": [accuracy, missing]
  "6.2":
    title: Go back in time
    checks:
      - tag: [mistakes, mistake_count]
        points: 4
        steps: 4
        says: mistakes and mistake_count are logged at four different steps
        hint: Restoring a path into old brings back that checkpoint's step too.
      - scalar: mistake_count
        at: {50: {above: 0}, 100: {above: 0}, 150: {above: 0}, 200: {above: 0}}
        says: those are the steps 50, 100, 150 and 200
        hint: Restoring a path into old brings back that checkpoint's step too.
      - either:
          - image: mistakes
            pixels: {"10,10": &dark {below: 0.15}, "110,110": *dark, "190,190": *dark}
            brightness: &some {above: 0.01, below: 0.3}
          - {image: mistakes, width: 10, pixels: {"0,0": *dark, "9,9": *dark}, brightness: *some}
        says: the picture is mostly dark, with a dark diagonal and some bright mistakes
        mistakes:
          - when: {image: mistakes, pixels: {"10,10": {above: 0.5}, "110,110": {above: 0.5}}}
            hint: >-
              The diagonal is still bright. set_diag does not change its argument, but returns a
              new matrix. Log that one.
      - scalar: mistake_count
        at: {50: {above: 380, below: 800}, 200: {below: 350}}
        values: 4
        multiple_of: 1
        says: mistake_count is a whole number, and falls from over 380 to under 350
        hint: It is the sum of the restored model's matrix, once the diagonal is zero.
    solution:
      ".": [mistake_count, mistakes]
  "6.3":
    title: Resume once more
    checks:
      - scalar: loss
        points: 20
        first_step: 301
        last_step: 320
        says: loss is logged at the steps 301 to 320
        hint: The latest checkpoint in work/6/second is that of step 300.
      - scalar: loss
        mean: {above: 0.1, below: 0.45}
        turns: {at_least: 4}
        says: the loss is as low as that of the restored weights
        hint: The whole tagger is its model, its optimizer and its step.
      - scalar: update_norm
        max: {below: 0.15}
        # Without its slots, an optimizer moves too far, or like Adadelta too little.
        mean: {above: {scalar: loss, of: mean, times: 0.18}}
        says: the weights move as far as they do with the restored optimizer
        hint: The whole tagger is its model, its optimizer and its step. See section 7.
      - file: "checkpoints/*.index"
        content: {contains: optimizer}
        says: checkpoints/ holds a checkpoint with the optimizer in it
        hint: A CheckpointManager saves the object that you give it, in the folder that you give it.
    solution:
      ".": [gradient_norm, loss, update_norm]
