# The writers, the two steps, the checkpoint and the loop. Twin: python/tutor/mnist/train.py.

step_inputs <- function(rows) {
  list(
    tf$TensorSpec(list(rows, 784L), tf$float32), # images
    tf$TensorSpec(list(rows), tf$int64), # labels
    tf$TensorSpec(list(), tf$int64) # step
  )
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
  run <- open_run(list(...)) # checks the flags, loads the data and locks the folder
  with(run, {
    with(run$strategy$scope(), {
      model <- mnist_model(run$flags$hidden_units, run$flags$seed)
      optimizer <- fast_adam(model$trainable_variables, run$flags$learning_rate)
    })
    last_step <- tf$Variable(0L, dtype = tf$int64)
    checkpoint <- tf$train$Checkpoint(model = model, optimizer = optimizer, step = last_step)

    # The suffix marks the files as this run's. The queue holds all of a step's summaries.
    new_writer <- function(name) {
      folder <- file.path(run$log_dir, name)
      tf$summary$create_file_writer(folder, filename_suffix = run$suffix, max_queue = 1000L)
    }
    train_writer <- new_writer("train")
    test_writer <- new_writer("test")

    # tf.function runs a step's code once, to trace a graph. After that, only the graph runs.
    # AutoGraph is off because it cannot read R. For an `if` on a tensor, use tf$cond.
    train_step <- tf$`function`(function(images, labels, step) {
      tape <- tf$GradientTape()
      with(train_writer$as_default(step), with(tape, {
        loss <- model(images, labels, run$flags$dropout, run$noise(step))[[1]]
      }))
      with(tf$name_scope("train"), {
        gradients <- tape$gradient(loss, model$trainable_variables)
        optimizer$apply(gradients)
      })
      loss
    }, input_signature = step_inputs(run$flags$batch_size), autograph = FALSE)

    test_step <- tf$`function`(function(images, labels, step) {
      with(test_writer$as_default(step), {
        model(images, labels, 1.0, run$noise(step))
      })
    }, input_signature = step_inputs(length(run$test_labels)), autograph = FALSE)

    # This logs the graph. With --resume, it gives the path of the newest checkpoint.
    saved <- run$start(train_step, checkpoint, list(train_writer, test_writer))
    if (!is.null(saved)) checkpoint$read(saved)
    train_step <- run$distribute(train_step, optimizer) # changes it only for --strategy

    for (step in run$steps) {
      if (step %% 10 == 0) {
        metrics <- test_step(run$test_images, run$test_labels, step)
        loss <- metrics[[1]]
        run$report_accuracy(metrics[[2]])
      } else {
        batch <- run$batch(optimizer$updates) # [batch, 784] and [batch]
        if (step %% 100 == 99) run$log_timings(batch[[1]], batch[[2]], step)
        loss <- train_step(batch[[1]], batch[[2]], step)
      }

      time_to_save <- run$end_step(step, loss) # also true at the end, and after Ctrl-C
      if (time_to_save) {
        last_step$assign(step)
        path <- checkpoint$write(run$checkpoint_path())
        run$keep_checkpoint(path)
      }
    }
    run$finish()
  })
}
