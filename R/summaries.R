# Summaries that show what happens to a tensor during training. Twin: python/tutor/summaries.py.

#' Log a tensor's mean, standard deviation, extremes and histogram
#'
#' Call it inside `with(writer$as_default(step = ...), ...)`, eagerly or in a traced function. The
#' tags take the name scopes around the call, as in `layer1/weights/summaries/mean`.
#'
#' @param var A tensor, a variable, or an R vector or array.
#' @return `NULL`, invisibly.
#' @examples
#' \donttest{
#' load_tensorflow()
#' tf <- tensorflow::tf
#' writer <- tf$summary$create_file_writer(tempfile())
#' with(writer$as_default(step = 1L), {
#'   with(tf$name_scope("noise"), variable_summaries(rnorm(100)))
#' })
#' writer$close()
#' }
#' @export
variable_summaries <- function(var) {
  force(var) # R works out an argument at its first use, which would be inside the scope
  with(tf$name_scope("summaries"), {
    values <- tf$cast(tf$convert_to_tensor(var), tf$float32)
    mean <- tf$reduce_mean(values)
    stddev <- tf$sqrt(tf$reduce_mean(tf$math$squared_difference(values, mean)))
    tf$summary$scalar("mean", mean)
    tf$summary$scalar("stddev", stddev)
    tf$summary$scalar("max", tf$reduce_max(values))
    tf$summary$scalar("min", tf$reduce_min(values))
    fast_histogram("histogram", values) # tf$summary$histogram, only faster
  })
  invisible()
}
