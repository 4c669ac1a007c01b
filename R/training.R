# R's handles on the plumbing in python/tutor/training/, which both demos share.

#' @importFrom tensorflow tf
NULL

training <- function(name, convert = TRUE) {
  load_tensorflow()
  python_module(paste0("tutor.training.", name), convert = convert)
}

# TensorFlow wants 10L where R users write 10.
whole <- function(x) {
  if (!is.numeric(x) || length(x) != 1 || !isTRUE(x == round(x) && abs(x) < 2^31)) {
    abort("`", deparse1(substitute(x)), "` must be one whole number, but it is ", deparse1(x), ".")
  }
  as.integer(x)
}

module <- function(forward, ...) training("module")$Module(forward, ...)

adam <- function(variables, learning_rate) training("adam")$Adam(variables, learning_rate)

new_run <- function(flags) {
  if (sum(nzchar(names(flags))) < length(flags)) {
    abort("Give each argument a name, as in train_mnist(max_steps = 200).")
  }
  flags <- Map(check_flag, flags, names(flags))
  # A wrong flag is refused before TensorFlow loads.
  check <- python_module("tutor.training.flags", convert = FALSE)$check
  flags <- with_tutor_errors(check(if (length(flags) > 0) flags else reticulate::dict()))
  versions <- list(
    r = as.character(getRversion()),
    reticulate = as.character(utils::packageVersion("reticulate")),
    r_tensorflow = as.character(utils::packageVersion("tensorflow"))
  )
  progress <- training("progress")
  progress$print_in_r <- if (!progress$command$started_from_a_shell && !isatty(stdout())) {
    function(text) {
      writeLines(text)
      utils::flush.console()
    }
  }
  run <- with_tutor_errors(training("run")$Run("r", flags, versions))
  # reticulate builds a new R function at each `run$train`, so look each part up only once.
  parts <- c("flags", "strategy", "steps", "start", "train", "test", "end_step", "finish", "close")
  sapply(parts, function(name) run[[name]], simplify = FALSE)
}

check_flag <- function(value, name) {
  if (!is.null(value) && (!is.atomic(value) || length(value) != 1 || is.na(value))) {
    abort("`", name, "` must be one value, but it is ", deparse1(value), ".")
  }
  if (is.character(value)) path.expand(value) else value # on Windows, Python has another ~
}

with_run <- function(run, code) {
  on.exit(run$close())
  invisible(with_tutor_errors(code)$`_asdict`())
}

run_steps <- function(run) {
  steps <- run$steps
  if (steps$start < steps$stop) steps$start:(steps$stop - 1L) else integer()
}

# What mnist_summaries.R does. Gives the exit status.
demo_command <- function(words) {
  if (!l10n_info()[["UTF-8"]] && all(validUTF8(words))) {
    suppressWarnings(Sys.setlocale("LC_CTYPE", "C.UTF-8")) # or a Korean path would be garbled
  }
  tryCatch({
    flags <- with_tutor_errors(python_module("tutor.training.command")$prepare(as.list(words)))
    if (!is.null(flags)) do.call(train_mnist, flags)
    0
  }, tutor_error = function(error) {
    message("Error: ", conditionMessage(error))
    if (inherits(error, "tutor_diverged")) 1 else 2
  }, interrupt = function(condition) 130)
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
  if (is.double(step)) step <- reticulate::import_builtins(convert = FALSE)$int(step)
  invisible(with_tutor_errors(
    training("histogram")$fast_histogram(name, data, step, whole(buckets), description)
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
  if (!is.null(data_dir)) data_dir <- path.expand(data_dir)
  with_tutor_errors(training("batches")$load_mnist(data_dir))$`_asdict`()
}
