"6.1":
  - wrong: every place labelled 0 is left out
    python: {blank * test_mask: "blank * tf.cast(test_labels != 0, tf.float32)"}
    r: {blank * test_mask: "blank * tf$cast(test$labels != 0L, tf$float32)"}
  - wrong: the accuracy is over all real digits
    python: {'"accuracy", masked_mean(correct, erased)': '"accuracy", masked_mean(correct, test_mask)'}
"6.2":
  - wrong: the counts are not scaled, so they are white
    python: |
      old = new_tagger()
      with tutor.attempt("6.2"):
          writer = new_writer("logs/6.2")
          for path in manager.checkpoints:
              print("looking at", path)
              old.restore(path).assert_consumed()
              matrix = confusion_of(old.model)
              matrix = tf.linalg.set_diag(matrix, tf.zeros(10))
              with writer.as_default(step=int(old.step)):
                  tf.summary.image("mistakes", tf.image.resize(tf.reshape(matrix, [1, 10, 10, 1]), [200, 200], method="nearest"))
                  tf.summary.scalar("mistake_count", tf.reduce_sum(matrix))
          writer.close()
      print(tutor.read_log("logs/6.2")[["tag", "step", "value"]])
  - right: the picture has 10 x 10 pixels
    python: |
      old = new_tagger()
      with tutor.attempt("6.2"):
          writer = new_writer("logs/6.2")
          for path in manager.checkpoints:
              print("looking at", path)
              tf.train.Checkpoint(model=old.model).restore(path).expect_partial()
              matrix = confusion_of(old.model)
              matrix = matrix * (1 - tf.eye(10))
              with writer.as_default(step=int(path.split("-")[-1])):
                  tf.summary.image("mistakes", (matrix / tf.reduce_max(matrix))[None, :, :, None])
                  tf.summary.scalar("mistake_count", tf.reduce_sum(matrix))
          writer.close()
      print(tutor.read_log("logs/6.2")[["tag", "step", "value"]])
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
