# R's handles on the parts of a model and its training, in python/tutor/training/.

#' @importFrom tensorflow tf
NULL

training <- function(name, convert = TRUE) {
  load_tensorflow()
  python_module(paste0("tutor.training.", name), convert = convert)
}

#' Tie a function to its variables
#'
#' Makes a `tf$Module` that runs `forward` when you call it.
#'
#' @param forward A function.
#' @param ... The variables and layers that `forward` uses, each with a name. They become the
#'   module's parts, so `trainable_variables` and a checkpoint find them.
#' @return A function that is also a `tf$Module`.
#' @examples
#' \donttest{
#' load_tensorflow()
#' slope <- tensorflow::tf$Variable(2)
#' line <- as_module(function(x) slope * x, slope = slope)
#' line(3)
#' line$trainable_variables
#' }
#' @export
as_module <- function(forward, ...) {
  check_named(list(...), "as_module(forward, layer1 = layer1)")
  with_tutor_errors(training("module")$as_module(forward, ...))
}

check_named <- function(values, example) {
  if (sum(nzchar(names(values))) < length(values)) {
    abort("Give each argument a name, as in ", example, ".")
  }
}

#' Make a fast Adam optimizer
#'
#' @param variables A list of the variables to train.
#' @param learning_rate The size of a step.
#' @return An optimizer. `optimizer$apply(gradients)` takes one step, and `optimizer$updates`
#'   counts the steps so far.
#' @examples
#' \donttest{
#' load_tensorflow()
#' slope <- tensorflow::tf$Variable(2)
#' optimizer <- fast_adam(list(slope), learning_rate = 0.1)
#' optimizer$apply(list(1))
#' slope
#' }
#' @export
fast_adam <- function(variables, learning_rate) {
  if (!inherits(learning_rate, "python.builtin.object")) learning_rate <- one_number(learning_rate)
  training("adam")$fast_adam(variables, learning_rate)
}

#' Write a histogram summary, fast
#'
#' Stands in for `tf$summary$histogram()`, and gives the same buckets. `buckets` must be a plain
#' positive number, not a tensor or zero. In a traced function the stock edges may differ by a
#' rounding error, and a range below 1e-306 is counted in the first bucket.
#'
#' @param name The summary's name. Its tag takes the name scopes around the call.
#' @param data A tensor, a variable, or an R vector or array.
#' @param step The step, if the writer's `as_default()` was not given one.
#' @param buckets How many buckets of equal width.
#' @param description Markdown that TensorBoard shows beside the chart.
#' @return Invisibly, a tensor that says whether the summary was written.
#' @examples
#' \donttest{
#' load_tensorflow()
#' writer <- tensorflow::tf$summary$create_file_writer(tempfile())
#' with(writer$as_default(), fast_histogram("noise", rnorm(1000), step = 1))
#' writer$close()
#' }
#' @export
fast_histogram <- function(name, data, step = NULL, buckets = 30, description = NULL) {
  buckets <- one_whole(buckets, 1)
  if (!inherits(step, "python.builtin.object")) step <- optional(step, one_whole)
  if (is.double(step)) step <- reticulate::import_builtins(convert = FALSE)$int(step)
  invisible(with_tutor_errors(
    training("histogram")$fast_histogram(name, data, step, buckets, description)
  ))
}

#' Load MNIST as tensors
#'
#' The data stays on TensorFlow's side, so nothing is copied or reordered. Use `as.array()` on a
#' part of it to get R values.
#'
#' @param data_dir A folder with your own IDX, NPZ or CSV data. By default, the bundled MNIST.
#' @return A list of `train_images`, `train_labels`, `test_images` and `test_labels`. Images are
#'   float32 rows of 784 pixels from 0 to 1, and labels are int64 digits.
#' @examples
#' \donttest{
#' mnist <- load_mnist()
#' as.array(mnist$test_labels[1:10])
#' }
#' @export
load_mnist <- function(data_dir = NULL) {
  data_dir <- optional(data_dir, one_path)
  with_tutor_errors(training("batches")$load_mnist(data_dir))$`_asdict`()
}
