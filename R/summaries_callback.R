#' Log each layer of a Keras model while it trains
#'
#' After each epoch, the callback logs the five summaries of [variable_summaries()] for each
#' layer's weights, gradients and activations, under the layer's name. The metrics go to the runs
#' `train` and `validation`, and the model's graph to `train`. Before the first batch it records
#' the set-up, and `fit()` then warns about a mistake that is certain already. It does not change
#' the training.
#'
#' @param log_dir The folder that gets `train/` and `validation/`.
#' @param data `list(inputs, labels)`, in the form that `fit()` takes. Gradients and activations
#'   are measured on at most 256 of these examples, the same ones each time. For a model with
#'   several inputs or outputs, `inputs` or `labels` is itself a list. A factor counts from 0, as in
#'   keras3.
#' @return A Keras callback, for the `callbacks` of `model$fit()`.
#' @examples
#' \donttest{
#' load_tensorflow()
#' keras <- tensorflow::tf$keras
#' x <- as.matrix(iris[1:4])
#' y <- as.array(as.integer(iris$Species) - 1L)
#' model <- keras$Sequential(list(
#'   keras$layers$Dense(8L, activation = "relu", name = "hidden"),
#'   keras$layers$Dense(3L, activation = "softmax", name = "species")
#' ))
#' model$compile("adam", "sparse_categorical_crossentropy")
#' callback <- summaries_callback(tempfile(), list(x, y))
#' model$fit(x, y, epochs = 2L, callbacks = list(callback), verbose = 0L)
#' }
#' @export
summaries_callback <- function(log_dir, data) {
  log_dir <- one_path(log_dir)
  data <- as_pair(data)
  load_tensorflow()
  with_tutor_errors(python_module("tutor.callback")$SummariesCallback(log_dir, data, "R", warn_now))
}

# R would keep a warning until fit() has ended, which may be an hour later.
warn_now <- function(sentence) {
  if (getOption("warn") == 0) {
    options(warn = 1)
    on.exit(options(warn = 0))
  }
  warning(warningCondition(as_native(sentence), class = "tutor_warning"))
  invisible()
}

as_pair <- function(data) {
  if (is.data.frame(data)) {
    abort("`data` must be list(inputs, labels), but it is one data frame. Split off the labels.")
  }
  as_arrays(if (is.list(data)) unname(data) else data)
}

# A plain vector would reach Python as a list, and a factor as text.
as_arrays <- function(x) {
  if (is.factor(x)) x <- as.integer(x) - 1L # as keras3's fit() counts it
  if (is.data.frame(x)) x <- as.matrix(x)
  if (is.list(x)) {
    lapply(x, as_arrays)
  } else if (is.atomic(x) && !is.null(x)) {
    as.array(x)
  } else {
    x
  }
}
