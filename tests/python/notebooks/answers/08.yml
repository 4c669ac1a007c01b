"8.1":
  - wrong: fast goes on from the weights of slow
    python: |
      rates = {"slow": 0.02, "fast": 0.5}
      weights = new_weights()
      with tutor.attempt("8.1"):
          for name in ["slow", "fast"]:
              writer = new_writer(f"logs/8.1/{name}")
              for step in range(1, 101):
                  loss = learn(weights, *get_batch(step), rates[name])
                  with writer.as_default():
                      tf.summary.scalar("loss", loss, step=step)
              writer.close()

          log_cause("logs/8.1", "folder-reused")
      print(tutor.read_log("logs/8.1").groupby(["run", "tag"], observed=True).tail(2)[["run", "tag", "step", "value"]])
  - wrong: the second training deletes the first
    python: {'tf.summary.create_file_writer(f"logs/8.1/{name}")': 'new_writer("logs/8.1")'}
  - wrong: the cause is a similar one
    python: {folder-reused: two-writers}
"8.2":
  - wrong: the fixed step is another one
    python: {step=step: step=1}
  - wrong: no cause is chosen
    r: {fixed-step: ""}
  - wrong: the cause is another one
    python: {fixed-step: no-flush}
  - right: the cause has capitals and spaces around it
    python: {fixed-step: " Fixed-Step "}
"8.3":
  - wrong: the rate is lowered
    python: {"images = tf.where": tf.where, "0.5)": "0.05)"}
  - wrong: the bad batch is skipped
    python: {"images = tf.where(tf.math.is_nan(images), 0.0, images)": "if step == 60: continue"}
  - wrong: the cause is six words that say nothing
    python: {missing-value: a a a a a a}
  - wrong: the cause is the learning rate
    r: {missing-value: high-rate}
"8.4":
  - wrong: only the images are shuffled
    python: {"tf.gather(labels, order)": labels}
  - wrong: the cause is the learning rate
    python: {mixed-labels: low-rate}
"8.5":
  - wrong: the writer is flushed, and not made the default
    python: {"with writer.as_default():": "if not writer.flush():"}
  - wrong: the cause is the flushing
    python: {default-writer: no-flush}
"8.6":
  - wrong: the test curve gets another tag, in the same folder
    python: {logs/8.6/test: logs/8.6/train, '"accuracy", score': '"test", score'}
  - wrong: the two curves have different tags
    python: {'"accuracy", score': '"test_accuracy", score'}
  - wrong: the cause is a similar one
    python: {two-writers: folder-reused}
"8.7":
  - right: all test digits, and the training accuracy too
    python: |
      weights = new_weights()
      with tutor.attempt("8.7"):
          writer = new_writer("logs/8.7")
          for step in range(1, 101):
              learn(weights, few_images, few_labels, 0.5)
              if step % 10 == 0:
                  score = accuracy(weights, mnist.test_images, mnist.test_labels)
                  with writer.as_default():
                      tf.summary.scalar("test_accuracy", score, step=step)
                      tf.summary.scalar("train_accuracy", accuracy(weights, few_images, few_labels), step=step)
          writer.close()

          log_cause("logs/8.7", "seen-data")
      print(tutor.read_log("logs/8.7").groupby(["run", "tag"], observed=True).tail(2)[["run", "tag", "step", "value"]])
  - wrong: the model trains on the test digits
    python: {"learn(weights, few_images, few_labels": "learn(weights, test_images, test_labels"}
  - wrong: the cause is another one
    python: {seen-data: small-model}
