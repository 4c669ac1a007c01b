# Summaries that show what happens to a tensor during training. Twin: python/tutor/summaries.py.

#' Log the mean, standard deviation, extremes and histogram of a tensor or a model
#'
#' Call it inside `with(writer$as_default(), ...)`, eagerly or in a traced function. The tags take
#' the name scopes around the call and then `name`, as in `layer1/weights/summaries/mean`.
#'
#' @param var A tensor, a variable, or an R vector or array. It may also be a layer, a model or a
#'   list of variables such as `model$weights`. Each variable is then logged under its own name.
#' @param name The start of the tags, in any alphabet.
#' @param step The step to write at. Without it, the writer's step is used.
#' @return `NULL`, invisibly.
#' @seealso [summaries_callback()], which logs a Keras model while it trains.
#' @examples
#' \donttest{
#' load_tensorflow()
#' tf <- tensorflow::tf
#' writer <- tf$summary$create_file_writer(tempfile())
#' with(writer$as_default(), {
#'   variable_summaries(rnorm(100), "noise", step = 1)
#'   variable_summaries(nn_layer(4, 2, "layer1"), step = 1)
#' })
#' writer$close()
#' }
#' @export
variable_summaries <- function(var, name = NULL, step = NULL) {
  step <- as_step(step)
  tensors <- named_tensors(var, name)
  for (i in seq_along(tensors)) {
    with(name_scope(paste0(names(tensors)[i], "summaries")), { # tf$name_scope, in any alphabet
      values <- tf$cast(tf$convert_to_tensor(tensors[[i]]), tf$float32)
      mean <- tf$reduce_mean(values)
      stddev <- tf$sqrt(tf$reduce_mean(tf$math$squared_difference(values, mean)))
      tf$summary$scalar("mean", mean, step)
      tf$summary$scalar("stddev", stddev, step)
      tf$summary$scalar("max", tf$reduce_max(values), step)
      tf$summary$scalar("min", tf$reduce_min(values), step)
      fast_histogram("histogram", values, step) # tf$summary$histogram, only faster
    })
  }
  invisible()
}
