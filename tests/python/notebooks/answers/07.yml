"7.1":
  - wrong: two sets of crops take turns
    python: |
      crops = pages.repeat(2).enumerate().map(crop).cache().repeat()

      with tutor.attempt("7.1"):
          writer = new_writer("logs/7.1")
          for epoch, pictures in enumerate(crops.batch(64).take(5), start=1):
              print(f"epoch {epoch}: {tf.reduce_mean(pictures):.4f}")
              with writer.as_default():
                  tf.summary.scalar("ink", tf.reduce_mean(pictures), step=epoch)
          writer.close()
  - wrong: only the cache is moved
    python: {.repeat().enumerate().map(crop): .enumerate().map(crop).repeat()}
  - wrong: there are only three passes
    python: {".batch(64).take(5)": ".batch(64).take(3)"}
  - right: there is no cache
    r: {$cache(): ""}
"7.2":
  - wrong: the mean is divided by 2
    python: {tf.reduce_sum(errors) / batch_size: tf.reduce_mean(errors) / 2}
  - wrong: the pixels are added up
    r: {errors <- tf$reduce_mean: errors <- tf$reduce_sum}
"7.3":
  - wrong: the records hold whole paths
    python:
      tf.io.read_file(path).numpy(): bytes(Path(path.numpy().decode()).absolute())
      .map(decode): .map(tf.io.read_file).map(decode)
  - wrong: only one page is written
    r: {iterate(files): iterate(files$take(1L))}
