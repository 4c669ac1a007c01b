version: 2
title: Checkpoints
exercises:
  "6.1":
    title: Only the missing digits
    hint: Log the scalars missing and accuracy in logs/6.1.
    checks:
      - scalar: missing
        last: {at_most: 336}
        says: padding is not counted as missing
        hint: Padding is blank too. Which tensor tells it from an erased digit?
      - scalar: missing
        last: {at_least: 336}
        says: every erased digit is counted
        hint: A real digit can be labelled 0, just as padding is. Use test_mask.
      - scalar: accuracy
        last: {above: 0.6, below: 0.87}
        multiple_of: 0.002976190476 # one of the 336 digits
        says: accuracy is that of the restored tagger on the missing digits alone
        hint: Take the masked mean of correct, with only the erased digits in the mask.
    solution:
      ".": [accuracy, missing]
  "6.2":
    title: Go back in time
    hint: Log the image mistakes and the scalar mistake_count in logs/6.2, once for each checkpoint.
    checks:
      - tag: [mistakes, mistake_count]
        points: 4
        first_step: 50
        step_gap: 50
        says: mistakes and mistake_count are logged at the steps 50, 100, 150 and 200
        hint: Restore each path into old, which brings back that checkpoint's step too.
      - image: mistakes
        pixels: {"10,10": 0, "110,110": 0, "190,190": 0}
        brightness: {above: 0.01}
        says: the picture has a black diagonal, and the mistakes around it
        hint: set_diag does not change its argument. It returns a new matrix, which you must keep.
      - scalar: mistake_count
        first: {above: 380, below: 800}
        ratio: {below: 0.5}
        values: 4
        multiple_of: 1
        says: mistake_count is the number of mistakes, and falls from checkpoint to checkpoint
        hint: Compute the matrix after restoring, and take its sum once the diagonal is zero.
    solution:
      ".": [mistake_count, mistakes]
  "6.3":
    title: Resume once more
    hint: Restore the latest checkpoint in work/6/second, and train for 20 steps into logs/6.3.
    checks:
      - scalar: loss
        points: 20
        first_step: 301
        last_step: 320
        says: loss is logged at the steps 301 to 320
        hint: >-
          Restore the checkpoint of step 300, which tf.train.latest_checkpoint finds in
          work/6/second. Then train for 20 steps.
      - scalar: loss
        mean: {above: 0.1, below: 0.45}
        turns: {at_least: 4}
        says: the weights were restored
        hint: Restore the whole tagger, and not just its step.
      - scalar: update_norm
        max: {below: 0.15}
        # Without its slots, an optimizer moves too far, or like Adadelta too little.
        mean: {above: {scalar: loss, of: mean, times: 0.18}}
        says: the optimizer's slots were restored
        hint: The weights move as they do with a new optimizer, as in section 7. Restore the whole tagger.
      - file: "checkpoints/*.index"
        content: {contains: optimizer}
        says: checkpoints/ holds a checkpoint with the optimizer in it
        hint: Give a CheckpointManager the whole tagger and logs/6.3/checkpoints, and call its save.
    solution:
      ".": [gradient_norm, loss, update_norm]
