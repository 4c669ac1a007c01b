"6.1":
  - wrong: every place labelled 0 is left out
    python: {blank * test_mask: "blank * tf.cast(test_labels != 0, tf.float32)"}
    r: {blank * test_mask: "blank * tf$cast(test$labels != 0L, tf$float32)"}
  - wrong: the accuracy is over all real digits
    python: {'"accuracy", masked_mean(correct, erased)': '"accuracy", masked_mean(correct, test_mask)'}
"6.2":
  - wrong: the result of set_diag is not kept
    python: {matrix = tf.linalg.set_diag: tf.linalg.set_diag}
  - wrong: the latest checkpoint is restored every time
    r: {restore(path): restore(manager$latest_checkpoint)}
"6.3":
  - wrong: the optimizer is not restored
    python:
      resumed.restore: tf.train.Checkpoint(model=resumed.model, step=resumed.step).restore
      assert_consumed: expect_partial
  - wrong: the optimizer is not saved
    r: {"CheckpointManager(resumed,": "CheckpointManager(resumed$model,"}
