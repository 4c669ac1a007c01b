# The training step, the test step and the loop. Twin: python/tutor/mnist/train.py.

train_step <- function(run, model, optimizer, batch) {
  tape <- tf$GradientTape()
  with(run$train_writer$as_default(step = batch$step), with(tape, {
    metrics <- model(batch, keep_prob = run$flags$dropout)
  }))
  cross_entropy <- metrics[[1]]
  with(tf$name_scope("train"), {
    gradients <- tape$gradient(cross_entropy, model$trainable_variables)
    optimizer$apply(gradients)
  })
  metrics
}

test_step <- function(run, model, batch) {
  with(run$test_writer$as_default(step = batch$step), {
    model(batch, keep_prob = 1.0)
  })
}

#' Train the MNIST network and write its TensorBoard log
#'
#' The model, the steps and the loop run in R. For the same arguments, the log is bit for bit the
#' one that Python's `tutor.train_mnist()` writes.
#'
#' @param ... The demo's flags, by name:
#'   * `max_steps` (1000), `learning_rate` (0.001), `dropout` (0.9, the probability of *keeping* a
#'     unit), `seed` (0), `batch_size` (100) and `hidden_units` (500).
#'   * `summaries_dir` (`"tmp/mnist_logs/r"`), the folder that gets `train/` and `test/`.
#'   * `data_dir`, a folder with your own IDX, NPZ or CSV data, or `fake_data = TRUE`.
#'   * `checkpoint_every` (100), and `resume = TRUE` or `resume_from`, an earlier run's folder.
#'   * `strategy` (`"mirrored"`, `"multiworker"` or `"tpu"`), `replicas`, and `profile = TRUE`.
#' @return Invisibly, a list of the `summaries_dir`, the last `step` and the last test `accuracy`.
#' @examples
#' \donttest{
#' result <- train_mnist(max_steps = 20, summaries_dir = tempfile())
#' result$accuracy
#' }
#' @export
train_mnist <- function(...) {
  run <- new_run(list(...))
  with_run(run, {
    with(run$strategy$scope(), {
      model <- mnist_model(run$flags$hidden_units, run$flags$seed)
      optimizer <- adam(model$trainable_variables, run$flags$learning_rate)
    })

    # Opens the two writers, and traces each step into a graph with tf.function.
    run$start(model, optimizer, train_step, test_step)

    for (step in run_steps(run)) {
      if (step %% 10 == 0) {
        metrics <- run$test(step) # test_step on all the test images
      } else {
        metrics <- run$train(step) # train_step on the next batch
      }
      run$end_step(step, metrics) # progress, checkpoints, Ctrl-C
    }
    run$finish()
  })
}
