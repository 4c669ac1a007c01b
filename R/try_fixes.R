#' Prove a fix by trying it
#'
#' Trains fresh copies of a Keras model for a few hundred steps, with one change each, beside an
#' unchanged control. It prints the change that wins as code. Your model, your data and your random
#' state stay as they are. Ctrl-C stops it, and you get the results so far.
#'
#' @param model A compiled Keras model. If you have trained it, that training is taken into account.
#' @param data `list(inputs, labels)`, in the form that `fit()` takes. A factor counts from 0, as in
#'   keras3.
#' @param log_dir The folder that gets a run for each trial.
#' @param ... Must be empty.
#' @param batch_size,validation_split What you give to `fit()`.
#' @param seconds The time limit.
#' @return A data frame with a row for each change, best first: `change`, `helps`, `verdict`,
#'   `error` (on held-out rows; a constant answer has 1) and `seeds`. Its attribute `code`
#'   holds the code.
#' @examples
#' \donttest{
#' load_tensorflow()
#' keras <- tensorflow::tf$keras
#' model <- keras$Sequential(list(
#'   keras$layers$Dense(8L, activation = "relu"),
#'   keras$layers$Dense(1L, activation = "softmax")
#' ))
#' model$compile("adam", "binary_crossentropy")
#' x <- scale(iris[1:4])
#' y <- as.integer(iris$Species == "setosa")
#' try_fixes(model, list(x, y), tempfile())
#' }
#' @export
try_fixes <- function(model, data, log_dir, ..., batch_size = 32, validation_split = 0,
                      seconds = 300) {
  check_no_dots(...)
  log_dir <- one_path(log_dir)
  batch_size <- one_whole(batch_size, 1)
  validation_split <- one_number(validation_split, 0, 0.9)
  seconds <- one_number(seconds, 1)
  pair <- as_pair(data)
  if (is.list(pair)) pair <- rapply(pair, keep_gaps, how = "replace")
  load_tensorflow()
  result <- with_tutor_errors(python_module("tutor.trials")$try_and_tell(
    model, pair, log_dir, batch_size, validation_split, seconds, "R", forms_of(data), say_now
  ))
  types <- c(
    change = "character", helps = "logical", verdict = "character", error = "double",
    seeds = "integer"
  )
  table <- list2DF(Map(as.vector, result[[1]][names(types)], types))
  structure(table, code = as_native(result[[2]]))
}

# A logical NA would reach Python as TRUE.
keep_gaps <- function(values) {
  if (is.logical(values) && anyNA(values)) values + 0L else values
}

# The printed code first turns these into arrays.
forms_of <- function(data) {
  if (!is.list(data) || length(data) != 2) return(NULL) # Python refuses it
  forms <- lapply(c(named_arrays("x", data[[1]]), named_arrays("y", data[[2]])), function(part) {
    if (is.factor(part)) "factor" else if (is.data.frame(part)) "table"
  })
  Filter(Negate(is.null), forms)
}

# Each array under the name by which the user's program gets at it.
named_arrays <- function(name, arrays) {
  if (is.data.frame(arrays) || !is.list(arrays)) return(structure(list(arrays), names = name))
  structure(arrays, names = sprintf("%s[[%d]]", name, seq_along(arrays)))
}

# In a notebook or in RStudio, Python's output is not R's.
say_now <- function(text) {
  writeLines(as_native(text))
  utils::flush.console()
}
