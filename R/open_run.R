#' Open a run, for a training loop of your own
#'
#' Checks the demo's flags, loads the data and locks the log's folder. Use it as
#' `with(run, { ... })`, which closes the run at the end. [copy_demo()] writes a whole example.
#'
#' @param flags A named list of the flags that [train_mnist()] takes.
#' @return A list of class `tutor_run`. It has the values `flags`, `strategy`, `log_dir`, `suffix`,
#'   `steps`, `test_images` and `test_labels`, and the functions that the demo calls.
#' @examples
#' \donttest{
#' run <- open_run(list(fake_data = TRUE, summaries_dir = tempfile()))
#' with(run, dim(run$test_images))
#' }
#' @export
open_run <- function(flags) {
  check_named(flags, "train_mnist(max_steps = 200)")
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
  progress$print_in_r <- if (!progress$started_from_a_shell && !isatty(stdout())) say_now
  run <- with_tutor_errors(training("run")$TrainingRun(flags, "r", versions))
  # reticulate builds a new R function at each `run$batch`, so look each part up only once.
  parts <- sapply(names(run), function(name) run[[name]], simplify = FALSE)
  first <- run$steps$start
  parts$steps <- if (first <= run$flags$max_steps) first:run$flags$max_steps else integer()
  parts$finish <- function() invisible(lapply(run$finish()$`_asdict`(), as_native))
  structure(parts, python = run, class = "tutor_run")
}

check_flag <- function(value, name) {
  if (!is.null(value) && (!is.atomic(value) || length(value) != 1 || is.na(value))) {
    abort("`", name, "` must be one value, but it is ", deparse1(value), ".")
  }
  if (is.character(value) && nzchar(value)) one_path(value) else value
}

#' @export
with.tutor_run <- function(data, expr, ...) {
  leave <- function(error) attr(data, "python")$`__exit__`(NULL, error, NULL)
  on.exit(leave(NULL))
  result <- with_tutor_errors(withCallingHandlers(
    withVisible(expr),
    python.builtin.Exception = leave # it explains a full disk or a lost worker
  ))
  if (result$visible) result$value else invisible(result$value)
}

#' Train with the flags of the command line
#'
#' Under `Rscript`, a failure prints its message and ends R with the demo's exit status. In an R
#' session or a notebook, it calls `train` with no flags.
#'
#' @param train A function that takes the flags that [train_mnist()] takes.
#' @return `NULL`, invisibly.
#' @examples
#' \dontrun{
#' run_from_shell(train_mnist)
#' }
#' @export
run_from_shell <- function(train) {
  if (interactive() || isTRUE(getOption("jupyter.in_kernel"))) {
    train()
    return(invisible())
  }
  words <- lapply(commandArgs(trailingOnly = TRUE), as_utf8)
  tryCatch({
    flags <- with_tutor_errors(python_module("tutor.training.command")$prepare(words))
    if (!is.null(flags)) do.call(train, flags)
  }, tutor_error = function(error) {
    message("Error: ", conditionMessage(error))
    quit(status = if (inherits(error, "tutor_diverged")) 1 else 2)
  }, interrupt = function(condition) quit(status = 130))
  invisible()
}
