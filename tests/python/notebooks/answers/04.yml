"4.1":
  - wrong: the step is not in the seed
    python: {"[seed, step]": "[seed, 0]"}
  - wrong: the experiment's seed is not used
    r: {"c(seed, step)": "c(0L, step)"}
  - right: the two numbers of the seed are swapped
    python: {"[seed, step]": "[step, seed]"}
"4.2":
  - wrong: the original gets the port's bug
    python: |
      def ported_log(step, images, loss):
          digit = images[0].numpy().reshape([1, 28, 28, 1], order="F")
          tf.summary.scalar("train/loss", loss, step=step)
          tf.summary.image("input", digit, step=step)


      with tutor.attempt("4.2"):
          train("logs/4.2/original", log_with=ported_log)
          train("logs/4.2/port", log_with=ported_log)
  - wrong: the step is still one too low
    python: {"loss, step=step": "loss, step=step - 1"}
  - wrong: the digit is still laid out by columns
    python: {"28, 1])": '28, 1], order="F")'}
    r: {array_reshape: array}
"4.3":
  - wrong: the mean still runs over all terms
    python: {"tf.reduce_sum(products, axis=1)": products}
  - wrong: the batches are still one step ahead
    python: {100 * (step - 1): 100 * step}
  - wrong: the sum runs along the wrong axis
    r: {axis = 1L: axis = 0L}
  - right: the mean is multiplied by ten
    python: {"tf.reduce_mean(tf.reduce_sum(products, axis=1))": 10 * tf.reduce_mean(products)}
"4.4":
  - wrong: the rate is the share to keep
    python: {rate=0.2: rate=0.8}
  - wrong: tf.div becomes floordiv
    r: {tf$divide: tf$math$floordiv}
  - wrong: the penalty is computed outside TensorFlow
    python: {tf.reduce_sum(tf.square(weights)): (weights.numpy() ** 2).sum()}
